#include "PlannedProfile.h"
#include "rbc/StaticProfile/ModuleProfile.h"
#include "rbc/StaticProfile/PortableCounts.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/IPO/GlobalOpt.h"
#include "llvm/Transforms/IPO/Inliner.h"
#include "llvm/Transforms/IPO/SCCP.h"
#include "llvm/Transforms/Instrumentation/PGOInstrumentation.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace rbc;

PlannedProfile::PlannedProfile(PassBuilder &PB, Steering &Steer)
    : PB(PB), Steer(Steer) {
  if (!Steer.isEnabled())
    return;
  PB.getPassInstrumentationCallbacks()->registerAfterPassCallback(
      [this](StringRef Pass, const Any &IR, const PreservedAnalyses &) {
        if (Pass == PGOInstrumentationUse::name())
          record(*any_cast<const Module *>(IR), CountKind::IR);
      });
}

void PlannedProfile::record(const Module &M, CountKind Kind) {
  // A context-sensitive profile comes second, and fits no other compile.
  if (!std::exchange(HasRecorded, true))
    Steer.recordCounts(M, Kind);
}

void PlannedProfile::attachCounts(const ModuleCounts &Counts, Module &M,
                                  ModuleAnalysisManager &MAM) {
  applyCounts(Counts, M);
  MAM.invalidate(M, PreservedAnalyses::none());
  // This one outlives every invalidation.
  if (auto *Summary = MAM.getCachedResult<ProfileSummaryAnalysis>(M))
    Summary->refresh();
  record(M, Counts.Kind);
}

bool PlannedProfile::atStart(Module &M, ModuleAnalysisManager &MAM) {
  if (M.getProfileSummary(/*IsCS=*/false)) {
    bool IsFrontEnd = ModuleProfile(M).kind() == ProfileKind::FrontEnd;
    record(M, IsFrontEnd ? CountKind::FrontEnd : CountKind::Exact);
    return false;
  }
  if (const ModuleCounts *Counts = Steer.plannedCounts(M)) {
    if (Counts->Kind == CountKind::IR)
      DeferredCounts = Counts;
    else
      attachCounts(*Counts, M, MAM);
  }
  return DeferredCounts;
}

/// PassBuilder offers these only together with a profile's file, so they are
/// spelt out, after its buildModuleSimplificationPipeline. Should LLVM's come
/// to differ, functions lose their shape, and with it their counts.
static ModulePassManager passesBeforeProfile(PassBuilder &PB,
                                             OptimizationLevel Level,
                                             ThinOrFullLTOPhase Phase) {
  constexpr int Threshold = 75, HintThreshold = 325;
  auto Add = [&](FunctionPassManager &FPM, StringRef Passes) {
    cantFail(PB.parsePassPipeline(FPM, Passes));
  };

  ModulePassManager MPM;
  MPM.addPass(IPSCCPPass(IPSCCPOptions(!Level.isOptimizingForSize() &&
                                       Phase == ThinOrFullLTOPhase::None)));
  MPM.addPass(GlobalOptPass());
  FunctionPassManager Cleanup;
  Add(Cleanup, "mem2reg,instcombine<no-verify-fixpoint>");
  PB.invokePeepholeEPCallbacks(Cleanup, Level);
  Add(Cleanup, "simplifycfg<switch-range-to-icmp>");
  MPM.addPass(createModuleToFunctionPassAdaptor(std::move(Cleanup)));

  InlineParams Limits;
  Limits.DefaultThreshold = Threshold;
  Limits.HintThreshold =
      Level.isOptimizingForSize() ? Threshold : HintThreshold;
  ModuleInlinerWrapperPass Inliner(Limits, /*MandatoryFirst=*/true,
                                   {Phase, InlinePass::EarlyInliner});
  FunctionPassManager Simplify;
  Add(Simplify, "sroa<modify-cfg>,early-cse,simplifycfg<switch-range-to-icmp>,"
                "instcombine<no-verify-fixpoint>");
  PB.invokePeepholeEPCallbacks(Simplify, Level);
  Inliner.getPM().addPass(
      createCGSCCToFunctionPassAdaptor(std::move(Simplify)));
  MPM.addPass(std::move(Inliner));
  MPM.addPass(GlobalDCEPass());
  return MPM;
}

void PlannedProfile::afterEarlyPasses(Module &M, ModuleAnalysisManager &MAM,
                                      OptimizationLevel HostLevel,
                                      ThinOrFullLTOPhase Phase) {
  passesBeforeProfile(PB, HostLevel, Phase).run(M, MAM);
  for (Function &F : M)
    SplitIndirectBrCriticalEdges(F, /*IgnoreBlocksWithoutPHI=*/false);
  attachCounts(*std::exchange(DeferredCounts, nullptr), M, MAM);
  PGOIndirectCallPromotion().run(M, MAM);
}
