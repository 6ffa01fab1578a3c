#include "Shape.h"
#include "kerf/Support/GeneratedNames.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/Expr.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace kerf::runner {
namespace {

/// Whether it is part of a prelude, or one of the helpers in kerf's output.
bool isLibrary(const CXXRecordDecl &record) {
  std::string name = record.getQualifiedNameAsString();
  return record.getASTContext().getSourceManager().isInSystemHeader(record.getLocation()) ||
         name.starts_with(generated::scope) || name.starts_with(generated::prefix);
}

/// PyTorch's 16-bit floats hold their bits as an integer.
std::optional<Shape::Kind> torchFloat(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  std::string name = record ? record->getQualifiedNameAsString() : "";
  if (name != "c10::Half" && name != "c10::BFloat16")
    return std::nullopt;
  return name == "c10::Half" ? Shape::Float : Shape::BFloat;
}

bool isVector(ArrayRef<Field> fields) {
  return fields.size() > 1 && fields.size() <= 4 &&
         llvm::all_of(llvm::enumerate(fields), [](const auto &field) {
           return field.value().name == StringRef("xyzw").substr(field.index(), 1);
         });
}

bool namesTypedef(QualType type, StringRef name) {
  for (const auto *alias = type->getAs<TypedefType>(); alias;
       alias = alias->desugar()->getAs<TypedefType>())
    if (alias->getDecl()->getName() == name)
      return true;
  return false;
}

int64_t initialValue(const FieldDecl &field) {
  const Expr *initializer = field.getInClassInitializer();
  if (!initializer || !field.getType()->isIntegralOrEnumerationType())
    return 0;
  std::optional<llvm::APSInt> value = initializer->getIntegerConstantExpr(field.getASTContext());
  return value ? value->tryExtValue().value_or(0) : 0;
}

void collectNumbers(const Shape &shape, uint64_t offset, std::vector<Field> &numbers) {
  if (shape.isNumber())
    numbers.push_back({"", offset, &shape});
  for (uint64_t index = 0; shape.kind == Shape::List && index < shape.count; ++index)
    collectNumbers(*shape.element, offset + index * shape.element->size, numbers);
  if (shape.kind == Shape::Struct)
    for (const Field &field : shape.fields)
      collectNumbers(*field.shape, offset + field.offset, numbers);
}

} // namespace

const Field *findField(ArrayRef<Field> fields, StringRef name) {
  const auto *found = llvm::find_if(fields, [&](const Field &field) { return field.name == name; });
  return found == fields.end() ? nullptr : found;
}

std::vector<Field> numbersIn(const Shape &shape) {
  std::vector<Field> numbers;
  collectNumbers(shape, 0, numbers);
  return numbers;
}

const Field *openArrayOf(const Shape &shape) {
  if (shape.kind != Shape::Struct || shape.fields.empty())
    return nullptr;
  const Shape &last = *shape.fields.back().shape;
  return last.kind == Shape::List && last.count == 1 && last.size ? &shape.fields.back() : nullptr;
}

bool leadsToWritable(const Shape &root) {
  llvm::SmallPtrSet<const Shape *, 8> seen;
  for (SmallVector<const Shape *> pending = {&root}; !pending.empty();) {
    const Shape &shape = *pending.pop_back_val();
    if (!seen.insert(&shape).second)
      continue;
    // A table of pointers counts as what its rows are.
    if (shape.writable && shape.element->kind != Shape::Pointer)
      return true;
    if (shape.element)
      pending.push_back(shape.element);
    if (shape.kind == Shape::Struct)
      for (const Field &field : shape.fields)
        pending.push_back(field.shape);
  }
  return false;
}

const Shape &ShapeTable::texel(Shape::Kind channel) {
  const Shape &number = of(channel == Shape::Signed     ? context.IntTy
                           : channel == Shape::Unsigned ? context.UnsignedIntTy
                                                        : context.FloatTy);
  return shapes.emplace_back(Shape{Shape::List, 4 * number.size, number.name + "4", &number, 4});
}

const Shape &ShapeTable::of(QualType type) {
  if (const Shape *shape = known.lookup(type.getAsOpaquePtr()))
    return *shape;
  Shape &shape = shapes.emplace_back();
  known[type.getAsOpaquePtr()] = &shape;
  shape.name = type.getUnqualifiedType().getAsString(context.getPrintingPolicy());
  if (type->isReferenceType() || type->isPointerType()) {
    describePointer(type, shape);
    return shape;
  }
  if (type->isIncompleteType() || type->isFunctionType())
    return shape;
  shape.size = context.getTypeSizeInChars(type).getQuantity();
  bool isSurface = namesTypedef(type, "cudaSurfaceObject_t");
  if (isSurface || namesTypedef(type, "cudaTextureObject_t")) {
    shape.kind = Shape::Image;
    shape.writable = isSurface;
    shape.element = &texel(Shape::Float);
    shape.fields = {{"handle", 0, &shape}};
  } else if (type->isBooleanType()) {
    shape.kind = Shape::Bool;
  } else if (type->isIntegralOrEnumerationType() && shape.size <= sizeof(uint64_t)) {
    shape.kind = type->isSignedIntegerOrEnumerationType() ? Shape::Signed : Shape::Unsigned;
  } else if (type->isRealFloatingType()) {
    shape.kind = type->isBFloat16Type() ? Shape::BFloat : Shape::Float;
  } else if (std::optional<Shape::Kind> narrow = torchFloat(type)) {
    shape.kind = *narrow;
  } else if (const ConstantArrayType *array = context.getAsConstantArrayType(type)) {
    shape.kind = Shape::List;
    shape.element = &of(array->getElementType());
    shape.count = array->getZExtSize();
  } else if (const CXXRecordDecl *record = type->getAsCXXRecordDecl()) {
    describeRecord(*record, shape);
  }
  return shape;
}

void ShapeTable::describePointer(QualType type, Shape &shape) {
  QualType pointee = type->getPointeeType();
  shape.kind = Shape::Pointer;
  shape.size = sizeof(Address);
  shape.isReference = type->isReferenceType();
  shape.writable = !pointee.isConstQualified();
  if (pointee.getAddressSpace() == getLangASFromTargetAS(2))
    shape.space = Space::Constant;
  else if (pointee.getAddressSpace() == getLangASFromTargetAS(3))
    shape.space = Space::Shared;
  shape.element = &of(pointee->isVoidType() ? context.UnsignedCharTy : pointee);
}

void ShapeTable::addFields(const CXXRecordDecl &record, uint64_t offset,
                           std::vector<Field> &fields) {
  const ASTRecordLayout &layout = context.getASTRecordLayout(&record);
  for (const CXXBaseSpecifier &base : record.bases())
    if (const CXXRecordDecl *parent = base.getType()->getAsCXXRecordDecl(); !base.isVirtual())
      addFields(*parent, offset + layout.getBaseClassOffset(parent).getQuantity(), fields);
  for (const FieldDecl *field : record.fields()) {
    // Padding that kerf adds is no part of the value.
    if (field->isBitField() || field->getName().starts_with("kerf_pad"))
      continue;
    uint64_t at = offset + layout.getFieldOffset(field->getFieldIndex()) / context.getCharWidth();
    if (field->isAnonymousStructOrUnion())
      addFields(*field->getType()->getAsCXXRecordDecl(), at, fields);
    else
      fields.push_back({field->getName().str(), at, &of(field->getType()), initialValue(*field)});
    if (record.isUnion())
      break;
  }
}

void ShapeTable::describeTexture(const CXXRecordDecl &record, Shape &shape) {
  shape.kind = Shape::Image;
  shape.writable = true;
  Shape::Kind channel = Shape::Float;
  if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(&record)) {
    for (const TemplateArgument &argument : instance->getTemplateArgs().asArray()) {
      // MSL's access comes second: sample, read, write or read_write.
      if (argument.getKind() == TemplateArgument::Type)
        channel = of(argument.getAsType()).kind;
      else if (&argument == &instance->getTemplateArgs()[1] && !findField(shape.fields, "texels"))
        shape.writable = argument.getAsIntegral().uge(2);
    }
  }
  shape.element = &texel(channel);
}

void ShapeTable::describeRecord(const CXXRecordDecl &record, Shape &shape) {
  shape.kind = Shape::Struct;
  addFields(record, 0, shape.fields);
  // Metal's structs of indirect arguments are plain ones, whatever their members.
  if (!isLibrary(record) || record.getName().starts_with("MTL"))
    return;
  if (findField(shape.fields, "__image") || findField(shape.fields, "surface") ||
      record.getName() == "linear_texture") {
    describeTexture(record, shape);
  } else if (isVector(shape.fields)) {
    shape.kind = Shape::List;
    shape.element = shape.fields.front().shape;
    shape.count = std::exchange(shape.fields, {}).size();
  } else if (shape.fields.size() == 1 && shape.fields.front().shape->size == shape.size) {
    // An atomic, a half, an array or a matrix.
    std::string name = shape.name;
    shape = *shape.fields.front().shape;
    shape.name = name;
  }
}

} // namespace kerf::runner
