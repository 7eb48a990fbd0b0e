#include "rbc/CompileTimeManager/Pipelines.h"
#include "rbc/Options/Levels.h"
#include "rbc/Options/MachineTarget.h"
#include "rbc/Steering/Steering.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace rbc;

/// What the host runs on a function after the end of vectorisation.
static constexpr StringLiteral HostClosingPasses =
    "loop-sink,instsimplify,div-rem-pairs,tailcallelim,"
    "simplifycfg<switch-range-to-icmp;switch-to-arithmetic;"
    "speculate-unpredictables;hoist-loads-stores-with-cond-faulting>";

PreservedAnalyses Pipelines::run(StringRef Passes, Function &F,
                                 FunctionAnalysisManager &FAM) {
  if (Passes.empty())
    return PreservedAnalyses::all();
  auto [It, IsNew] = Parsed.try_emplace(Passes);
  // Bare, a pipeline could not start with a loop pass.
  if (IsNew)
    cantFail(
        PB.parsePassPipeline(It->second, ("function(" + Passes + ")").str()));
  return It->second.run(F, FAM);
}

void Pipelines::run(StringRef Passes, Module &M, ModuleAnalysisManager &MAM) {
  // Functions have changed behind the back of the module's analyses.
  PreservedAnalyses Kept =
      PreservedAnalyses::allInSet<AllAnalysesOn<Function>>();
  Kept.preserve<FunctionAnalysisManagerModuleProxy>();
  MAM.invalidate(M, Kept);
  ModulePassManager MPM;
  cantFail(PB.parsePassPipeline(MPM, Passes));
  MPM.run(M, MAM);
}

void Pipelines::promoteLocals(Function &F, FunctionAnalysisManager &FAM) {
  if (isPresimplified() || F.hasOptNone())
    return;
  SmallVector<AllocaInst *, 16> Locals;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && isAllocaPromotable(Local))
      Locals.push_back(Local);
  if (!Locals.empty())
    PromoteMemToReg(Locals, FAM.getResult<DominatorTreeAnalysis>(F),
                    &FAM.getResult<AssumptionAnalysis>(F));
}

void Pipelines::simplify(Simplification Depth, Function &F,
                         FunctionAnalysisManager &FAM) {
  if (Depth != Simplification::Host) {
    run(Depth == Simplification::SSA ? CleanupPasses : CombiningPasses, F, FAM);
    return;
  }
  if (!HostSimplification)
    HostSimplification =
        PB.buildFunctionSimplificationPipeline(HostLevel, Phase);
  // The host has run this on every function before its inliner.
  run("instcombine<no-verify-fixpoint>", F, FAM);
  HostSimplification->run(F, FAM);
}

void Pipelines::runVectorPasses(Function &F, FunctionAnalysisManager &FAM) {
  if (VectorPasses)
    VectorPasses->run(F, FAM);
}

/// Clang and other plugins add passes to the host's function pipelines that are
/// not optional, such as -fsanitize=kcfi. They run at -O0 too.
void Pipelines::runScalarExtensions(Function &F, FunctionAnalysisManager &FAM) {
  if (!ScalarExtensions) {
    SaveAndRestore Guard(Collecting, true);
    FunctionPassManager &FPM = ScalarExtensions.emplace();
    LoopPassManager LoopPasses;
    PB.invokePeepholeEPCallbacks(FPM, HostLevel);
    PB.invokeLateLoopOptimizationsEPCallbacks(LoopPasses, HostLevel);
    PB.invokeLoopOptimizerEndEPCallbacks(LoopPasses, HostLevel);
    if (!LoopPasses.isEmpty())
      FPM.addPass(createFunctionToLoopPassAdaptor(std::move(LoopPasses)));
    PB.invokeScalarOptimizerLateEPCallbacks(FPM, HostLevel);
  }
  ScalarExtensions->run(F, FAM);
}

void Pipelines::runVectorExtensions(Function &F, FunctionAnalysisManager &FAM) {
  if (!VectorExtensions) {
    SaveAndRestore Guard(Collecting, true);
    PB.invokeVectorizerStartEPCallbacks(VectorExtensions.emplace(), HostLevel);
    PB.invokeVectorizerEndEPCallbacks(*VectorExtensions, HostLevel);
  }
  VectorExtensions->run(F, FAM);
}

void rbc::hideProfileSummary(Module &M, ModuleAnalysisManager &MAM) {
  if (MAM.getCachedResult<ProfileSummaryAnalysis>(M))
    MAM.clearAnalysis<ProfileSummaryAnalysis>(M);
}

static FunctionAnalysisManager &analysesOf(Function &F,
                                           ModuleAnalysisManager &MAM) {
  return MAM.getResult<FunctionAnalysisManagerModuleProxy>(*F.getParent())
      .getManager();
}

void Pipelines::vectorise(Function &F, ModuleAnalysisManager &MAM,
                          ArrayRef<StringRef> Without) {
  SaveAndRestore Guard(Omitted, Without);
  // With it, cold loops are neither vectorised nor unrolled.
  MAM.getResult<ProfileSummaryAnalysis>(*F.getParent());
  runVectorPasses(F, analysesOf(F, MAM));
  hideProfileSummary(*F.getParent(), MAM);
}

void Pipelines::runLightLoopPasses(FunctionTraits Traits, Function &F,
                                   ModuleAnalysisManager &MAM) {
  FunctionAnalysisManager &FAM = analysesOf(F, MAM);
  if (Traits.Depth < Simplification::Host) {
    run(LightLoopPasses, F, FAM);
    runScalarExtensions(F, FAM);
  }
  // The host's own passes follow its flags, such as -fno-vectorize.
  SmallVector<StringRef> Costly = {
      "ControlHeightReductionPass", "Float2IntPass",  "InferAlignmentPass",
      "LoopLoadEliminationPass",    "LoopUnrollPass", "SROAPass"};
  if (!Traits.HasFloatingPointKernel)
    Costly.append({"SLPVectorizerPass", "VectorCombinePass"});
  vectorise(F, MAM, Costly);
  run("tailcallelim", F, FAM);
}

void Pipelines::runLevel(Level L, FunctionTraits Traits, Function &F,
                         ModuleAnalysisManager &MAM) {
  FunctionAnalysisManager &FAM = analysesOf(F, MAM);
  if (L >= LoopOpt) {
    bool Changed = !run(LoopNestPasses, F, FAM).areAllPreserved();
    // A ThinLTO link will run the host's passes.
    if (!VectorPasses)
      return runLevel(JumpOpt, Traits, F, MAM);
    if (Changed || Traits.Depth < Simplification::Host)
      simplify(Simplification::Host, F, FAM);
    vectorise(F, MAM, {});
    run(HostClosingPasses, F, FAM);
    // Level 4's own passes are inside the host's.
    if (L == LoopOpt)
      return;
  }
  std::optional<std::string> Order = Steering::order(F, FAM, L);
  if (L == JumpOpt && Traits.IsVectorisable && VectorPasses && !Order)
    return runLightLoopPasses(Traits, F, MAM);
  // InstCombine sinks a loop's loads into its header, where an in-order machine
  // waits for them. After rotation they overlap the end of the body.
  if (L == GlobalOpt && !Order && F.hasFnAttribute(MachineAttribute))
    run("loop(loop-rotate)", F, FAM);
  run(Order.value_or(levelInfo(L).Passes.str()), F, FAM);
  if (L < LoopOpt) {
    runScalarExtensions(F, FAM);
    runVectorExtensions(F, FAM);
  }
}

void Pipelines::runHostInliner(Module &M, ModuleAnalysisManager &MAM) {
  ModulePassManager MPM;
  MPM.addPass(PB.buildInlinerPipeline(HostLevel, Phase));
  MPM.run(M, MAM);
}
