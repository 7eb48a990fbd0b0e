// Lets loads pass the stores that might, but seldom do, change their bytes.

#ifndef RBC_LIB_SCHEDULE_EARLYLOADS_H
#define RBC_LIB_SCHEDULE_EARLYLOADS_H

#include "rbc/Schedule/MemoryOracle.h"

namespace rbc::machine {

/// Works on allocated code, in the blocks for which \p IsWanted holds, and only
/// where the schedule gets shorter.
void addEarlyLoads(Routine &R, llvm::function_ref<bool(const Block &)> IsWanted,
                   MemoryOracle &Memory, const Description &MD);

} // namespace rbc::machine

#endif
