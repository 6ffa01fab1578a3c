// Which values can differ between the lanes of a SIMD-group. It errs towards "can".

#ifndef KERF_PASSES_LEGALIZE_DIVERGENCE_H
#define KERF_PASSES_LEGALIZE_DIVERGENCE_H

#include "Steps.h"

namespace kerf::legalize {

class Divergence {
public:
  explicit Divergence(Program &program);

  bool varies(Value value) const;
  /// Whether lanes that reach `op` together can take different ways through its regions.
  bool splitsLanes(Operation *op) const;
  /// Whether only some of the lanes that are together in `outer` may reach `op`.
  bool isConditionalWithin(Operation *op, Operation *outer) const;

private:
  bool update(Operation *op);

  Program &program;
  /// Variables, loops that lanes leave at different times, and functions with varying results.
  llvm::DenseSet<Operation *> varying;
};

} // namespace kerf::legalize

#endif // KERF_PASSES_LEGALIZE_DIVERGENCE_H
