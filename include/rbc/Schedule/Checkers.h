// Prove a schedule or an allocation right, from the code before and after.
// They share no logic with the passes that they check, and match instructions
// by Instr::Id.

#ifndef RBC_SCHEDULE_CHECKERS_H
#define RBC_SCHEDULE_CHECKERS_H

#include "rbc/Schedule/AliasChecker.h"
#include "rbc/Schedule/Hammock.h"
#include "rbc/Schedule/LoopExpansion.h"

namespace rbc::machine {

/// Gives the instructions odd numbers, ahead of a pass that is to be checked.
void numberInstructions(Routine &R);

/// In the block \p Number, each operand and each exit sees the values that it
/// saw before, effects keep their order, no fault is new or lost, and the
/// cycles respect latencies and units.
llvm::Error checkSchedule(const Routine &Before, const Routine &After,
                          unsigned Number, const Liveness &Live,
                          const Description &MD, AliasChecker &Aliases);

/// On each path through \p H, \p Predicated has the same effects on the same
/// values, and no other.
llvm::Error checkPredication(const Routine &R, const Hammock &H,
                             const Block &Predicated,
                             const SchedulingContext &Context);

/// Whichever exit is taken, \p Written has done what so many runs of \p Trip
/// would have, in an order that is allowed. The kernel's cycles respect
/// latencies and units. The Ids in \p Trip count from 1.
llvm::Error checkPipelining(const Block &Trip, const Routine &R,
                            const PipelinedLoop &Written, const llvm::Loop &L,
                            const SchedulingContext &Context,
                            AliasChecker &Aliases);

/// On every path, each operand finds the value that its virtual register had.
llvm::Error checkAllocation(const Routine &Before, const Routine &After,
                            const Description &MD);

} // namespace rbc::machine

#endif
