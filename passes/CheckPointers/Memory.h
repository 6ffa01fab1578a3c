// What a thread's local objects hold at one point of its walk, over all the paths that lead there.

#ifndef KERF_PASSES_CHECKPOINTERS_MEMORY_H
#define KERF_PASSES_CHECKPOINTERS_MEMORY_H

#include "Terms.h"
#include <map>

namespace kerf {

struct State {
  /// The condition under which this point is reached.
  Term path;
  /// The value of each object, by its number.
  std::map<int64_t, Term> objects;
};

class Memory {
public:
  explicit Memory(Terms &terms) : state{terms.integer(1), {}}, terms(terms) {}

  /// The address of a new object. Each run of a declaration makes one.
  Term allocate(Operation *declaration, Term value);
  /// The number of the next object. `release` ends the lives of those from there on.
  int64_t mark() const { return static_cast<int64_t>(lives.size()); }
  void release(int64_t from);
  /// Exempts an object from `release`, because the caller's object is built in its place.
  void keep(Term object) { lives[object->number].isKept = true; }
  bool hasEnded(Term object) const { return lives[object->number].hasEnded; }

  Term load(Term address, Type type);
  void store(Term address, Term value, Type type);
  /// Records that pointers, not only names, can now reach what `address` is in.
  void expose(Term address);
  /// The numbers of the objects that `address` may be in, and of those that are exposed.
  SmallVector<int64_t> objectsAt(Term address);
  SmallVector<int64_t> exposedObjects() const;
  /// Loses track of the values of these objects.
  void forget(ArrayRef<int64_t> objects);

  bool isReachable() const { return state.path != terms.integer(0); }
  void assume(Term condition) { state.path = terms.both(condition, state.path); }
  /// Takes the state out, and leaves this point unreachable.
  State leave();
  /// Adds the paths of `other`, whose values are the ones that count if `when` holds.
  void merge(const State &other, Term when);
  void merge(const State &other) { merge(other, other.path); }

  State state;

private:
  struct Life {
    Operation *declaration;
    bool isExposed = false;
    bool isKept = false;
    bool hasEnded = false;
  };

  Term loadLocal(Term address, Type type);
  void storeLocal(Term address, Term value, Term when);

  Terms &terms;
  std::vector<Life> lives;
  /// How often a pointer has been stored at an address outside the thread. Numbers there are taken
  /// not to change, so that a condition on them means the same each time.
  llvm::DenseMap<Term, int64_t> versions;
};

} // namespace kerf

#endif // KERF_PASSES_CHECKPOINTERS_MEMORY_H
