// Removes waits that allocation has added, before the last scheduling pass.

#ifndef RBC_LIB_SCHEDULE_FALSEDEPENDENCES_H
#define RBC_LIB_SCHEDULE_FALSEDEPENDENCES_H

#include "rbc/Machine/Code.h"

namespace rbc::machine {

/// Within each block, lets the readers of a copy read its source while that
/// lasts, so that they need not wait for it.
void forwardCopies(Routine &R);

/// Moves each value that lives within one block to a register that nothing has
/// used lately. The allocator cannot know which blocks will be joined.
void renameLocalValues(Routine &R, const Description &MD);

} // namespace rbc::machine

#endif
