// A directed graph in two arrays, and its loops.

#ifndef RBC_STATICPROFILE_FLOWGRAPH_H
#define RBC_STATICPROFILE_FLOWGRAPH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Sequence.h"
#include <vector>

namespace rbc {

/// Nodes and edges are numbered from 0. No edge leads to the entry.
struct FlowGraph {
  unsigned Entry = 0;
  /// Node N owns the edges from FirstEdge[N] up to FirstEdge[N + 1].
  std::vector<unsigned> FirstEdge = {0};
  std::vector<unsigned> Target;

  unsigned size() const { return FirstEdge.size() - 1; }
  unsigned degree(unsigned Node) const {
    return FirstEdge[Node + 1] - FirstEdge[Node];
  }
  auto edges(unsigned Node) const {
    return llvm::seq(FirstEdge[Node], FirstEdge[Node + 1]);
  }
  llvm::ArrayRef<unsigned> successors(unsigned Node) const {
    return llvm::ArrayRef(Target).slice(FirstEdge[Node], degree(Node));
  }
  /// The part of \p PerEdge that belongs to the edges of \p Node.
  llvm::MutableArrayRef<double> slice(llvm::MutableArrayRef<double> PerEdge,
                                      unsigned Node) const {
    return PerEdge.slice(FirstEdge[Node], degree(Node));
  }
  /// Adds a node, which owns the targets appended since the last one.
  void finishNode() { FirstEdge.push_back(Target.size()); }
};

/// The nest of a graph's cycles, irreducible ones included. A loop is named by
/// its header: the node of it that a depth-first search meets first.
class LoopForest {
public:
  static constexpr unsigned None = ~0U;

  explicit LoopForest(const FlowGraph &Graph);

  /// The reachable nodes in reverse post-order.
  llvm::ArrayRef<unsigned> order() const { return Order; }
  bool isReachable(unsigned Node) const { return Nodes[Node].Rank != None; }
  bool isHeader(unsigned Node) const { return Nodes[Node].IsHeader; }
  /// Whether the loop can be entered elsewhere than at its header.
  bool isIrreducible(unsigned Loop) const { return Nodes[Loop].IsIrreducible; }
  /// The innermost loop around \p Node, not counting one that it heads.
  unsigned parent(unsigned Node) const { return Nodes[Node].Parent; }
  unsigned innermost(unsigned Node) const {
    return isHeader(Node) ? Node : parent(Node);
  }
  bool contains(unsigned Loop, unsigned Node) const {
    return Nodes[Node].Rank - Nodes[Loop].Rank < Nodes[Loop].Size;
  }

private:
  void rankNodes();

  struct Place {
    unsigned Parent = None;
    /// The nodes of a loop have Size consecutive ranks, from its header's.
    unsigned Rank = None;
    unsigned Size = 1;
    bool IsHeader = false;
    bool IsIrreducible = false;
  };
  std::vector<Place> Nodes;
  std::vector<unsigned> Order;
};

} // namespace rbc

#endif
