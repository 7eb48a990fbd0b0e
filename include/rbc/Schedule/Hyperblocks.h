// Chooses between superblocks and predication for loops with short branches.

#ifndef RBC_SCHEDULE_HYPERBLOCKS_H
#define RBC_SCHEDULE_HYPERBLOCKS_H

#include "rbc/Schedule/Compile.h"

namespace rbc::machine {

/// Finishes the loops that `rbc-superblock` has left to the back end. A copy of
/// \p F is compiled with both arms of their branches, and one with the likelier
/// arms only. \p F gets the form that is expected to be faster.
void finishDeferredLoops(llvm::Function &F, llvm::FunctionAnalysisManager &FAM,
                         const Description &MD, const CompileOptions &Opts);

} // namespace rbc::machine

#endif
