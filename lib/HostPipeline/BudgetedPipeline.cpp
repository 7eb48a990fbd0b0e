// A plugin cannot replace the host's pipeline, but it can add passes to it and
// veto the optional ones. rbc lets the host attach the profile and run what is
// not optimisation, vetoes the rest, and runs its manager in between:
//
//   host:  lowering -- [early] -- pre-inliner, IR profile -- inliner -- [late]
//   -- vectorisers -- sanitizers
//
// The manager runs early, unless an IR profile has yet to be attached or
// coroutines have yet to be split.

#include "rbc/HostPipeline/BudgetedPipeline.h"
#include "LinkTime.h"
#include "PlannedProfile.h"
#include "rbc/CompileTimeManager/Manager.h"
#include "rbc/Options/Levels.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace rbc;

/// The host's passes that the levels replace. Any other pass runs, since it may
/// be instrumentation or another plugin's.
static bool isReplaced(StringRef Pass) {
  static constexpr StringLiteral Replaced[] = {
      "AssignmentTrackingPass",
      "CGProfilePass",
      "CallSiteSplittingPass",
      "CalledValuePropagationPass",
      "DeadArgumentEliminationPass",
      "DivRemPairsPass",
      "EarlyCSEPass",
      "EliminateAvailableExternallyPass",
      "GlobalDCEPass",
      "GlobalOptPass",
      "IPSCCPPass",
      "InstCombinePass",
      "InstSimplifyPass",
      "LoopSinkPass",
      "LowerExpectIntrinsicPass",
      "ModuleInlinerWrapperPass",
      "OpenMPOptPass",
      "PromotePass",
      "RecomputeGlobalsAAPass",
      "ReversePostOrderFunctionAttrsPass",
      "SROAPass",
      "SimplifyCFGPass",
      "TailCallElimPass"};
  return is_contained(Replaced, Pass);
}

static bool hasCoroutine(const Module &M) {
  return any_of(M, std::mem_fn(&Function::isPresplitCoroutine));
}

static bool isCoroutine(const Any &IR) {
  if (const auto *F = any_cast<const Function *>(&IR))
    return (*F)->isPresplitCoroutine();
  const auto *SCC = any_cast<const LazyCallGraph::SCC *>(&IR);
  return SCC && any_of(**SCC, [](const LazyCallGraph::Node &N) {
           return N.getFunction().isPresplitCoroutine();
         });
}

static bool holds(ModulePassManager &MPM, StringRef PassClass) {
  std::string Text;
  raw_string_ostream OS(Text);
  MPM.printPipeline(OS, [](StringRef Name) { return Name; });
  return StringRef(Text).contains(PassClass);
}

namespace {

/// Calls back into the session from a place in the host's pipeline.
template <typename UnitT> struct StepPass : PassInfoMixin<StepPass<UnitT>> {
  using Action = std::function<bool(UnitT &, AnalysisManager<UnitT> &)>;
  explicit StepPass(Action Step) : Step(std::move(Step)) {}

  PreservedAnalyses run(UnitT &IR, AnalysisManager<UnitT> &AM) {
    return Step(IR, AM) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
  static StringRef name() { return "rbc"; }
  static bool isRequired() { return true; }

  Action Step;
};

/// Level 4's own passes, or those that were chosen in their place.
struct LoopLevelPass : PassInfoMixin<LoopLevelPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM) {
    std::optional<std::string> Order = Steering::order(F, FAM, LoopOpt);
    return Order ? Passes.run(*Order, F, FAM) : Own.run(F, FAM);
  }
  static StringRef name() { return "rbc"; }
  static bool isRequired() { return true; }

  Pipelines &Passes;
  FunctionPassManager Own;
};

} // namespace

/// rbc's part in one run of one pipeline.
class rbc::Session {
public:
  Session(PassBuilder &PB, Options Opts, Advisors Advice)
      : PB(PB), Opts(std::move(Opts)), Advice(std::move(Advice)),
        Steer(*PB.getPassInstrumentationCallbacks(), this->Advice),
        Profile(PB, this->Advice) {}

  // While the pipeline is built.
  void atStart(ModulePassManager &MPM, OptimizationLevel HostLevel);
  void atEarlySimplification(ModulePassManager &MPM,
                             OptimizationLevel HostLevel,
                             ThinOrFullLTOPhase Phase);
  void atInlinerEnd(CGSCCPassManager &CGPM);
  void atVectorizerStart(FunctionPassManager &FPM);
  void atOptimizerEarly(ModulePassManager &MPM);
  void atVectorizerEnd(FunctionPassManager &FPM);
  void atOptimizerLast(ModulePassManager &MPM);
  bool isBuilding() const {
    return Passes && !Probing && !Passes->isCollectingExtensions();
  }

  // While it runs.
  void begin() {
    Now = HostOnly          ? Stage::Host
          : WaitsForProfile ? Stage::BeforeProfile
                            : Stage::Vetoing;
  }
  void end() { Now = Stage::Outside; }
  bool shouldRun(StringRef Pass, const Any &IR) {
    return wantsToRun(Pass, IR) && Steer.allows(Pass, IR);
  }
  void willRun(StringRef Pass);

  /// Whether rbc's first step begins the session, and not the first pass of
  /// all.
  bool BeginsAtOnce = false;

private:
  enum class Stage {
    Outside,       ///< Another pipeline is running.
    BeforeProfile, ///< A profile fits only the IR that the host's passes make.
    Vetoing,
    Splitting, ///< The host's inliner runs for the sake of coroutines.
    Managing,
    Host, ///< The host's pipeline runs whole.
  };

  bool wantsToRun(StringRef Pass, const Any &IR);
  bool manage(Module &M, ModuleAnalysisManager &MAM, bool IsLate);
  bool finish(Module &M, ModuleAnalysisManager &MAM);

  PassBuilder &PB;
  Options Opts;
  Advisors Advice;
  Steering Steer;
  PlannedProfile Profile;
  std::optional<Pipelines> Passes;
  Stage Now = Stage::Outside;
  bool HostOnly = false, WaitsForProfile = false, RunsLate = false;
  bool Probing = false, Managed = false, Verifies = false,
       HasVectorPasses = false;
};

void Session::atStart(ModulePassManager &MPM, OptimizationLevel HostLevel) {
  if (HostLevel == OptimizationLevel::O0 || Passes)
    return;
  Passes.emplace(PB, HostLevel);
  HostOnly = Opts.UniformLevel ? *Opts.UniformLevel >= LoopOpt
                               : Opts.TimeBudget.In == Budget::Share &&
                                     Opts.TimeBudget.Amount >= 1;
  if (Advice.empty())
    return;
  MPM.addPass(StepPass<Module>([this](Module &M, ModuleAnalysisManager &MAM) {
    if (!WaitsForProfile && Profile.atStart(M, MAM)) {
      RunsLate = WaitsForProfile = true;
      Passes->setPresimplified(true);
      begin();
    }
    return false;
  }));
}

void Session::atEarlySimplification(ModulePassManager &MPM,
                                    OptimizationLevel HostLevel,
                                    ThinOrFullLTOPhase Phase) {
  // The host does not say which profile it will use, but its pipeline shows it.
  SaveAndRestore Guard(Probing, true);
  ModulePassManager Probe =
      PB.buildModuleSimplificationPipeline(HostLevel, Phase);
  RunsLate = holds(Probe, "PGOInstrumentation");
  WaitsForProfile = RunsLate || holds(MPM, "SampleProfile");
  // This sanitizer sees only the bounds that the optimiser has worked out.
  HostOnly |= holds(Probe, "BoundsCheckingPass");
  Passes->setPhase(Phase);
  Passes->setPresimplified(WaitsForProfile);
  if (BeginsAtOnce)
    begin();
  MPM.addPass(StepPass<Module>([this, HostLevel,
                                Phase](Module &M, ModuleAnalysisManager &MAM) {
    if (Profile.isWaiting()) {
      Profile.afterEarlyPasses(M, MAM, HostLevel, Phase);
      WaitsForProfile = false;
      begin();
      return true;
    }
    return !RunsLate && !hasCoroutine(M) && manage(M, MAM, /*IsLate=*/false);
  }));
}

void Session::atInlinerEnd(CGSCCPassManager &CGPM) {
  cantFail(PB.parsePassPipeline(
      CGPM, ("function(" + Twine(LoopNestPasses) + ")").str()));
}

void Session::atVectorizerStart(FunctionPassManager &FPM) {
  LoopLevelPass Step{{}, *Passes, FunctionPassManager()};
  cantFail(PB.parsePassPipeline(Step.Own, levelInfo(LoopOpt).Passes));
  FPM.addPass(std::move(Step));
}

void Session::atOptimizerEarly(ModulePassManager &MPM) {
  // A context-sensitive profile fits only the host's own inlining.
  if (holds(MPM, "PGOInstrumentation")) {
    HostOnly = true;
    if (BeginsAtOnce)
      begin();
  }
  MPM.addPass(StepPass<Module>([this](Module &M, ModuleAnalysisManager &MAM) {
    return manage(M, MAM, /*IsLate=*/true);
  }));
}

void Session::atVectorizerEnd(FunctionPassManager &FPM) {
  // Even when vetoed, the loop passes among these would analyse every function.
  if (HostOnly || std::exchange(HasVectorPasses, true))
    return;
  Passes->adoptVectorPasses(std::exchange(FPM, FunctionPassManager()));
  FPM.addPass(
      StepPass<Function>([this](Function &F, FunctionAnalysisManager &FAM) {
        if (Now == Stage::Host)
          Passes->runVectorPasses(F, FAM);
        return Now == Stage::Host;
      }));
}

void Session::atOptimizerLast(ModulePassManager &MPM) {
  MPM.addPass(StepPass<Module>([this](Module &M, ModuleAnalysisManager &MAM) {
    return finish(M, MAM);
  }));
}

bool Session::wantsToRun(StringRef Pass, const Any &IR) {
  if (Now == Stage::Managing)
    // It might warn of a loop that the host would have vectorised.
    return Pass != "WarnMissedTransformationsPass";
  if (Now == Stage::Splitting) {
    if (Pass != "DeadArgumentEliminationPass")
      return isCoroutine(IR);
    Now = Stage::Vetoing;
  }
  // This one only adds metadata, which no profile depends on.
  if (Now == Stage::BeforeProfile)
    return Pass != "CalledValuePropagationPass";
  if (Now != Stage::Vetoing)
    return true;
  if (Pass == "ModuleInlinerWrapperPass" && !Managed &&
      hasCoroutine(*any_cast<const Module *>(IR))) {
    Now = Stage::Splitting;
    return true;
  }
  return !isReplaced(Pass);
}

void Session::willRun(StringRef Pass) {
  Verifies |= Pass == "VerifierPass";
  if (Now == Stage::BeforeProfile && (Pass.starts_with("PGOInstrumentation") ||
                                      Pass == "SampleProfileLoaderPass"))
    Now = Stage::Vetoing;
}

bool Session::manage(Module &M, ModuleAnalysisManager &MAM, bool IsLate) {
  if (std::exchange(Managed, true))
    return false;
  Now = Stage::Managing;
  if (Manager(M, MAM, *Passes, Opts, Advice).run(HostOnly, Steer)) {
    for (Function &F : M)
      sealLevel(F);
    Now = Stage::Vetoing;
    return true;
  }

  Now = Stage::Host;
  if (HostOnly)
    return false;
  // Make up for the host's passes that were vetoed on the way here.
  Passes->run("function(lower-expect,simplifycfg,sroa,early-cse)", M, MAM);
  if (IsLate) {
    Passes->run("ipsccp,globalopt", M, MAM);
    Passes->runHostInliner(M, MAM);
    Passes->run("deadargelim,globalopt,globaldce", M, MAM);
    if (!Passes->precedesLTO())
      Passes->run("elim-avail-extern", M, MAM);
  }
  return true;
}

bool Session::finish(Module &M, ModuleAnalysisManager &MAM) {
  bool Changed = Now == Stage::Host && Opts.UniformLevel > LoopOpt;
  if (Changed)
    Passes->run(
        ("function(" + levelInfo(*Opts.UniformLevel).Passes + ")").str(), M,
        MAM);
  Steer.end(M);
  // The tiered back end cannot see that the host was asked to verify.
  if (Verifies)
    VerifierPass().run(M, MAM);
  return Changed;
}

BudgetedPipeline::BudgetedPipeline(PassBuilder &PB)
    : PB(PB), Current(std::make_shared<std::shared_ptr<Session>>()) {
  auto Building = [Current = Current]() -> Session * {
    return *Current && (*Current)->isBuilding() ? Current->get() : nullptr;
  };
  PB.registerPipelineStartEPCallback(
      [Current = Current](ModulePassManager &MPM, OptimizationLevel Level) {
        if (*Current)
          (*Current)->atStart(MPM, Level);
      });
  PB.registerPipelineEarlySimplificationEPCallback(
      [=](ModulePassManager &MPM, OptimizationLevel Level,
          ThinOrFullLTOPhase Phase) {
        if (Session *S = Building())
          S->atEarlySimplification(MPM, Level, Phase);
      });
  PB.registerCGSCCOptimizerLateEPCallback(
      [=](CGSCCPassManager &CGPM, OptimizationLevel) {
        if (Session *S = Building())
          S->atInlinerEnd(CGPM);
      });
  PB.registerVectorizerStartEPCallback(
      [=](FunctionPassManager &FPM, OptimizationLevel) {
        if (Session *S = Building())
          S->atVectorizerStart(FPM);
      });
  PB.registerOptimizerEarlyEPCallback(
      [=](ModulePassManager &MPM, OptimizationLevel, ThinOrFullLTOPhase) {
        if (Session *S = Building())
          S->atOptimizerEarly(MPM);
      });
  PB.registerVectorizerEndEPCallback(
      [=](FunctionPassManager &FPM, OptimizationLevel) {
        if (Session *S = Building())
          S->atVectorizerEnd(FPM);
      });
  PB.registerOptimizerLastEPCallback(
      [=](ModulePassManager &MPM, OptimizationLevel, ThinOrFullLTOPhase) {
        if (Session *S = Building())
          S->atOptimizerLast(MPM);
      });
}

static std::shared_ptr<Session>
startSession(PassBuilder &PB, const Options &Opts, Advisors Advice) {
  auto S = std::make_shared<Session>(PB, Opts, std::move(Advice));
  PassInstrumentationCallbacks &Callbacks =
      *PB.getPassInstrumentationCallbacks();
  Callbacks.registerShouldRunOptionalPassCallback(
      [S](StringRef Pass, Any IR) { return S->shouldRun(Pass, IR); });
  Callbacks.registerBeforeNonSkippedPassCallback(
      [S](StringRef Pass, Any) { S->willRun(Pass); });
  return S;
}

void BudgetedPipeline::takeOverHost(const Options &Opts,
                                    Advisors Advice) const {
  *Current = startSession(PB, Opts, std::move(Advice));
  (*Current)->BeginsAtOnce = true;
  holdLevelsAtLinkTime(PB);
}

void BudgetedPipeline::addTo(ModulePassManager &MPM, const Options &Opts,
                             Advisors Advice) const {
  std::shared_ptr<Session> S = startSession(PB, Opts, std::move(Advice));
  // Level 4 builds a pipeline while the session runs, so it is current then
  // too.
  MPM.addPass(StepPass<Module>(
      [S, Current = Current](Module &, ModuleAnalysisManager &) {
        *Current = S;
        S->begin();
        return false;
      }));
  SaveAndRestore Guard(*Current, S);
  MPM.addPass(PB.buildPerModuleDefaultPipeline(OptimizationLevel::O2));
  MPM.addPass(StepPass<Module>(
      [S, Current = Current](Module &, ModuleAnalysisManager &) {
        Current->reset();
        S->end();
        return false;
      }));
}
