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

enum class CheckPlace {
  /// The check waits only for the load, but keeps its result live.
  Load,
  /// Several loads share a check, which waits for all of their readers.
  EndOfChain,
};

/// For each instruction of \p Code that is deferrable and has no sentinel: the
/// position of the one whose result to check.
llvm::SmallDenseMap<unsigned, unsigned, 16>
placeChecks(llvm::ArrayRef<Instr> Code, CheckPlace Where);

/// Leaves each Check to the writer or another reader of its operand, if there
/// is no exit or effect in between. The order of \p B must be final. Returns
/// whether it changed.
bool foldChecks(Block &B);

} // namespace rbc::machine

#endif
