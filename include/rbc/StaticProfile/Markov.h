// Solves for how often a random walk through a graph visits each node.

#ifndef RBC_STATICPROFILE_MARKOV_H
#define RBC_STATICPROFILE_MARKOV_H

#include "rbc/StaticProfile/FlowGraph.h"

namespace rbc {

/// The trips that a loop with no way out is taken to make.
constexpr double EndlessTrips = 4096;
/// Frequencies other than 0 are kept in this range.
constexpr double MinFrequency = 1e-100, MaxFrequency = 1e100;

/// The expected visits to each node by a walk from the entry. \p Probability is
/// indexed by edge, and sums to 1 over the edges of each node that has any.
std::vector<double> solveMarkov(const FlowGraph &Graph, const LoopForest &Loops,
                                llvm::ArrayRef<double> Probability);

/// A Markov system that is fed at any node, and that flow may leave anywhere.
class OpenChain {
public:
  explicit OpenChain(unsigned Size) : Inflow(Size), Moves(Size) {}

  void feed(unsigned Node, double Amount) { Inflow[Node] += Amount; }
  /// The shares that leave one node sum to at most 1; the rest is lost.
  void connect(unsigned From, unsigned To, double Share) {
    Moves[From].push_back({To, Share});
  }
  /// The flow through each node.
  std::vector<double> solve() const;

private:
  std::vector<double> Inflow;
  std::vector<llvm::SmallVector<std::pair<unsigned, double>, 1>> Moves;
};

} // namespace rbc

#endif
