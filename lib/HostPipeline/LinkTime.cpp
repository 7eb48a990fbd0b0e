#include "LinkTime.h"
#include "Takeover.h"
#include "rbc/CodeGen/OptNone.h"
#include "rbc/CompileTimeManager/FoldReferences.h"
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
static bool meetRequirements(Module &M, const Pipelines &Host) {
  markFunctionsOfLink(M);
  for (auto &[F, Needs] : findLinkTimeRequirements(M))
    forgetLevel(*F);
  StringSet<> Witnessed;
  return Host.hostLevel() != OptimizationLevel::O0 &&
         foldReferences(M, Host, Witnessed);
}

void rbc::holdLevelsAtLinkTime(PassBuilder &PB) {
  auto Hold = [&PB](ModulePassManager &MPM, OptimizationLevel HostLevel) {
    MPM.addPass(
        StepPass<Module>([&PB, HostLevel](Module &M, ModuleAnalysisManager &) {
          return meetRequirements(M, Pipelines(PB, HostLevel));
        }));
    PB.getPassInstrumentationCallbacks()->registerShouldRunOptionalPassCallback(
        shouldRun);
  };
  PB.registerPipelineEarlySimplificationEPCallback(
      [=](ModulePassManager &MPM, OptimizationLevel HostLevel,
          ThinOrFullLTOPhase Phase) {
        if (Phase == ThinOrFullLTOPhase::ThinLTOPostLink)
          Hold(MPM, HostLevel);
      });
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(Hold);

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
