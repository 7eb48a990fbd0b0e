// Estimates the probabilities of a branch that has no profile.

#ifndef RBC_LIB_STATICPROFILE_BRANCHESTIMATOR_H
#define RBC_LIB_STATICPROFILE_BRANCHESTIMATOR_H

#include "BlockTraits.h"
#include "BranchEvidence.h"
#include "rbc/StaticProfile/Frequencies.h"

namespace rbc {

struct Condition;

class BranchEstimator {
public:
  BranchEstimator(const BlockGraph &Graph, const LoopForest &Loops,
                  const BranchModel &Model = {})
      : Graph(Graph), Loops(Loops), Model(Model) {}

  /// \p Node must have several successors.
  BranchEvidence gatherEvidence(unsigned Node);
  /// Gives each successor of \p Node a probability above 0.
  void estimate(unsigned Node, llvm::MutableArrayRef<double> Probabilities);

private:
  bool isBackEdge(unsigned From, unsigned To) const {
    return Loops.isHeader(To) && Loops.contains(To, From);
  }
  std::optional<unsigned> innermostBackEdge(unsigned Node) const;
  void computeTraits();
  bool markDecisive(unsigned Node, const Condition &Test,
                    BranchEvidence &Result) const;
  void markBranch(unsigned Node, BranchEvidence &Result);
  void addFlowFeatures(unsigned Node, BranchEvidence &Result) const;
  void markShape(unsigned Node, BranchEvidence &Result) const;
  void markSuccessor(unsigned Node, unsigned Successor,
                     BranchEvidence &Result) const;

  const BlockGraph &Graph;
  const LoopForest &Loops;
  BranchModel Model;
  std::vector<BlockTraits> Blocks; ///< Empty until a branch needs them.
};

} // namespace rbc

#endif
