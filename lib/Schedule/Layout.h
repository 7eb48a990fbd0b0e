// Joins blocks, and puts them in order.

#ifndef RBC_LIB_SCHEDULE_LAYOUT_H
#define RBC_LIB_SCHEDULE_LAYOUT_H

#include "rbc/Machine/Code.h"

namespace rbc::machine {

/// Appends to each block its likeliest successor, if nothing else enters that.
/// A trace without side entrances so becomes one superblock.
void joinBlocks(Routine &R);

/// Appends to each hot block copies of the short blocks that it likely goes on
/// to. After allocation this can copy what the IR cannot: epilogues, the heads
/// of loops, and an interpreter's dispatch.
void expandTargets(Routine &R);

/// Orders the blocks so that likely edges fall through, drops the empty ones,
/// and adds jumps. Afterwards Block::Next is the following block, or none.
void layOut(Routine &R);

} // namespace rbc::machine

#endif
