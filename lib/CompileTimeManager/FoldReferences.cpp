#include "rbc/CompileTimeManager/FoldReferences.h"
#include "ScratchPasses.h"
#include "rbc/Legality/Witnesses.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/ReplayInlineAdvisor.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Transforms/IPO/FunctionAttrs.h"
#include "llvm/Transforms/IPO/Inliner.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace rbc;

/// How often the host's inliner returns to calls that have become direct.
static constexpr unsigned MaxDevirtualisations = 4;

namespace {

/// Runs its passes only on the cycles of calls that have a chosen function.
struct OnChosenFunctions : PassInfoMixin<OnChosenFunctions> {
  PreservedAnalyses run(LazyCallGraph::SCC &Cycle, CGSCCAnalysisManager &AM,
                        LazyCallGraph &Graph, CGSCCUpdateResult &Updates) {
    return any_of(Cycle,
                  [&](LazyCallGraph::Node &N) {
                    return Chosen.contains(&N.getFunction());
                  })
               ? Passes.run(Cycle, AM, Graph, Updates)
               : PreservedAnalyses::all();
  }

  const RequirementMap &Chosen;
  CGSCCPassManager Passes;
};

} // namespace

static void inlineAndSimplify(Module &M, const RequirementMap &Chosen,
                              ScratchPasses &Scratch) {
  CGSCCPassManager Passes;
  Passes.addPass(InlinerPass());
  Passes.addPass(createCGSCCToFunctionPassAdaptor(
      Scratch.PB.buildFunctionSimplificationPipeline(
          Scratch.Passes.hostLevel(), ThinOrFullLTOPhase::None)));
  Passes.addPass(PostOrderFunctionAttrsPass());
  Scratch.MAM.getResult<ProfileSummaryAnalysis>(M);
  Scratch.MAM.getResult<InlineAdvisorAnalysis>(M).tryCreate(
      Scratch.Passes.hostInlineParams(), InliningAdvisorMode::Default, {}, {});
  auto BottomUp =
      createModuleToPostOrderCGSCCPassAdaptor(createDevirtSCCRepeatedPass(
          OnChosenFunctions{{}, Chosen, std::move(Passes)},
          MaxDevirtualisations));
  Scratch.MAM.invalidate(M, BottomUp.run(M, Scratch.MAM));
}

static void simplifyChosen(Module &M, RequirementMap &Chosen,
                           ScratchPasses &Scratch) {
  addInlinableCallees(Chosen);
  SmallVector<WeakTrackingVH> Handles(make_first_range(Chosen));
  Scratch.Passes.run(RequireAliasFacts, M, Scratch.MAM);
  inlineAndSimplify(M, Chosen, Scratch);
  Scratch.Passes.run("invalidate<globals-aa>,deadargelim,globalopt", M,
                     Scratch.MAM);
  for (Value *Handle : Handles)
    if (auto *F = dyn_cast_or_null<Function>(Handle))
      Scratch.Passes.run(LateFoldingPasses, *F, Scratch.FAM);
  Scratch.Passes.run("globaldce", M, Scratch.MAM);
}

bool rbc::foldReferences(Module &M, const Pipelines &Host,
                         StringSet<> &Witnessed) {
  if (findSymbolsToWitness(M).empty())
    return false;
  TimeTraceScope Trace("rbc fold references");
  ScratchPasses Scratch(Host);
  Scratch.Passes.run("ipsccp,globalopt", M, Scratch.MAM);
  for (WitnessSearch Witnesses(M, Witnessed);;) {
    RequirementMap Chosen;
    Witnesses.addRound(Chosen);
    if (Chosen.empty())
      break;
    simplifyChosen(M, Chosen, Scratch);
  }
  Scratch.Passes.run("globaldce", M, Scratch.MAM);
  return true;
}

RequirementMap rbc::findChainsToRemovedSymbols(Module &M, Module &Copy,
                                               const Pipelines &Host,
                                               StringSet<> &Witnessed) {
  foldReferences(Copy, Host, Witnessed);
  SmallVector<GlobalValue *> Removed = findSymbolsToWitness(M);
  erase_if(Removed,
           [&](const GlobalValue *Symbol) { return isUsedIn(Copy, *Symbol); });
  return findAllChains(Removed);
}

RequirementMap rbc::findChainsToRemovableSymbols(Module &M,
                                                 const Pipelines &Host) {
  if (findSymbolsToWitness(M).empty())
    return {};
  std::unique_ptr<Module> Copy = CloneModule(M);
  {
    ScratchPasses Scratch(Host);
    Scratch.Passes.run(("inferattrs,function(lower-expect," +
                        Twine(CleanupPasses) + "),always-inline")
                           .str(),
                       *Copy, Scratch.MAM);
  }
  StringSet<> Witnessed;
  return findChainsToRemovedSymbols(M, *Copy, Host, Witnessed);
}
