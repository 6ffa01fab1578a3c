// Recognises, within one function, the groups of accesses to one location that can be fused into
// one atomic. Whether threads collide there is for the race analysis to say.

#ifndef KERF_ANALYSIS_UPDATES_H
#define KERF_ANALYSIS_UPDATES_H

#include "kerf/Dialect/Ops.h"
#include <memory>

namespace kerf {

struct UpdatePlan;

/// A read, modify and write of one location. It is not atomic as a whole even if each of its
/// accesses is, as when an atomic store follows an atomic load.
struct Update {
  /// The last of `stores`. It stands for the update, and no other update has it.
  Operation *store = nullptr;
  /// Each is a `kerf.assign`, `kerf.update`, `kerf.increment` or `kerf.atomic`. There are several
  /// in `n++; if (n == size) n = 0;`.
  SmallVector<Operation *, 1> stores;
  /// The reads that the atomic replaces, apart from those that a store makes itself. Each is a
  /// `kerf.load` of the location or of a part of it, an atomic load, or a call of a pure function
  /// that takes the location by reference. One may stand outside the guards of the stores.
  SmallVector<Operation *, 2> reads;
  /// How `reads` and `stores` name the location: a place, or for an atomic its pointer.
  SmallVector<Value, 2> mentions;
  /// Empty if it takes a compare-exchange loop, or if the members of a struct differ in kind.
  std::optional<AtomicKind> kind;
  /// Whether the old or the new value serves anything but the update itself.
  bool valueUsed = false;
  /// How to rewrite it; see UpdatePlan.h.
  std::shared_ptr<const UpdatePlan> plan;
};

/// The updates of `function`, in the order of their last stores. No access belongs to two. Those of
/// the function's own private variables are left out.
SmallVector<Update, 0> findUpdates(FuncOp function, const mlir::SymbolTable *symbols = nullptr);

} // namespace kerf

#endif // KERF_ANALYSIS_UPDATES_H
