// The names of the passes and analyses in lib/ScevLite.

#include "Registry.h"
#include "rbc/ScevLite/Printers.h"
#include "rbc/ScevLite/ScevLite.h"
#include "rbc/ScevLite/Transforms.h"

using namespace llvm;
using namespace rbc;

template <typename PassT>
static void registerFunctionPass(PassBuilder &PB, StringLiteral Name) {
  registerPass<FunctionPassManager>(
      PB, Name, [](FunctionPassManager &PM) { PM.addPass(PassT()); });
}

/// Also true if the pass is the one that -rbc-only adds to a stock build.
template <typename PassT>
static bool registerTransform(PassBuilder &PB, StringLiteral Name,
                              const Options &Opts) {
  registerFunctionPass<PassT>(PB, Name);
  return Opts.Only == Name;
}

template <typename PassT>
static void addPass(FunctionPassManager &PM, OptimizationLevel) {
  PM.addPass(PassT());
}

/// Runs before LICM, and before IndVarSimplify's widening drops no-wrap flags.
template <typename PassT>
static void addAfterInlining(CGSCCPassManager &PM, OptimizationLevel) {
  PM.addPass(createCGSCCToFunctionPassAdaptor(PassT()));
}

void rbc::registerScevLitePasses(PassBuilder &PB, const Options &Opts) {
  PB.registerAnalysisRegistrationCallback([](FunctionAnalysisManager &FAM) {
    FAM.registerPass([] { return ScevLiteAnalysis(); });
  });
  registerFunctionPass<ScevLitePrinterPass>(PB, "print<scev-lite>");
  registerFunctionPass<DependencePrinterPass>(PB, "print<scev-lite-deps>");
  registerFunctionPass<PrologPrinterPass>(PB, "print<scev-lite-prolog>");

  if (registerTransform<ExitValuesPass>(PB, "scev-lite-exit-values", Opts))
    PB.registerScalarOptimizerLateEPCallback(addPass<ExitValuesPass>);
  if (registerTransform<FoldComparisonsPass>(PB, "scev-lite-fold", Opts))
    PB.registerCGSCCOptimizerLateEPCallback(
        addAfterInlining<FoldComparisonsPass>);
  if (registerTransform<MarkParallelPass>(PB, "scev-lite-parallel", Opts))
    PB.registerVectorizerStartEPCallback(addPass<MarkParallelPass>);
  if (registerTransform<InterchangePass>(PB, "scev-lite-interchange", Opts))
    PB.registerCGSCCOptimizerLateEPCallback(addAfterInlining<InterchangePass>);
}
