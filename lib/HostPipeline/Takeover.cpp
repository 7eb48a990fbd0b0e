// A plugin cannot replace the host's pipeline, but it can add passes to it and
// veto the optional ones. rbc lets the host attach the profile and run what is
// not optimisation, vetoes the rest (HostPasses.cpp), and runs its manager in
// between:
//
//   lowering -- [early] -- pre-inliner, IR profile -- inliner -- [late] --
//   vectorisers -- sanitizers
//
// The manager runs early, unless an IR profile has yet to be attached, or a
// shared library's exports depend on the host's inliner.

#include "Takeover.h"
#include "rbc/CodeGen/TieredBackEnd.h"
#include "rbc/CompileTimeManager/Manager.h"
#include "rbc/HostPipeline/HostPasses.h"
#include "rbc/Legality/Requirements.h"
#include "rbc/StaticProfile/ProfileFile.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Transforms/IPO/CalledValuePropagation.h"
#include "llvm/Transforms/IPO/SampleProfile.h"
#include "llvm/Transforms/Instrumentation/BoundsChecking.h"
#include "llvm/Transforms/Instrumentation/PGOInstrumentation.h"
#include "llvm/Transforms/Scalar/WarnMissedTransforms.h"

using namespace llvm;
using namespace rbc;

static bool usesCounters(StringRef PassClass) {
  return PassClass == PGOInstrumentationGen::name() ||
         PassClass == PGOInstrumentationUse::name();
}

namespace {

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

Takeover::Takeover(PassBuilder &PB, Options Opts, SteeringConfig Config)
    : PB(PB), Opts(std::move(Opts)),
      Steer(*PB.getPassInstrumentationCallbacks(), std::move(Config)),
      Profile(PB, Steer) {}

void Takeover::atStart(ModulePassManager &MPM, OptimizationLevel HostLevel) {
  if (HostLevel == OptimizationLevel::O0 || Passes)
    return;
  Passes.emplace(PB, HostLevel);
  if (Opts.PrefersHostPipeline &&
      (Opts.UniformLevel ? *Opts.UniformLevel >= LoopOpt
                         : Opts.TimeBudget.isFullShare()))
    When = Timing::Never;
  MPM.addPass(StepPass<Module>([this](Module &M, ModuleAnalysisManager &MAM) {
    // Only the host's inliner splits coroutines, and takes their frames off the
    // heap.
    if (any_of(M, std::mem_fn(&Function::isPresplitCoroutine)))
      When = Timing::Never;
    if (auto Counts =
            When == Timing::Never ? nullptr : openProfileOnCommandLine())
      markLinkedFunctions(M, *Counts);
    if (Steer.isEnabled() && !Passes->isPresimplified() &&
        Profile.atStart(M, MAM)) {
      When = std::max(When, Timing::AfterCounts);
      Passes->setPresimplified(Simplification::SSA);
    }
    if (When < Timing::AfterInliner && exportsDependOnInlining(M)) {
      When = Timing::AfterInliner;
      Passes->setPresimplified(Simplification::Host);
    }
    return false;
  }));
}

void Takeover::atEarlySimplification(ModulePassManager &MPM,
                                     OptimizationLevel HostLevel,
                                     ThinOrFullLTOPhase Phase) {
  // The host does not say which profile it will use, but its pipeline shows it.
  SaveAndRestore Guard(Probing, true);
  ModulePassManager Probe =
      PB.buildModuleSimplificationPipeline(HostLevel, Phase);
  StringSet<> Classes = passClassesIn(Probe);
  Timing Needed = any_of(Classes.keys(), usesCounters) ? Timing::AfterCounts
                  : Classes.contains(SampleProfileLoaderPass::name())
                      ? Timing::AfterSamples
                      : Timing::AtOnce;
  Passes->setPhase(Phase);
  if (Needed != Timing::AtOnce)
    Passes->setPresimplified(Simplification::SSA);
  // This sanitizer sees only the bounds that the optimiser has worked out.
  When = Classes.contains(BoundsCheckingPass::name()) ? Timing::Never
                                                      : std::max(When, Needed);
  MPM.addPass(StepPass<Module>(
      [this, HostLevel, Phase](Module &M, ModuleAnalysisManager &MAM) {
        if (Profile.isWaiting()) {
          Profile.afterEarlyPasses(M, MAM, HostLevel, Phase);
          Now = Stage::Waiting;
          return true;
        }
        bool IsDue = When == Timing::Never ? !Passes->isPresimplified()
                                           : When < Timing::AfterCounts;
        return IsDue && manage(M, MAM, /*IsLate=*/false);
      }));
}

void Takeover::atInlinerEnd(CGSCCPassManager &CGPM) {
  cantFail(PB.parsePassPipeline(
      CGPM, ("function(" + Twine(LoopNestPasses) + ")").str()));
}

void Takeover::atVectorizerStart(FunctionPassManager &FPM) {
  LoopLevelPass Step{{}, *Passes, FunctionPassManager()};
  cantFail(PB.parsePassPipeline(Step.Own, levelInfo(LoopOpt).Passes));
  FPM.addPass(std::move(Step));
}

void Takeover::atOptimizerEarly(ModulePassManager &MPM) {
  // A context-sensitive profile fits only the host's own inlining.
  if (any_of(passClassesIn(MPM).keys(), usesCounters))
    When = Timing::Never;
  MPM.addPass(StepPass<Module>([this](Module &M, ModuleAnalysisManager &MAM) {
    return manage(M, MAM, /*IsLate=*/true);
  }));
}

void Takeover::atVectorizerEnd(FunctionPassManager &FPM) {
  // Even when vetoed, the loop passes among these would analyse every function.
  if (When == Timing::Never || Passes->hasVectorPasses())
    return;
  Passes->adoptVectorPasses(std::exchange(FPM, FunctionPassManager()));
  FPM.addPass(
      StepPass<Function>([this](Function &F, FunctionAnalysisManager &FAM) {
        if (Now == Stage::Host)
          Passes->runVectorPasses(F, FAM);
        return Now == Stage::Host;
      }));
}

void Takeover::atOptimizerLast(ModulePassManager &MPM) {
  MPM.addPass(StepPass<Module>([this](Module &M, ModuleAnalysisManager &MAM) {
    return finish(M, MAM);
  }));
}

bool Takeover::wantsToRun(StringRef Pass) const {
  if (!Passes || When == Timing::Never)
    return true;
  switch (Now) {
  case Stage::Outside:
  case Stage::Host:
    return true;
  case Stage::Managing:
    // It might warn of a loop that the host would have vectorised.
    return Pass != WarnMissedTransformationsPass::name() &&
           !Passes->omits(Pass);
  case Stage::Early:
    // This one only adds metadata, which no profile depends on.
    if (When != Timing::AtOnce)
      return When == Timing::AfterInliner ||
             Pass != CalledValuePropagationPass::name();
    break;
  case Stage::Waiting:
    if (When == Timing::AfterInliner)
      return true;
    break;
  case Stage::Managed:
    break;
  }
  return roleOf(Pass) != HostPassRole::Replaced;
}

void Takeover::willRun(StringRef Pass) {
  Verifies |= Pass == VerifierPass::name();
  if (Now == Stage::Early &&
      (usesCounters(Pass) || Pass == SampleProfileLoaderPass::name()))
    Now = Stage::Waiting;
}

bool Takeover::manage(Module &M, ModuleAnalysisManager &MAM, bool IsLate) {
  if (Now == Stage::Managed || Now == Stage::Host)
    return false;
  Now = Stage::Managing;
  std::optional<Level> UsesHost =
      manageModule(M, MAM, *Passes, Opts, Steer, When == Timing::Never);
  if (!UsesHost) {
    if (Opts.CodeGenerator == BackEnd::Host)
      askForHostBackEnd(M);
    Now = Stage::Managed;
    return true;
  }

  Now = Stage::Host;
  HostsLevel = *UsesHost;
  if (When >= Timing::AfterInliner)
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

bool Takeover::finish(Module &M, ModuleAnalysisManager &MAM) {
  bool Changed = Now == Stage::Host && HostsLevel > LoopOpt;
  if (Changed) {
    Passes->run(("function(" + levelInfo(HostsLevel).Passes + ")").str(), M,
                MAM);
    // Those passes may have given the copies of a tail call one return.
    for_each(M, exposeTailCalls);
  }
  Steer.end(M);
  // The tiered back end cannot see that the host was asked to verify.
  if (Verifies)
    VerifierPass().run(M, MAM);
  return Changed;
}
