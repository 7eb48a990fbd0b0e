// Removes waits that allocation has added, before the last scheduling pass.

#ifndef RBC_LIB_SCHEDULE_RENAMING_H
#define RBC_LIB_SCHEDULE_RENAMING_H

#include "rbc/Schedule/Liveness.h"
#include <bitset>

namespace rbc::machine {

using PhysicalRegisters = std::bitset<FirstVirtual>;

/// By position in \p B: what the instruction writes, and what is live after it.
std::vector<PhysicalRegisters> takenRegisters(const Block &B,
                                              const Liveness &Live);

/// Moves each value that lives within \p B to a register that nothing has used
/// lately. The allocator cannot know which blocks will be joined.
void renameLocalValues(Block &B, const Liveness &Live, const Description &MD);

} // namespace rbc::machine

#endif
