// Software pipelining of inner loops.

#ifndef RBC_LIB_SCHEDULE_PIPELINER_H
#define RBC_LIB_SCHEDULE_PIPELINER_H

#include "rbc/Schedule/AliasChecker.h"
#include "rbc/Schedule/ListScheduler.h"

namespace llvm {
class LoopInfo;
class OptimizationRemarkEmitter;
} // namespace llvm

namespace rbc::machine {

/// Gives each inner loop of \p R a modulo schedule, where that is expected to
/// beat a list schedule. Its blocks must not have been joined. Returns whether
/// it changed anything. \p Remarks may be null. With a \p Checker, each result
/// is verified.
llvm::Expected<bool> pipelineLoops(Routine &R, const SchedulingContext &Context,
                                   const llvm::LoopInfo &Loops,
                                   llvm::OptimizationRemarkEmitter *Remarks,
                                   AliasChecker *Checker);

} // namespace rbc::machine

#endif
