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
  /// Says how far instructions may move.
  Level Effort;

  bool movesAcrossExits() const { return Effort >= LoopOpt; }
  Speculation speculation() const {
    if (Effort > LoopOpt)
      return MD.Speculates;
    return std::min(MD.Speculates, movesAcrossExits() ? Speculation::Restricted
                                                      : Speculation::None);
  }
  /// The context for \p B, in a function whose own context this is.
  SchedulingContext within(const Block &B) const {
    return {MD, Live, Memory, levelOf(B, Effort)};
  }
};

/// Works before and after register allocation. If it defers an instruction that
/// has no sentinel, it adds a Check, whose Id is one more than that of the
/// instruction whose result it reads. A kernel keeps its
/// schedule.
void scheduleBlock(Block &B, llvm::ArrayRef<Reg> LiveIn,
                   const SchedulingContext &Context);

/// The mean cycles from the top of a scheduled block to where it is left.
double expectedCycles(const Block &B);

} // namespace rbc::machine

#endif
