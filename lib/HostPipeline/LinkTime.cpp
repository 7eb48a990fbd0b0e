#include "LinkTime.h"
#include "Takeover.h"
#include "rbc/CodeGen/OptNone.h"
#include "rbc/Legality/Requirements.h"
#include "rbc/Options/Levels.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace rbc;

/// Below level 3 a function has had all its passes, and it gains too little
/// from inlining across modules.
static bool gainsFromLinking(const Function &F) {
  return recordedLevel(F).value_or(LoopOpt) >= JumpOpt;
}

static bool shouldRun(StringRef, Any IR) {
  if (const auto *F = any_cast<const Function *>(&IR))
    return gainsFromLinking(**F);
  if (const auto *L = any_cast<const Loop *>(&IR))
    return gainsFromLinking(*(*L)->getHeader()->getParent());
  const auto *SCC = any_cast<const LazyCallGraph::SCC *>(&IR);
  return !SCC || any_of(**SCC, [](const LazyCallGraph::Node &N) {
    return gainsFromLinking(N.getFunction());
  });
}

/// Values from other modules may now fold, and remove references and calls that
/// the compile took to be sure.
static bool releaseUnprovenCode(Module &M, ModuleAnalysisManager &) {
  RequirementMap Unproven = findLinkTimeRequirements(M);
  for (Function *F : make_first_range(Unproven))
    forgetLevel(*F);
  return false;
}

void rbc::holdLevelsAtLinkTime(PassBuilder &PB) {
  auto Hold = [&PB](ModulePassManager &MPM) {
    MPM.addPass(StepPass<Module>(releaseUnprovenCode));
    PB.getPassInstrumentationCallbacks()->registerShouldRunOptionalPassCallback(
        shouldRun);
  };
  PB.registerPipelineEarlySimplificationEPCallback(
      [=](ModulePassManager &MPM, OptimizationLevel, ThinOrFullLTOPhase Phase) {
        if (Phase == ThinOrFullLTOPhase::ThinLTOPostLink)
          Hold(MPM);
      });
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(
      [=](ModulePassManager &MPM, OptimizationLevel) { Hold(MPM); });

  // A linker lets no plugin generate code.
  auto Mark = [](ModulePassManager &MPM) {
    MPM.addPass(StepPass<Module>([](Module &M, ModuleAnalysisManager &) {
      return markLowTiersOptNone(M);
    }));
  };
  PB.registerOptimizerLastEPCallback(
      [=](ModulePassManager &MPM, OptimizationLevel, ThinOrFullLTOPhase Phase) {
        if (Phase == ThinOrFullLTOPhase::ThinLTOPostLink)
          Mark(MPM);
      });
  PB.registerFullLinkTimeOptimizationLastEPCallback(
      [=](ModulePassManager &MPM, OptimizationLevel) { Mark(MPM); });
}
