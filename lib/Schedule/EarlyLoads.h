// Lets loads pass the stores that might, but seldom do, change their bytes.

#ifndef RBC_LIB_SCHEDULE_EARLYLOADS_H
#define RBC_LIB_SCHEDULE_EARLYLOADS_H

#include "rbc/Schedule/MemoryOracle.h"

namespace rbc::machine {

/// Works on allocated code, in the blocks that run at least \p LeastFrequency
/// times per call, and only where the schedule gets shorter.
void addEarlyLoads(Routine &R, double LeastFrequency, MemoryOracle &Memory,
                   const Description &MD);

} // namespace rbc::machine

#endif
