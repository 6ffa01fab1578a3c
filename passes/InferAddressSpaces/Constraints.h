// What the ops of a function say about address spaces.

#ifndef KERF_PASSES_INFERADDRESSSPACES_CONSTRAINTS_H
#define KERF_PASSES_INFERADDRESSSPACES_CONSTRAINTS_H

#include "SpaceGraph.h"
#include "llvm/ADT/MapVector.h"

namespace kerf {

/// The nodes of one function or global.
struct SpaceSolution {
  /// Every value that is a place or holds a pointer.
  llvm::MapVector<Value, SpaceGraph::Node *> values;
  /// What a caller passes for each parameter, and last the result. For a global, its place.
  SmallVector<SpaceGraph::Node *> signature;
  /// Casts from integers in which no pointer could be found. They are taken to give `device`.
  SmallVector<CastOp> untracedCasts;
};

class SpaceConstraints {
public:
  SpaceConstraints(SpaceGraph &graph, const mlir::SymbolTable &symbols)
      : graph(graph), symbols(symbols) {}

  /// The most general solution for a function or global, in nodes of its own. Each call is held to
  /// a copy of its callee's signature, so calls do not constrain one another.
  SpaceSolution solve(Operation *declaration);

private:
  class Builder;

  SpaceGraph &graph;
  const mlir::SymbolTable &symbols;
  /// Empty while a function is first being solved, which a recursive call finds.
  llvm::DenseMap<Operation *, SmallVector<SpaceGraph::Node *>> signatures;
};

} // namespace kerf

#endif // KERF_PASSES_INFERADDRESSSPACES_CONSTRAINTS_H
