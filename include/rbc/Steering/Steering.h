// Passes the decisions of a pipeline to the plan and the drivers, carries out
// their choices, and has them recorded.
//
// rbc's own passes call the hook. LLVM's cannot, so this calls it for them:
// from the pass manager's callbacks, and as the inliner's advisor. It changes
// nothing until a choice differs from what was proposed.

#ifndef RBC_STEERING_STEERING_H
#define RBC_STEERING_STEERING_H

#include "rbc/Steering/LoopFactors.h"
#include "rbc/Steering/SteeringConfig.h"
#include "llvm/ADT/Any.h"

namespace llvm {
class CallBase;
class PassInstrumentationCallbacks;
} // namespace llvm

namespace rbc {

class Steering final : public Hook {
public:
  Steering(llvm::PassInstrumentationCallbacks &Callbacks, SteeringConfig Given);

  /// Whether anything steers or records the compile.
  bool isEnabled() const { return !Config.empty(); }

  const std::vector<std::shared_ptr<PlanRecorder>> &recorders() const {
    return Config.Recorders;
  }
  std::unique_ptr<BackEndController> *backEndSlot() const {
    return Config.BackEndSlot;
  }

  /// For a compile without a profile: counts to use in its place, or null.
  const ModuleCounts *plannedCounts(const llvm::Module &M);
  /// Call this when \p M has just been given its counts.
  void recordCounts(const llvm::Module &M, CountKind Kind);
  Directions directions(const llvm::Module &M);

  /// Call this before rbc changes \p M. Decisions are steered until end().
  /// \p FindReferring is for DriverLimits, and is called only if there is a
  /// driver.
  void start(llvm::Module &M, llvm::ModuleAnalysisManager &MAM,
             llvm::function_ref<RequirementMap()> FindReferring,
             bool UsesHost = false);
  /// Call this before \p F is compiled, and before level().
  void recordRegion(const llvm::Function &F, const PlannedRegion &Proposed);
  /// Call this when the manager is done. The host's pipeline may follow.
  void recordPlan(llvm::Module &M, const Plan &Final);
  void end(llvm::Module &M) override;

  /// For an optional pass that nothing else has vetoed.
  bool allows(llvm::StringRef PassClass, const llvm::Any &IR) {
    return !Installed || decidePass(PassClass, IR);
  }

  void decide(llvm::Module &M, const DecisionPoint &Proposed) override;

  // Each of these returns what was proposed, if nobody steers.

  static Level level(llvm::Function &F, llvm::FunctionAnalysisManager &FAM,
                     const PlannedRegion &Proposed, Level MinLevel,
                     llvm::StringRef WhyMinLevel);
  static bool inlines(llvm::CallBase &Call, llvm::FunctionAnalysisManager &FAM,
                      bool Proposed, std::optional<double> Heat = std::nullopt);
  /// What is to run in place of the passes that \p L adds.
  static std::optional<std::string>
  order(llvm::Function &F, llvm::FunctionAnalysisManager &FAM, Level L);

private:
  bool decidePass(llvm::StringRef PassClass, const llvm::Any &IR);
  void visitLoops(llvm::Function &F, std::optional<Point> At);

  llvm::PassInstrumentationCallbacks &Callbacks;
  SteeringConfig Config;
  /// Those of Config, in order.
  llvm::SmallVector<Hook *, 4> Hooks;
  llvm::Module *Started = nullptr;
  HookAnalysis::Result *Installed = nullptr;
  std::optional<DriverLimits> Limits;
  bool HasOverruled = false;
  llvm::StringMap<unsigned> Occurrences;
};

} // namespace rbc

#endif
