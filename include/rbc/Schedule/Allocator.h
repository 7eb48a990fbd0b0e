// Gives virtual registers physical ones, or stack slots.

#ifndef RBC_SCHEDULE_ALLOCATOR_H
#define RBC_SCHEDULE_ALLOCATOR_H

#include "rbc/Machine/Code.h"

namespace rbc::machine {

/// Keeps the blocks and the order of instructions. It removes copies, and adds
/// loads and stores whose Id is 0.
llvm::Error allocateRegisters(Routine &R, const Description &MD);

/// Lays out the slots, and adds the code that makes and leaves the frame and
/// that saves the callee's registers.
void buildFrame(Routine &R, const Description &MD);

} // namespace rbc::machine

#endif
