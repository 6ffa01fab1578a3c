// The flat layout of a pointer table, and views that index it like nested arrays.

#ifndef KERF_HOST_ROWS_1
#define KERF_HOST_ROWS_1

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace kerf::host {

/// Everything in these bindings that fails throws this.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The length that stands for a null row.
inline constexpr std::size_t nullRow = ~std::size_t(0);
using Lengths = std::vector<std::size_t>;

/// Some consecutive entries of a table, or elements of the data.
struct Span {
  std::size_t start = 0, length = nullRow;
};

/// Where everything is in one buffer: the data first, and then each table of offsets.
class Layout {
public:
  /// `lengths` has a list for each table, outermost first. Each row of data starts at a multiple
  /// of `rowAlignment` elements.
  Layout(const std::vector<Lengths> &lengths, std::size_t elementSize, int offsetBits,
         std::size_t rowAlignment)
      : width(offsetBits / 8), none(~std::uint64_t(0) >> (64 - offsetBits)) {
    if (rowAlignment == 0)
      throw Error("rows cannot be aligned to 0 elements");
    // Half of the address space is more than any buffer, and leaves room to add and round.
    std::size_t most = std::min<std::uint64_t>(none, nullRow / 2 / elementSize), end = 0;
    for (const Lengths &given : lengths) {
      Table table{tables.empty() ? given : entriesBelow(tables.back(), given)};
      std::size_t step = tables.size() + 1 == lengths.size() ? rowAlignment : 1;
      end = 0;
      for (std::size_t length : table.lengths) {
        table.starts.push_back(end);
        if (length == nullRow)
          continue;
        // An empty row takes a place too, so that it can still be told from the next one after a
        // kernel has moved it.
        std::size_t steps = length ? (length - 1) / step + 1 : 1;
        if (steps > (most - end) / step)
          throw Error("the rows are too long for " + std::to_string(offsetBits) + "-bit offsets" +
                      (offsetBits < 64 ? "; run kerf with --offset-bits=64" : ""));
        end += steps * step;
      }
      tables.push_back(std::move(table));
    }
    size = end * elementSize;
    for (Table &table : tables) {
      table.byte = (size + 255) / 256 * 256;
      size = table.byte + table.starts.size() * width;
    }
  }

  std::size_t bytes() const { return size; }
  /// The number of entries in the outermost table.
  std::size_t count() const { return tables.front().starts.size(); }
  std::size_t tableByte(int level) const { return tables.at(level).byte; }

  void writeTables(char *buffer) const {
    for (const Table &table : tables)
      for (std::size_t entry = 0; entry < table.starts.size(); ++entry) {
        std::uint64_t wide = table.lengths[entry] == nullRow ? none : table.starts[entry];
        auto narrow = static_cast<std::uint32_t>(wide);
        std::memcpy(buffer + table.byte + entry * width,
                    width == 4 ? static_cast<void *>(&narrow) : &wide, width);
      }
  }

  /// What an entry leads to now. A kernel may have pointed it at another row, or into one.
  Span follow(const char *buffer, int level, std::size_t entry) const {
    const Table &table = tables[level];
    std::uint64_t wide = 0;
    std::uint32_t narrow = 0;
    std::memcpy(width == 4 ? static_cast<void *>(&narrow) : &wide,
                buffer + table.byte + entry * width, width);
    std::uint64_t offset = wide | narrow;
    if (offset == none)
      return {};
    if (offset != table.starts[entry] || table.lengths[entry] == nullRow)
      entry = std::upper_bound(table.starts.begin(), table.starts.end(), offset) -
              table.starts.begin() - 1;
    std::size_t end =
        table.starts[entry] + (table.lengths[entry] == nullRow ? 0 : table.lengths[entry]);
    std::size_t start = std::min<std::uint64_t>(offset, end);
    return {start, end - start};
  }

private:
  struct Table {
    Lengths lengths, starts = {};
    std::size_t byte = 0;
  };

  /// `given`, with a null entry in the place that each empty row of `above` takes.
  static Lengths entriesBelow(const Table &above, const Lengths &given) {
    Lengths entries;
    auto next = given.begin();
    for (std::size_t length : above.lengths) {
      if (length == 0)
        entries.push_back(nullRow);
      if (length == nullRow)
        continue;
      if (length > static_cast<std::size_t>(given.end() - next))
        throw Error("an inner table has fewer lengths than the table above it has rows");
      entries.insert(entries.end(), next, next + length);
      next += length;
    }
    if (next != given.end())
      throw Error("an inner table has more lengths than the table above it has rows");
    return entries;
  }

  std::vector<Table> tables;
  std::size_t width, size = 0;
  std::uint64_t none;
};

/// A view of what `T` with `Depth` stars would point to.
template <typename T, int Depth> class Rows {
public:
  using Row = Rows<T, Depth - 1>;
  struct Iterator;

  Rows(const Layout *layout, char *buffer, int level, Span span)
      : layout(layout), buffer(buffer), level(level), span(span) {}
  bool isNull() const { return span.length == nullRow; }
  std::size_t size() const { return isNull() ? 0 : span.length; }
  Row operator[](std::size_t index) const {
    if (index >= size())
      throw Error("there is no row " + std::to_string(index) + " among " + std::to_string(size()));
    return {layout, buffer, level + 1, layout->follow(buffer, level, span.start + index)};
  }
  Iterator begin() const { return {*this, 0}; }
  Iterator end() const { return {*this, size()}; }

private:
  const Layout *layout;
  char *buffer;
  int level;
  Span span;
};

template <typename T, int Depth> struct Rows<T, Depth>::Iterator {
  Rows rows;
  std::size_t index;

  Row operator*() const { return rows[index]; }
  Iterator &operator++() { return ++index, *this; }
  bool operator!=(const Iterator &other) const { return index != other.index; }
};

template <typename T> class Rows<T, 1> {
public:
  Rows(const Layout *, char *buffer, int, Span span)
      : first(span.length == nullRow ? nullptr : reinterpret_cast<T *>(buffer) + span.start),
        length(first ? span.length : 0) {}
  bool isNull() const { return !first; }
  std::size_t size() const { return length; }
  T &operator[](std::size_t index) const { return first[index]; }
  T *data() const { return first; }
  T *begin() const { return first; }
  T *end() const { return first + length; }

private:
  T *first;
  std::size_t length;
};

/// Conversions from and to nested containers, in which an empty `std::optional` is a null row.
namespace nested {

template <typename Row> const Row *rowOf(const Row &row) { return &row; }
template <typename Row> const Row *rowOf(const std::optional<Row> &row) {
  return row ? &*row : nullptr;
}

template <int Depth, typename Nested>
void measure(const Nested &source, std::vector<Lengths> &lengths) {
  if constexpr (Depth > 1)
    for (const auto &item : source) {
      const auto *row = nested::rowOf(item);
      lengths[lengths.size() + 1 - Depth].push_back(row ? std::size(*row) : nullRow);
      if (row)
        nested::measure<Depth - 1>(*row, lengths);
    }
}

template <typename T, int Depth, typename Nested>
void fill(Rows<T, Depth> rows, const Nested &source) {
  if constexpr (Depth == 1) {
    std::copy(std::begin(source), std::end(source), rows.begin());
  } else {
    std::size_t index = 0;
    for (const auto &item : source) {
      if (const auto *row = nested::rowOf(item))
        nested::fill(rows[index], *row);
      ++index;
    }
  }
}

template <typename T, int Depth, typename Item>
void read(Rows<T, Depth> rows, std::vector<Item> &to);
template <typename T, int Depth, typename Row>
void read(Rows<T, Depth> rows, std::optional<Row> &to) {
  if (!rows.isNull())
    nested::read(rows, to.emplace());
}
template <typename T, int Depth, typename Item>
void read(Rows<T, Depth> rows, std::vector<Item> &to) {
  if constexpr (Depth == 1)
    to.assign(rows.begin(), rows.end());
  else
    for (auto row : rows)
      nested::read(row, to.emplace_back());
}

template <typename T, int Depth> struct Vectors {
  using type = std::vector<typename Vectors<T, Depth - 1>::type>;
};
template <typename T> struct Vectors<T, 0> {
  using type = T;
};

} // namespace nested
} // namespace kerf::host

#endif // KERF_HOST_ROWS_1
