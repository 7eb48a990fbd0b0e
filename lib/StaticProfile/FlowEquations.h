// What flows into a node flows out of it. Given some counts, finds others.

#ifndef RBC_LIB_STATICPROFILE_FLOWEQUATIONS_H
#define RBC_LIB_STATICPROFILE_FLOWEQUATIONS_H

#include "rbc/StaticProfile/FlowGraph.h"
#include "llvm/ADT/BitVector.h"
#include <optional>

namespace rbc {

/// Solves by substitution, in linear time. Counts that contradict each other
/// are kept as they were given, and none is deduced to be negative.
class FlowEquations {
public:
  explicit FlowEquations(const FlowGraph &Graph);

  /// Both do nothing if the count is known already.
  void setEdge(unsigned Edge, double Count);
  void setNode(unsigned Node, double Count);
  /// Deduces all that follows from the counts so far.
  void propagate();
  /// The same, without assuming that what enters a \p Leaky node leaves it.
  void propagate(const llvm::BitVector &Leaky);

  std::optional<double> edge(unsigned Edge) const { return Edges[Edge].Count; }
  std::optional<double> node(unsigned Node) const { return Nodes[Node].Count; }
  /// The sums over the edges that are known.
  double inflow(unsigned Node) const { return Nodes[Node].In.Sum; }
  double outflow(unsigned Node) const { return Nodes[Node].Out.Sum; }

private:
  struct Side {
    double Sum = 0;
    unsigned Unknown = 0;
    /// The exclusive or of the unknown edges: the last one, when one is left.
    unsigned Remaining = 0;
    bool HasEdges = false;

    bool isComplete() const { return HasEdges && Unknown == 0; }
  };
  struct NodeState {
    std::optional<double> Count;
    Side In, Out;
  };
  struct EdgeState {
    std::optional<double> Count;
    unsigned Source;
  };

  void deduceAt(unsigned Node);

  const FlowGraph &Graph;
  std::vector<NodeState> Nodes;
  std::vector<EdgeState> Edges;
  llvm::SmallVector<unsigned> Work;
};

} // namespace rbc

#endif
