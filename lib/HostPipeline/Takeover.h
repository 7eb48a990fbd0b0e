// rbc's part in one run of one of the host's pipelines.

#ifndef RBC_LIB_HOSTPIPELINE_TAKEOVER_H
#define RBC_LIB_HOSTPIPELINE_TAKEOVER_H

#include "PlannedProfile.h"
#include "rbc/CompileTimeManager/Pipelines.h"
#include "rbc/Steering/Steering.h"

namespace rbc {

/// Calls back from a place in the host's pipeline. The action returns whether
/// it changed anything.
template <typename UnitT>
struct StepPass : llvm::PassInfoMixin<StepPass<UnitT>> {
  using Action = std::function<bool(UnitT &, llvm::AnalysisManager<UnitT> &)>;
  explicit StepPass(Action Step) : Step(std::move(Step)) {}

  llvm::PreservedAnalyses run(UnitT &IR, llvm::AnalysisManager<UnitT> &AM) {
    return Step(IR, AM) ? llvm::PreservedAnalyses::none()
                        : llvm::PreservedAnalyses::all();
  }
  static llvm::StringRef name() { return "rbc"; }
  static bool isRequired() { return true; }

  Action Step;
};

class Takeover {
public:
  Takeover(llvm::PassBuilder &PB, Options Opts, SteeringConfig Config);

  // The host's extension points, while its pipeline is built.
  void atStart(llvm::ModulePassManager &MPM, llvm::OptimizationLevel HostLevel);
  void atEarlySimplification(llvm::ModulePassManager &MPM,
                             llvm::OptimizationLevel HostLevel,
                             llvm::ThinOrFullLTOPhase Phase);
  void atInlinerEnd(llvm::CGSCCPassManager &CGPM);
  void atVectorizerStart(llvm::FunctionPassManager &FPM);
  void atOptimizerEarly(llvm::ModulePassManager &MPM);
  void atVectorizerEnd(llvm::FunctionPassManager &FPM);
  void atOptimizerLast(llvm::ModulePassManager &MPM);
  /// False while rbc builds a pipeline for its own use.
  bool isBuilding() const {
    return Passes && !Probing && !Passes->isCollectingExtensions();
  }

  // While it runs.
  void begin() { Now = Stage::Early; }
  void end() { Now = Stage::Outside; }
  bool shouldRun(llvm::StringRef Pass, const llvm::Any &IR) {
    return wantsToRun(Pass) && Steer.allows(Pass, IR);
  }
  void willRun(llvm::StringRef Pass);

private:
  /// When the manager runs. Takeover.cpp draws the pipeline.
  enum class Timing {
    AtOnce,       ///< The counts, if any, came with the module.
    AfterSamples, ///< After the host's first clean-up and its sample loader.
    AfterCounts,  ///< After its pre-inliner, and what reads or adds counters.
    AfterInliner, ///< After all of its simplification.
    Never,        ///< The host's pipeline must run whole.
  };
  enum class Stage {
    Outside, ///< Another pipeline is running.
    Early,   ///< A profile that is yet to come fits only the host's own IR.
    Waiting, ///< The manager's turn has not come.
    Managing,
    Managed,
    Host, ///< The host's pipeline runs whole.
  };

  bool wantsToRun(llvm::StringRef Pass) const;
  bool manage(llvm::Module &M, llvm::ModuleAnalysisManager &MAM, bool IsLate);
  bool finish(llvm::Module &M, llvm::ModuleAnalysisManager &MAM);

  llvm::PassBuilder &PB;
  Options Opts;
  Steering Steer;
  PlannedProfile Profile;
  std::optional<Pipelines> Passes;
  Timing When = Timing::AtOnce;
  Stage Now = Stage::Outside;
  /// Above 4, this level's passes follow the host's.
  Level HostsLevel = LoopOpt;
  bool Probing = false, Verifies = false;
};

} // namespace rbc

#endif
