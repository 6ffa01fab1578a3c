// Builds the expression for what a table of offsets indexes: `rows_data` for `rows_offsets + 1`.

#ifndef KERF_PASSES_FLATTENPOINTERS_BACKING_H
#define KERF_PASSES_FLATTENPOINTERS_BACKING_H

#include "Splitting.h"

namespace kerf {

class BackingBuilder {
public:
  BackingBuilder(Tables &tables, const Splitter &splitter, OpBuilder &builder)
      : tables(tables), splitter(splitter), builder(builder) {}

  /// The next part of an expression that is already rewritten: a place if `value` is a holder, and
  /// otherwise a pointer.
  Value next(Value value);
  /// The same for an initial value or argument, which may also be null or a list, of `type`.
  Value nextAs(Value value, Type type);

private:
  Value repeat(Value value);
  Value nextOfChoice(SelectOp select);

  Tables &tables;
  const Splitter &splitter;
  OpBuilder &builder;
};

} // namespace kerf

#endif // KERF_PASSES_FLATTENPOINTERS_BACKING_H
