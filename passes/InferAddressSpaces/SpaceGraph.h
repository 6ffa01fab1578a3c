// The unknowns of address-space inference, as a graph whose nodes are merged by unification.

#ifndef KERF_PASSES_INFERADDRESSSPACES_SPACEGRAPH_H
#define KERF_PASSES_INFERADDRESSSPACES_SPACEGRAPH_H

#include "kerf/Dialect/Diagnostics.h"
#include <deque>

namespace kerf {

/// Why something is in the spaces that it is in.
struct SpaceOrigin {
  /// A bit for each `Space` that is still possible.
  unsigned allowed = ~0U;
  Operation *op = nullptr;

  static SpaceOrigin in(Space space, Operation *op) {
    return {1U << static_cast<unsigned>(space), op};
  }
  /// The space to choose. What nothing constrains is `device`, and a read-only buffer is
  /// `constant`.
  Space space() const;
};

/// A node stands for the pointers within one value. That of a pointer or place has the children
/// `space` and `pointee`, that of a struct one for each member, and an array is its element. Nodes
/// have no types, so what is known of a pointee survives a trip through `void *`.
class SpaceGraph {
public:
  struct Node {
    Node *representative = nullptr;
    SpaceOrigin origin;
    SmallVector<std::pair<StringRef, Node *>, 2> children;
  };

  SpaceGraph(const mlir::SymbolTable &symbols, Reporter &reporter)
      : symbols(symbols), reporter(reporter) {}

  Node *fresh() { return &nodes.emplace_back(); }
  Node *member(Node *node, StringRef name);
  Node *space(Node *pointer) { return member(pointer, "<space>"); }
  Node *pointee(Node *pointer) { return member(pointer, "<pointee>"); }
  static SpaceOrigin originOf(Node *space) { return find(space)->origin; }

  /// Both report at `where` if they leave some pointer with no possible space.
  void unify(Node *left, Node *right, Operation *where);
  void require(Node *space, SpaceOrigin origin, Operation *where);

  /// Fresh copies of `roots` and of all that they reach, with the same sharing.
  SmallVector<Node *> copy(ArrayRef<Node *> roots);

  /// Visits the space of each pointer and place in `type`, with the one that the type declares, in
  /// an order that depends on the type alone. All the pointers to one struct get the same pointee,
  /// which keeps recursive structs finite.
  void visitSpaces(Node *node, Type type, Operation *where,
                   llvm::function_ref<void(Node *, Space)> visit);

private:
  static Node *find(Node *node);

  const mlir::SymbolTable &symbols;
  Reporter &reporter;
  std::deque<Node> nodes;
};

} // namespace kerf

#endif // KERF_PASSES_INFERADDRESSSPACES_SPACEGRAPH_H
