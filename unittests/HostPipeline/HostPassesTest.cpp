#include "rbc/HostPipeline/HostPasses.h"
#include "ParseIR.h"
#include "llvm/Passes/PassBuilder.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace rbc;

/// The passes that run although rbc has vetoed those that it replaces, and that
/// have no role.
static std::string unclassified(OptimizationLevel Level,
                                ThinOrFullLTOPhase Phase) {
  LLVMContext Context;
  std::unique_ptr<Module> M = parseIR(Context, R"(
    define void @f(ptr %p) {
      br label %loop
    loop:
      %more = load volatile i1, ptr %p
      br i1 %more, label %loop, label %exit
    exit:
      ret void
    })");
  std::string Missing;
  PassInstrumentationCallbacks Callbacks;
  Callbacks.registerShouldRunOptionalPassCallback([](StringRef Pass, Any) {
    return roleOf(Pass) != HostPassRole::Replaced;
  });
  Callbacks.registerBeforeNonSkippedPassCallback([&](StringRef Pass, Any) {
    if (!roleOf(Pass) && !isSpecialPass(Pass, {"PassManager", "PassAdaptor"}))
      Missing += Pass.str() + " ";
  });

  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PipelineTuningOptions Tuning;
  Tuning.SLPVectorization = true;
  PassBuilder PB(nullptr, Tuning, std::nullopt, &Callbacks);
  PB.registerModuleAnalyses(MAM);
  PB.registerCGSCCAnalyses(CGAM);
  PB.registerFunctionAnalyses(FAM);
  PB.registerLoopAnalyses(LAM);
  PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);
  (Phase == ThinOrFullLTOPhase::ThinLTOPreLink
       ? PB.buildThinLTOPreLinkDefaultPipeline(Level)
       : PB.buildPerModuleDefaultPipeline(Level, Phase))
      .run(*M, MAM);
  return Missing;
}

TEST(HostPasses, EachHasARole) {
  for (OptimizationLevel Level :
       {OptimizationLevel::O1, OptimizationLevel::O2, OptimizationLevel::O3,
        OptimizationLevel::Os, OptimizationLevel::Oz})
    for (ThinOrFullLTOPhase Phase :
         {ThinOrFullLTOPhase::None, ThinOrFullLTOPhase::ThinLTOPreLink,
          ThinOrFullLTOPhase::FullLTOPreLink})
      EXPECT_EQ(unclassified(Level, Phase), "");
}
