// Orders the instructions of a block, and gives each a cycle.

#ifndef RBC_SCHEDULE_LISTSCHEDULER_H
#define RBC_SCHEDULE_LISTSCHEDULER_H

#include "rbc/Schedule/Liveness.h"
#include "rbc/Schedule/MemoryOracle.h"

namespace rbc::machine {

struct SchedulingContext {
  const Description &MD;
  const Liveness &Live;
  MemoryOracle &Memory;
  /// Whether instructions may pass side exits, as far as the machine allows.
  bool AcrossExits;
};

/// Works before and after register allocation.
void scheduleBlock(Routine &R, unsigned Number,
                   const SchedulingContext &Context);

} // namespace rbc::machine

#endif
