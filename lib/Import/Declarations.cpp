// Functions, their parameters and global variables.

#include "Importer.h"
#include "kerf/Frontend/DistinctArrays.h"
#include "clang/AST/DeclTemplate.h"

using namespace kerf;
using clang::FunctionDecl;

/// What the author called the function, and an identifier for it.
static std::pair<std::string, std::string> namesOf(const FunctionDecl *decl) {
  static constexpr const char *operatorNames[] = {
      "",
#define OVERLOADED_OPERATOR(name, spelling, token, unary, binary, memberOnly) #name,
#include "clang/Basic/OperatorKinds.def"
  };
  std::string written = decl->getNameAsString();
  if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(decl))
    return {written, "make_" + identifierOf(constructor->getParent()).str()};
  if (isa<clang::CXXDestructorDecl>(decl))
    return {written, "destroy"};
  if (decl->isOverloadedOperator())
    return {written,
            llvm::convertToSnakeFromCamelCase(operatorNames[decl->getOverloadedOperator()])};
  return {written, identifierOf(decl).empty() ? "convert" : written};
}

/// Clang takes every lambda for `__host__ __device__`, but one in device code is not.
static bool runsOnHost(const FunctionDecl *decl) {
  const auto *method = dyn_cast<clang::CXXMethodDecl>(decl);
  if (method && method->getParent()->isLambda())
    if (const auto *outer = dyn_cast<FunctionDecl>(method->getParent()->getDeclContext()))
      return runsOnHost(outer);
  return decl->hasAttr<clang::CUDAHostAttr>();
}

FuncOp ModuleImporter::function(const FunctionDecl *definition, const PassedFunctions &passed) {
  FuncOp &function = versions[{definition, passed}];
  if (function)
    return function;
  auto [sourceName, symbol] = namesOf(definition);
  if (const auto *arguments = definition->getTemplateSpecializationArgs())
    symbol = instanceName(ast, symbol, arguments->asArray());
  for (const clang::ParmVarDecl *param : definition->parameters())
    if (auto found = passed.find(param); found != passed.end())
      symbol += "_" + namesOf(found->second).second;
  const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(definition);
  Type result = constructor ? type(ast.getCanonicalTagType(constructor->getParent()))
                            : placeOrValueType(definition->getReturnType());
  const FunctionDecl *pattern = definition->getTemplateInstantiationPattern();
  clang::SourceLocation location = (pattern ? pattern : definition)->getLocation();

  function = FuncOp::create(builder, text.locate(location), symbol, sourceName, result);
  functions.try_emplace(definition, function);
  declare(function, location);
  function.setLibrary(isLibrary(definition));
  function.setHost(runsOnHost(definition));
  if (pattern && pattern != definition)
    function.setPattern(patterns.try_emplace(pattern, patterns.size()).first->second);
  if (definition->getPrimaryTemplate() && !isTranslation(module) &&
      definition->getTemplateSpecializationKind() == clang::TSK_ExplicitSpecialization)
    mark(function, marks::specialization);
  if (constructor)
    mark(function, marks::constructor);
  if (!function.getLibrary() && !definition->isDefaulted()) {
    Origin &origin = *originOf(function.getLoc());
    recordSignatures(definition, origin);
    text.attachComments(function, origin.signatures.front().whole);
  }
  importParams(definition, function, passed);
  pendingBodies.emplace_back(definition, passed);
  return function;
}

std::optional<IndexKind> kerf::indexKindOf(StringRef attribute) {
  if (attribute == "thread_execution_width")
    return IndexKind::WarpSize;
  for (unsigned index = 0; index <= getMaxEnumValForIndexKind(); ++index)
    if (mslAttributeOf(static_cast<IndexKind>(index)) == attribute)
      return static_cast<IndexKind>(index);
  return std::nullopt;
}

static void importBinding(const clang::AnnotateAttr *attribute, ParamOp param,
                          ModuleImporter &importer) {
  param.setBinding(importer.integerArgument(attribute));
  if (!param.getBinding())
    return;
  mlir::Builder builder(param);
  const clang::Expr *index = (*attribute->args_begin())->IgnoreImplicit();
  if (Span written = importer.text.span(index->getSourceRange());
      written && importer.text.text(written) != std::to_string(*param.getBinding()))
    marks::bindingSpelling.set(param, builder.getStringAttr(importer.text.text(written)));
  const auto *name = dyn_cast<clang::DeclRefExpr>(index->IgnoreParenCasts());
  if (!name || !isa<clang::EnumConstantDecl>(name->getDecl()))
    return;
  SmallVector<int64_t> values;
  for (const auto *each : cast<clang::EnumDecl>(name->getDecl()->getDeclContext())->enumerators())
    values.push_back(each->getInitVal().getExtValue());
  marks::reservedBindings.set(param, builder.getDenseI64ArrayAttr(values));
}

static void importAttributes(const clang::ParmVarDecl *decl, ParamOp param,
                             ModuleImporter &importer) {
  // Metal's other attributes are for values, and its compiler passes over those that it lacks.
  Type type = param.getType().getElement();
  bool isResource =
      isa<TextureType, SamplerType>(type) ||
      (isa<PointerType>(type) &&
       llvm::is_contained({Space::Device, Space::Constant}, cast<PointerType>(type).getSpace()));
  for (const auto *attribute : decl->specific_attrs<clang::AnnotateAttr>()) {
    StringRef name = attribute->getAnnotation();
    if (!name.consume_front("msl."))
      continue;
    if (llvm::is_contained({"buffer", "texture", "sampler", "threadgroup"}, name))
      importBinding(attribute, param, importer);
    else if (std::optional<IndexKind> kind = indexKindOf(name))
      param.setIndex(kind);
    else if (!isResource && name != "function_constant" && name != "raster_order_group")
      param.setForeignAttribute(name);
  }
}

void ModuleImporter::importParams(const FunctionDecl *definition, FuncOp function,
                                  const PassedFunctions &passed) {
  OpBuilder inside = OpBuilder::atBlockEnd(function.getBody());
  const auto *method = dyn_cast<clang::CXXMethodDecl>(definition);
  if (method && method->isInstance() && !isa<clang::CXXConstructorDecl>(method)) {
    function.setMethod(true);
    ParamOp::create(inside, text.position(method->getLocation()),
                    placeType(method->getFunctionObjectParameterType()), "this")
        .setReference(true);
  }

  const FunctionDecl *pattern = definition->getTemplateInstantiationPattern();
  if (!pattern || pattern->getNumParams() != definition->getNumParams())
    pattern = definition;
  const std::vector<Signature> &signatures = originOf(function.getLoc())->signatures;
  for (auto [index, decl] : llvm::enumerate(definition->parameters())) {
    if (passed.contains(decl))
      continue;
    clang::QualType declared = decl->getType();
    std::string name = identifierOf(decl).str();
    // The parameters of a pack share a name.
    if (name.empty() || paramNamed(function, name))
      name = freshName(function, name.empty() ? "unused" : name);
    auto param = ParamOp::create(inside, text.locate(decl->getLocation()),
                                 placeType(declared.getNonReferenceType()), name);
    if (!signatures.empty() && signatures.front().params.size() == definition->getNumParams())
      originOf(param.getLoc())->text = signatures.front().params[index];
    param.setReference(declared->isReferenceType());
    param.setRestrict(declared.isRestrictQualified());
    param.setElementSpellingAttr(
        elementSpelling(declared, pattern->getParamDecl(index)->getType()));
    importAttributes(decl, param, *this);
  }
}

/// Gives each resource that states no index the first that is free, as Metal does.
static void assignImplicitBindings(FuncOp kernel) {
  std::set<std::pair<ArgumentTable, uint64_t>> taken;
  auto take = [&](ParamOp param) {
    Type declared = param.getType().getElement();
    if (auto named = dyn_cast<StructType>(declared); named && !param.getReference())
      for (FieldOp field : declarationOf(named, kernel).getOps<FieldOp>())
        declared = field.getType();
    auto array = dyn_cast<ArrayType>(declared);
    uint64_t count = array && tableOf(param) != ArgumentTable::Buffer ? array.getSize() : 1;
    for (uint64_t offset = 0; offset < count; ++offset)
      taken.emplace(tableOf(param), *param.getBinding() + offset);
  };
  for (ParamOp param : kernel.getParams())
    if (param.getBinding())
      take(param);
  for (ParamOp param : kernel.getParams()) {
    if (param.getBinding() || tableOf(param) == ArgumentTable::None)
      continue;
    uint64_t index = 0;
    while (taken.contains({tableOf(param), index}))
      ++index;
    param.setBinding(index);
    param.setImplicitBinding(true);
    take(param);
  }
}

void ModuleImporter::importKernelFacts(const FunctionDecl *definition, FuncOp kernel) {
  kernel.setKernel(true);
  std::string name = hostName(definition);
  if (name.empty())
    name = definition->getTemplateSpecializationArgs() ? kernel.getSymName().str()
                                                       : definition->getQualifiedNameAsString();
  // An unnamed namespace is no part of the name that the host looks for.
  kernel.setHostName(llvm::join(llvm::split(name, "(anonymous namespace)::"), ""));
  if (const clang::TemplateArgumentList *arguments = definition->getTemplateSpecializationArgs()) {
    marks::spelling.set(kernel, builder.getStringAttr(instanceSpelling(definition, true)));
    const FunctionDecl *pattern = definition->getTemplateInstantiationPattern();
    const auto *generic =
        pattern ? pattern->getDescribedFunctionTemplate() : definition->getPrimaryTemplate();
    mlir::NamedAttrList types;
    for (auto [param, argument] :
         llvm::zip(*generic->getTemplateParameters(), arguments->asArray()))
      if (param->getIdentifier() && argument.getKind() == clang::TemplateArgument::Type)
        types.set(param->getName(), builder.getStringAttr(spell(argument.getAsType())));
    marks::templateArguments.set(kernel, types.getDictionary(kernel.getContext()));
  }

  const clang::SourceManager &sources = ast.getSourceManager();
  auto fileOf = [&](const FunctionDecl *decl) {
    return sources.getFileID(sources.getExpansionLoc(decl->getLocation()));
  };
  kernel.setExported(definition->isExternC() ||
                     llvm::any_of(definition->redecls(), [&](const FunctionDecl *other) {
                       return fileOf(other) != fileOf(definition);
                     }));
  if (definition->isExternC())
    mark(kernel, marks::externC);

  const std::vector<Signature> &signatures = originOf(kernel.getLoc())->signatures;
  if (!signatures.empty() && signatures.front().whole) {
    Directives facts = text.directivesIn(text.withComments(signatures.front().whole));
    if (!facts.grid.empty())
      kernel.setGrid(ArrayRef(facts.grid));
    if (!facts.block.empty())
      kernel.setBlock(ArrayRef(facts.block));
    mlir::NamedAttrList sizes;
    for (const auto &[name, length] : facts.sizes)
      sizes.set(name, mlir::StringAttr::get(kernel.getContext(), length));
    if (!sizes.empty())
      marks::statedSizes.set(kernel, sizes.getDictionary(kernel.getContext()));
  }
  // The search reads the whole file, and some files have thousands of kernels.
  for (const DistinctArray &array :
       text.statesDistinct() ? distinctArraysOf(definition) : std::vector<DistinctArray>()) {
    if (array.position)
      mark(kernel.getParams()[*array.position], marks::distinct);
    else
      reporter.report(text.position(array.comment), Diag::InvalidDirective,
                      "'" + kernel.getSourceName() + "' has no parameter '" + array.name +
                          "' that points to integers");
  }
  kernel.setMaxThreads(
      integerArgument(mslAttribute(definition, "max_total_threads_per_threadgroup")));
  if (const auto *bounds = definition->getAttr<clang::CUDALaunchBoundsAttr>())
    if (auto most = bounds->getMaxThreads()->getIntegerConstantExpr(ast))
      kernel.setMaxThreads(most->getZExtValue());

  if (isMSL())
    assignImplicitBindings(kernel);
  else if (isTranslation(module))
    for (auto [index, param] : llvm::enumerate(kernel.getParams()))
      param.setBinding(index);
}

GlobalOp ModuleImporter::global(const clang::VarDecl *decl) {
  if (GlobalOp known = globals.lookup(decl->getCanonicalDecl()))
    return known;
  const clang::VarDecl *initialized = nullptr;
  const clang::Expr *init = decl->getAnyInitializer(initialized);
  if (init)
    decl = initialized;
  std::optional<int64_t> functionConstant =
      integerArgument(mslAttribute(decl, "function_constant"));
  RefType place = placeType(decl->getType());
  bool fixed = init && place.getIsConst();
  Space storage = Space::Device;
  if (decl->hasAttr<clang::CUDASharedAttr>() || place.getSpace() == Space::Threadgroup)
    storage = Space::Threadgroup;
  else if (fixed || isMSL() || decl->hasAttr<clang::CUDAConstantAttr>())
    storage = Space::Constant;

  auto global = GlobalOp::create(
      builder, text.locate(decl->getLocation()), decl->getName(), decl->getName(), place, storage,
      fixed, functionConstant ? builder.getI64IntegerAttr(*functionConstant) : nullptr);
  if (unsigned alignment = askedAlignment(decl))
    marks::alignment.set(global, builder.getI64IntegerAttr(alignment));
  globals[decl->getCanonicalDecl()] = global;
  declare(global, decl->getLocation());
  text.attachComments(global, text.withSemicolon(text.span(decl->getSourceRange())));
  const auto *construction = dyn_cast_or_null<clang::CXXConstructExpr>(init);
  if (init && !(construction && construction->getNumArgs() == 0 &&
                construction->getConstructor()->isTrivial()))
    BodyImporter(*this, &global.getInit().emplaceBlock()).importInitializer(decl);
  return global;
}

unsigned ModuleImporter::askedAlignment(const clang::VarDecl *decl) const {
  // An alias of the type may ask for an alignment too.
  clang::QualType declared = decl->getType();
  unsigned bits = decl->getMaxAlignment();
  if (!declared->isReferenceType() &&
      ast.getTypeAlignIfKnown(declared) > ast.getTypeAlignIfKnown(declared.getCanonicalType()))
    bits = std::max(bits, ast.getTypeAlignIfKnown(declared));
  return bits / 8;
}

GlobalOp ModuleImporter::namedConstant(StringRef name, mlir::TypedAttr value,
                                       mlir::StringAttr digits, clang::SourceLocation location) {
  GlobalOp &global = constants[{builder.getStringAttr(name), value}];
  if (global)
    return global;
  Location position = text.position(location);
  auto place = RefType::get(value.getType(), isMSL() ? Space::Constant : Space::Generic, true);
  global = GlobalOp::create(builder, position, name, name, place, Space::Constant, true, nullptr);
  declare(global, location);
  OpBuilder inside = OpBuilder::atBlockEnd(&global.getInit().emplaceBlock());
  YieldOp::create(inside, position, ConstantOp::create(inside, position, value, nullptr, digits));
  return global;
}
