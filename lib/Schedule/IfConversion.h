// Turns branches into guards, on a machine with full predication.

#ifndef RBC_LIB_SCHEDULE_IFCONVERSION_H
#define RBC_LIB_SCHEDULE_IFCONVERSION_H

#include "rbc/Schedule/ListScheduler.h"

namespace llvm {
class LoopInfo;
class OptimizationRemarkEmitter;
} // namespace llvm

namespace rbc::machine {

/// Merges the likely paths of \p R into predicated blocks, wherever that is
/// expected to save cycles. \p R must be as lowering left it. Returns whether
/// it changed anything. \p Remarks may be null.
llvm::Expected<bool> convertBranches(Routine &R,
                                     const SchedulingContext &Context,
                                     const llvm::LoopInfo &Loops,
                                     llvm::OptimizationRemarkEmitter *Remarks,
                                     bool Verify);

} // namespace rbc::machine

#endif
