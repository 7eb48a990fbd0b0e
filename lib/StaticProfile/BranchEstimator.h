// Which way does a branch go, if no profile says?

#ifndef RBC_LIB_STATICPROFILE_BRANCHESTIMATOR_H
#define RBC_LIB_STATICPROFILE_BRANCHESTIMATOR_H

#include "BlockGraph.h"
#include "rbc/StaticProfile/Frequencies.h"
#include <optional>

namespace rbc {

enum class Heuristic : uint8_t {
#define HEURISTIC(Id, Name, Probability) Id,
#include "rbc/StaticProfile/Heuristics.def"
};

llvm::StringRef heuristicName(Heuristic H);

/// All that is known about one branch.
struct Ballot {
  struct Vote {
    Heuristic By;
    unsigned Successor;
  };
  void add(Heuristic By, unsigned Successor) {
    Votes.push_back({By, Successor});
  }

  llvm::SmallVector<Vote, 16> Votes;
  /// A constant trip count, which leaves nothing to vote on: successor Stay is
  /// taken this often for each time that the other is.
  std::optional<double> Trips;
  unsigned Stay = 0;
};

class BranchEstimator {
public:
  BranchEstimator(const BlockGraph &Graph, const LoopForest &Loops,
                  BranchModel Model = BranchModel::Heuristics)
      : Graph(Graph), Loops(Loops), Model(Model) {}

  /// \p Node must have several successors.
  Ballot poll(unsigned Node);
  /// Gives each successor of \p Node a probability above 0.
  void estimate(unsigned Node, llvm::MutableArrayRef<double> Probabilities);

private:
  /// What a block does, and where it must lead.
  struct Traits {
    unsigned Predecessors = 0;
    bool Calls = false;
    bool Stores = false;
    bool Returns = false;
    bool Cold = false;
    bool Dies = false;
  };

  void findTraits();
  bool isBackEdge(unsigned From, unsigned To) const {
    return Loops.isHeader(To) && Loops.contains(To, From);
  }
  std::optional<unsigned> innermostBackEdge(unsigned Node) const;
  bool pollTripCount(unsigned Node, Ballot &Result) const;
  void pollSuccessor(unsigned Node, unsigned Successor, Ballot &Result) const;

  const BlockGraph &Graph;
  const LoopForest &Loops;
  BranchModel Model;
  std::vector<Traits> Blocks; ///< Empty until a branch needs them.
};

} // namespace rbc

#endif
