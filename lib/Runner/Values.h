// Moves values between JSON and a kernel's memory.

#ifndef KERF_LIB_RUNNER_VALUES_H
#define KERF_LIB_RUNNER_VALUES_H

#include "Shape.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"
#include <cstring>
#include <map>

namespace kerf::runner {

/// The layout of `__kerf_image` in the preludes.
struct ImageDescriptor {
  Address texels = 0;
  uint32_t width = 1, height = 1, depth = 1;
  uint32_t normalized = 0, linear = 0;
  /// Clamp to the edge.
  uint32_t address = 1;
};

/// The fields that kerf made of a pointer table: `p_offsets`, `p_offsets1`..., and last `p_data`.
struct FlatTable {
  std::string name;
  std::vector<const Field *> levels;
};

/// The table whose data is `field`, if it is that.
std::optional<FlatTable> flatTableOf(const Field &field, llvm::ArrayRef<Field> siblings);

/// Memory, and what printing it needs to remember of how it was given.
struct Data {
  struct Row {
    uint64_t start;
    uint64_t length;
  };

  Memory memory;
  /// For each table of offsets that was given as nested lists, its rows.
  std::map<Address, std::vector<Row>> rows;
  /// For each buffer that is one struct with an open array, the struct at the length it was given.
  std::map<Address, const Shape *> stretched;
  std::deque<Shape> stretchedShapes;
  /// For each image, what its texels are.
  std::map<Address, const Shape *> texels;
};

template <typename Value> Value loadAs(const char *bytes) {
  Value value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}
template <typename Value> void storeAs(char *bytes, Value value) {
  std::memcpy(bytes, &value, sizeof value);
}

/// In each method `path` names the value in errors and in reports of accesses.
class ValueReader {
public:
  using Json = llvm::json::Value;

  ValueReader(Data &data, ShapeTable &shapes) : data(data), shapes(shapes) {}

  llvm::Error read(const Json &value, const Shape &shape, char *into, const std::string &path);

  /// Reads what a reference or a variable holds. A lone value may stand in a list of one.
  llvm::Expected<Bytes> readObject(const Json &value, const Shape &shape, const std::string &path);

  /// Fills the fields that `values` names, a flattened table's under the table's own name. Removes
  /// each value that it uses, and adds each field that it fills to `filled`.
  llvm::Error readFields(llvm::json::Object &values, llvm::ArrayRef<Field> fields, char *into,
                         const std::string &prefix, std::vector<const Field *> &filled);

private:
  llvm::Expected<Bytes> readList(const Json &value, const Shape &element, const std::string &path);
  llvm::Error readStruct(const Json &value, const Shape &shape, char *into,
                         const std::string &path);
  llvm::Error readPointer(const Json &value, const Shape &shape, char *into,
                          const std::string &path);
  llvm::Expected<const Shape *> stretch(const Json &value, const Shape &shape,
                                        const std::string &path);
  llvm::Error readImage(const Json &value, const Shape &shape, char *into, const std::string &path);
  llvm::Error readTable(const Json &value, const FlatTable &table, char *into,
                        const std::string &prefix);

  Data &data;
  ShapeTable &shapes;
};

class ValuePrinter {
public:
  ValuePrinter(Data &data, llvm::raw_ostream &out) : data(data), out(out) {}

  /// What `pointer` points to, up to the end of its allocation; nothing if it is not valid.
  std::optional<llvm::ArrayRef<char>> contents(Address pointer);
  /// Prints `"name": `, after a comma unless it is the first.
  void key(llvm::StringRef name, bool &isFirst);
  /// Prints those of `fields` that are `wanted` as members of an object.
  void printFields(llvm::ArrayRef<Field> fields, const char *bytes, bool &isFirst,
                   llvm::function_ref<bool(const Field &)> wanted);
  /// Prints what a reference or variable holds, as a list unless it is an array already.
  void printObject(const Shape &shape, llvm::ArrayRef<char> bytes);

private:
  void print(const Shape &shape, const char *bytes);
  void printList(const Shape &element, llvm::ArrayRef<char> bytes);
  void printPointer(const Shape &shape, Address pointer);
  void printRows(const FlatTable &table, const char *bytes, size_t level, Data::Row row);

  Data &data;
  llvm::raw_ostream &out;
  /// The pointers being followed, which end a cycle.
  std::vector<Address> following;
};

} // namespace kerf::runner

#endif // KERF_LIB_RUNNER_VALUES_H
