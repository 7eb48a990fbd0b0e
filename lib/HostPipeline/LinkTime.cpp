#include "LinkTime.h"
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
    // Coroutines are split inside the inliner's optional wrapper.
    return gainsFromLinking(N.getFunction()) ||
           N.getFunction().isPresplitCoroutine();
  });
}

void rbc::holdLevelsAtLinkTime(PassBuilder &PB) {
  auto Hold = [&PB] {
    PB.getPassInstrumentationCallbacks()->registerShouldRunOptionalPassCallback(
        shouldRun);
  };
  PB.registerPipelineEarlySimplificationEPCallback(
      [=](ModulePassManager &, OptimizationLevel, ThinOrFullLTOPhase Phase) {
        if (Phase == ThinOrFullLTOPhase::ThinLTOPostLink)
          Hold();
      });
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(
      [=](ModulePassManager &, OptimizationLevel) { Hold(); });
}
