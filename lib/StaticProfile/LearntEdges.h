// The edges of a function that a learning build has counts for.

#ifndef RBC_LIB_STATICPROFILE_LEARNTEDGES_H
#define RBC_LIB_STATICPROFILE_LEARNTEDGES_H

#include "CounterPlan.h"
#include "rbc/Learning/CounterMap.h"
#include "rbc/Learning/LearntCounts.h"

namespace rbc {

/// A hash of \p F's body. Moving or renaming a function does not change it.
uint64_t shapeOf(const llvm::Function &F);

/// Count 0 is that of the calls. Those of the branches' edges follow in the
/// order of the blocks. Valid until the function's control flow changes.
class LearntEdges {
public:
  explicit LearntEdges(llvm::Function &F);

  /// Gives the function its entry count and branch weights.
  void attach(const LearntCounts::Record &Learnt) const;

  /// One of Counters for each of Arcs that has one.
  struct Placement {
    std::vector<CounterMap::Arc> Arcs;
    std::vector<CounterPlan::Counter> Counters;
  };
  /// The fewest counters from which all counts follow.
  Placement countAll(const CounterPlan &Plan) const;
  /// Counters in those parts of a hot function that are not hot themselves.
  /// \p IsSmall tells the callees that are likely to vanish by inlining.
  Placement countColdPaths(
      const CounterPlan &Plan, const LearntCounts::Record &Learnt,
      llvm::function_ref<bool(const llvm::Function *)> IsSmall) const;

private:
  /// 0 for a block that does not end in a branch.
  unsigned firstIndex(const llvm::BasicBlock &BB) const {
    return FirstIndex[BB.getNumber()];
  }
  llvm::BitVector findHotBlocks(const LearntCounts::Record &Learnt) const;

  llvm::Function &F;
  std::vector<unsigned> FirstIndex;
  /// For each count, the instructions from its branch up to the next one.
  std::vector<unsigned> Costs;
};

} // namespace rbc

#endif
