// The layout of a type, reduced to what reading and printing its values needs. The same data has
// the same shape in both languages, whatever classes wrap it.

#ifndef KERF_LIB_RUNNER_SHAPE_H
#define KERF_LIB_RUNNER_SHAPE_H

#include "Memory.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"

namespace clang {
class ASTContext;
class CXXRecordDecl;
class QualType;
} // namespace clang

namespace kerf::runner {

struct Shape;

struct Field {
  std::string name;
  uint64_t offset = 0;
  const Shape *shape = nullptr;
  /// The value of a number that is left out: its member initializer, if that is an integer.
  int64_t initial = 0;
};

struct Shape {
  enum Kind {
    Bool,
    Signed,
    Unsigned,
    Float,
    BFloat,
    /// An array, a vector or a matrix.
    List,
    Struct,
    Pointer,
    /// A texture or surface. Its fields are where it keeps handles and extents.
    Image,
    Opaque,
  };

  Kind kind = Opaque;
  uint64_t size = 0;
  /// As the source spells it.
  std::string name;
  /// Of a list, a pointer or an image.
  const Shape *element = nullptr;
  uint64_t count = 0;
  std::vector<Field> fields;
  /// These describe what a pointer or image refers to.
  bool writable = false;
  Space space = Space::Device;
  /// A pointer to exactly one element.
  bool isReference = false;

  bool isNumber() const { return kind <= BFloat; }
};

const Field *findField(llvm::ArrayRef<Field> fields, llvm::StringRef name);

/// The numbers in a value, in order. Pointers and images have none.
std::vector<Field> numbersIn(const Shape &shape);

/// A struct's last member if that is an array of one element, which is how C and SPIRV-Cross write
/// an array that runs to the end of its buffer.
const Field *openArrayOf(const Shape &shape);

/// Whether a kernel can change data through a value of this shape.
bool leadsToWritable(const Shape &shape);

class ShapeTable {
public:
  explicit ShapeTable(clang::ASTContext &context) : context(context) {}

  const Shape &of(clang::QualType type);
  /// Four channels of the given kind.
  const Shape &texel(Shape::Kind channel);

private:
  void describePointer(clang::QualType type, Shape &shape);
  void describeRecord(const clang::CXXRecordDecl &record, Shape &shape);
  void describeTexture(const clang::CXXRecordDecl &record, Shape &shape);
  void addFields(const clang::CXXRecordDecl &record, uint64_t offset, std::vector<Field> &fields);

  clang::ASTContext &context;
  std::deque<Shape> shapes;
  llvm::DenseMap<void *, const Shape *> known;
};

} // namespace kerf::runner

#endif // KERF_LIB_RUNNER_SHAPE_H
