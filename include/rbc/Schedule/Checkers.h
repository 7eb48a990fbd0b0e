// Prove a schedule or an allocation right, from the code before and after.
// They share no logic with the passes that they check, and match instructions
// by Instr::Id.

#ifndef RBC_SCHEDULE_CHECKERS_H
#define RBC_SCHEDULE_CHECKERS_H

#include "rbc/Schedule/ListScheduler.h"

namespace rbc::machine {

/// Numbers the instructions from 1, ahead of a pass that is to be checked.
void numberInstructions(Routine &R);

/// Each operand and each exit sees the values that it saw before, effects keep
/// their order, no fault is new, and the cycles respect latencies and units.
llvm::Error checkSchedule(const Routine &Before, const Routine &After,
                          const SchedulingContext &Context);

/// On every path, each operand finds the value that its virtual register had.
llvm::Error checkAllocation(const Routine &Before, const Routine &After,
                            const Description &MD);

} // namespace rbc::machine

#endif
