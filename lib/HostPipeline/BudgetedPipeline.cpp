#include "rbc/HostPipeline/BudgetedPipeline.h"
#include "LinkTime.h"
#include "Takeover.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace rbc;

BudgetedPipeline::BudgetedPipeline(PassBuilder &PB)
    : PB(PB), Current(std::make_shared<std::shared_ptr<Takeover>>()) {
  auto Building = [Current = Current]() -> Takeover * {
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
        if (Takeover *S = Building())
          S->atEarlySimplification(MPM, Level, Phase);
      });
  PB.registerCGSCCOptimizerLateEPCallback(
      [=](CGSCCPassManager &CGPM, OptimizationLevel) {
        if (Takeover *S = Building())
          S->atInlinerEnd(CGPM);
      });
  PB.registerVectorizerStartEPCallback(
      [=](FunctionPassManager &FPM, OptimizationLevel) {
        if (Takeover *S = Building())
          S->atVectorizerStart(FPM);
      });
  PB.registerOptimizerEarlyEPCallback(
      [=](ModulePassManager &MPM, OptimizationLevel, ThinOrFullLTOPhase) {
        if (Takeover *S = Building())
          S->atOptimizerEarly(MPM);
      });
  PB.registerVectorizerEndEPCallback(
      [=](FunctionPassManager &FPM, OptimizationLevel) {
        if (Takeover *S = Building())
          S->atVectorizerEnd(FPM);
      });
  PB.registerOptimizerLastEPCallback(
      [=](ModulePassManager &MPM, OptimizationLevel, ThinOrFullLTOPhase) {
        if (Takeover *S = Building())
          S->atOptimizerLast(MPM);
      });
}

static std::shared_ptr<Takeover>
startTakeover(PassBuilder &PB, const Options &Opts, SteeringConfig Config) {
  auto S = std::make_shared<Takeover>(PB, Opts, std::move(Config));
  PassInstrumentationCallbacks &Callbacks =
      *PB.getPassInstrumentationCallbacks();
  Callbacks.registerShouldRunOptionalPassCallback(
      [S](StringRef Pass, Any IR) { return S->shouldRun(Pass, IR); });
  Callbacks.registerBeforeNonSkippedPassCallback(
      [S](StringRef Pass, Any) { S->willRun(Pass); });
  return S;
}

void BudgetedPipeline::takeOverHost(const Options &Opts,
                                    SteeringConfig Config) const {
  *Current = startTakeover(PB, Opts, std::move(Config));
  (*Current)->begin();
  holdLevelsAtLinkTime(PB);
}

void BudgetedPipeline::addTo(ModulePassManager &MPM, const Options &Opts,
                             SteeringConfig Config) const {
  std::shared_ptr<Takeover> S = startTakeover(PB, Opts, std::move(Config));
  // Level 4 builds a pipeline while the takeover runs, so it is current then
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
