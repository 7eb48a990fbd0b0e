// Propagates copies and constants, which shortens chains of dependences.

#ifndef RBC_LIB_SCHEDULE_COMBINING_H
#define RBC_LIB_SCHEDULE_COMBINING_H

#include "rbc/Machine/Code.h"

namespace rbc::machine {

/// Gives the readers of a copy, a constant or the sum of a register and a
/// constant what that was made from, while it lasts. It works on allocated
/// code, where a block may hold the start of a loop and its first trip.
void combineOperations(Block &B, const Description &MD);

} // namespace rbc::machine

#endif
