// Finds the instructions that report deferred faults, so that few faults need
// a Check of their own.

#ifndef RBC_LIB_SCHEDULE_SENTINELS_H
#define RBC_LIB_SCHEDULE_SENTINELS_H

#include "rbc/Machine/Code.h"

namespace rbc::machine {

/// Whether \p I faults on the spot, but could tag its result instead.
bool isDeferrable(const Instr &I);

/// Whether a tag on the result of \p Deferring is certain to be reported in \p
/// Rest, which follows it, by the next exit or ordered instruction.
bool hasSentinel(const Instr &Deferring, llvm::ArrayRef<Instr> Rest);

/// Leaves each Check to another reader of its operand, if there is one with no
/// exit or effect in between. The order of \p B must be final. Returns whether
/// it changed.
bool foldChecks(Block &B);

} // namespace rbc::machine

#endif
