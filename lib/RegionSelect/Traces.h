// Finds the paths through a function that usually run from end to end.

#ifndef RBC_LIB_REGIONSELECT_TRACES_H
#define RBC_LIB_REGIONSELECT_TRACES_H

#include "rbc/RegionSelect/Regions.h"

namespace llvm {
class LoopInfo;
} // namespace llvm

namespace rbc {

/// A block, and then any arms of its branch that the back end will predicate.
using Step = llvm::SmallVector<llvm::BasicBlock *, 1>;
using Trace = llvm::SmallVector<Step, 8>;

/// The targets of back edges. To copy one would peel its loop, or give that a
/// second entry, so a header can only start a trace.
using Headers = llvm::SmallPtrSet<const llvm::BasicBlock *, 8>;
Headers findHeaders(const llvm::Function &F);

/// Chains the blocks that are each other's likeliest neighbours, and gives the
/// chains hottest first. With \p Loops, those of inner loops take in hammocks.
std::vector<Trace> selectTraces(llvm::Function &F, const BlockCounts &Counts,
                                const llvm::LoopInfo *Loops);

struct TraceLoop {
  llvm::SmallVector<llvm::BasicBlock *, 8> Blocks;
  /// The chance of going round once more.
  double Again = 0;
};

/// The start of \p Steps that is a loop with one entry; no blocks if none is.
TraceLoop loopIn(const Trace &Steps, const BlockCounts &Counts);

} // namespace rbc

#endif
