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

  Speculation speculation() const {
    return AcrossExits ? MD.Speculates : Speculation::None;
  }
};

/// Works before and after register allocation. It adds a Check, whose Id is one
/// more, for each instruction that it defers. A kernel keeps its schedule.
void scheduleBlock(Block &B, llvm::ArrayRef<Reg> LiveIn,
                   const SchedulingContext &Context);

/// The mean cycles from the top of a scheduled block to where it is left.
double expectedCycles(const Block &B);

} // namespace rbc::machine

#endif
