// Has a compile's profile recorded, or takes the plan's if it has none.

#ifndef RBC_LIB_HOSTPIPELINE_PLANNEDPROFILE_H
#define RBC_LIB_HOSTPIPELINE_PLANNEDPROFILE_H

#include "rbc/Steering/Steering.h"
#include "llvm/Passes/PassBuilder.h"

namespace rbc {

class PlannedProfile {
public:
  PlannedProfile(llvm::PassBuilder &PB, Steering &Steer);

  /// For the start of a pipeline that will read no profile itself. Returns
  /// whether there are counts that must wait for afterEarlyPasses().
  bool atStart(llvm::Module &M, llvm::ModuleAnalysisManager &MAM);

  bool isWaiting() const { return DeferredCounts; }
  /// For the host's early simplification. Runs what the host would between
  /// there and its inliner, if it had an IR profile.
  void afterEarlyPasses(llvm::Module &M, llvm::ModuleAnalysisManager &MAM,
                        llvm::OptimizationLevel HostLevel,
                        llvm::ThinOrFullLTOPhase Phase);

private:
  void attachCounts(const ModuleCounts &Counts, llvm::Module &M,
                    llvm::ModuleAnalysisManager &MAM);
  void record(const llvm::Module &M, CountKind Kind);

  llvm::PassBuilder &PB;
  Steering &Steer;
  const ModuleCounts *DeferredCounts = nullptr;
  bool HasRecorded = false;
};

} // namespace rbc

#endif
