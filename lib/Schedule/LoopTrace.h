// Finds the likeliest path around each inner loop.

#ifndef RBC_LIB_SCHEDULE_LOOPTRACE_H
#define RBC_LIB_SCHEDULE_LOOPTRACE_H

#include "rbc/Machine/Code.h"

namespace llvm {
class Loop;
class LoopInfo;
} // namespace llvm

namespace rbc::machine {

struct InnerLoop {
  const llvm::Loop *Source;
  /// The header first. Some only feed the phis of a block outside.
  llvm::SmallVector<unsigned, 8> Blocks;
  bool HasCalls = false;
};

/// The blocks of \p R must not have been joined.
std::vector<InnerLoop> findInnerLoops(const Routine &R,
                                      const llvm::LoopInfo &Loops);

/// The blocks on the likeliest way from the header back to it that has no call
/// and no indirect jump; none if there is no such way.
llvm::SmallVector<unsigned, 8> likeliestTrip(const Routine &R,
                                             const InnerLoop &L);

/// A copy of the code of \p Trip as one superblock. Its side exits lead to the
/// old blocks, and it falls through to the header.
Block mergeTrace(const Routine &R, llvm::ArrayRef<unsigned> Trip);

} // namespace rbc::machine

#endif
