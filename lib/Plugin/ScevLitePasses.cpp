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

/// Returns a callback for the extension point at which -rbc-only adds the pass.
template <typename PassT, typename ManagerT>
static auto registerTransform(PassBuilder &PB, const ActiveOptions &Opts) {
  registerFunctionPass<PassT>(PB, PassT::Name);
  return [Opts](ManagerT &PM, OptimizationLevel Level) {
    if (Opts->Only != PassT::Name || Level == OptimizationLevel::O0)
      return;
    if constexpr (std::is_same_v<ManagerT, CGSCCPassManager>)
      PM.addPass(createCGSCCToFunctionPassAdaptor(PassT()));
    else
      PM.addPass(PassT());
  };
}

void rbc::registerScevLitePasses(PassBuilder &PB, const ActiveOptions &Opts) {
  PB.registerAnalysisRegistrationCallback([](FunctionAnalysisManager &FAM) {
    FAM.registerPass([] { return ScevLiteAnalysis(); });
  });
  registerFunctionPass<ScevLitePrinterPass>(PB, "print<scev-lite>");
  registerFunctionPass<DependencePrinterPass>(PB, "print<scev-lite-deps>");
  registerFunctionPass<DependenceJSONPass>(PB, "print<scev-lite-deps-json>");
  registerFunctionPass<PrologPrinterPass>(PB, "print<scev-lite-prolog>");

  PB.registerScalarOptimizerLateEPCallback(
      registerTransform<ExitValuesPass, FunctionPassManager>(PB, Opts));
  PB.registerVectorizerStartEPCallback(
      registerTransform<MarkParallelPass, FunctionPassManager>(PB, Opts));
  // These run before LICM, and before IndVarSimplify's widening drops no-wrap
  // flags.
  PB.registerCGSCCOptimizerLateEPCallback(
      registerTransform<FoldComparisonsPass, CGSCCPassManager>(PB, Opts));
  PB.registerCGSCCOptimizerLateEPCallback(
      registerTransform<InterchangePass, CGSCCPassManager>(PB, Opts));
}
