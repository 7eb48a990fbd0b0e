// Tail duplication and superblock formation.
//
//   for each hot trace (or region), hottest first, from its head down:
//     if a block is also entered from the side, give the side a copy of it
//   unroll each superblock that ends by going back to its head
//
// Usage: opt -load-pass-plugin=libRBC.so -passes=rbc-superblock

#include "rbc/RegionSelect/Superblock.h"
#include "Duplicator.h"
#include "Traces.h"
#include "rbc/Options/MachineTarget.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfileSummary.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include <cmath>

using namespace llvm;
using namespace rbc;

/// Only what has this share of the function's hottest block's runs is copied.
static constexpr double MinSeedShare = 0.005;

static constexpr char DeferredMark[] = "rbc.loop.deferred";

double rbc::frequencyOfShare(const Function &F, double Share) {
  std::optional<Function::ProfileCount> Calls = F.getEntryCount();
  if (!Calls || !Calls->getCount())
    return Calls ? HUGE_VAL : 0;
  std::unique_ptr<ProfileSummary> Summary(ProfileSummary::getFromMD(
      F.getParent()->getProfileSummary(/*IsCS=*/false)));
  return Summary ? Share * Summary->getTotalCount() / Calls->getCount() : 0;
}

PreservedAnalyses TailDuplicatePass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  std::vector<Region> Regions = selectRegions(F, BlockCounts(F, 1), Opts);
  DenseMap<const BasicBlock *, unsigned> Order;
  for (BasicBlock *BB : ReversePostOrderTraversal(&F))
    Order.try_emplace(BB, Order.size());

  Headers Heads = findHeaders(F);
  Duplicator Copier(F, FAM);
  for (Region &R : Regions) {
    if (R.SeedCount < MinSeedShare * Regions.front().SeedCount)
      break;
    SmallPtrSet<const BasicBlock *, 16> Inside(from_range, R.Blocks);
    auto IsInside = [&](const BasicBlock *BB) { return Inside.contains(BB); };
    erase_if(R.Blocks, [&](BasicBlock *BB) { return !Order.contains(BB); });
    sort(R.Blocks,
         [&](BasicBlock *A, BasicBlock *B) { return Order[A] < Order[B]; });
    for (BasicBlock *BB : R.Blocks)
      if (!Heads.contains(BB) && any_of(predecessors(BB), IsInside))
        Copier.removeSideEntrances(*BB, IsInside);
  }
  return Copier.preserved();
}

/// Stops at the first side entrance that has to stay.
static void removeSideEntrances(const Trace &Steps, Duplicator &Copier) {
  for (auto [Position, S] : enumerate(Steps))
    for (BasicBlock *BB : drop_begin(S, Position == 0)) {
      const Step &Main = BB == S.front() ? Steps[Position - 1] : S;
      if (!Copier.removeSideEntrances(*BB, [&](const BasicBlock *From) {
            return is_contained(Main, From);
          }))
        return;
    }
}

bool rbc::hasDeferredLoops(const Function &F) {
  return any_of(F, [](const BasicBlock &BB) {
    MDNode *Marks = BB.getTerminator()->getMetadata(LLVMContext::MD_loop);
    return Marks && findOptionMDForLoopID(Marks, DeferredMark);
  });
}

PreservedAnalyses SuperblockPass::run(Function &F,
                                      FunctionAnalysisManager &FAM) {
  double Least = frequencyOfShare(F, MinShareToCopy);
  if (Least == HUGE_VAL)
    return PreservedAnalyses::all();
  BlockCounts Counts(F, 1);
  for (const BasicBlock &BB : F)
    Least = std::max(Least, MinSeedShare * Counts.block(BB));
  const LoopInfo &Loops = FAM.getResult<LoopAnalysis>(F);
  auto LoopOf = [&](const Trace &Steps) {
    return Loops.getLoopFor(Steps.front().front());
  };
  auto HotTraces = [&](bool WithArms) {
    std::vector<Trace> Traces =
        selectTraces(F, Counts, WithArms ? &Loops : nullptr);
    erase_if(Traces, [&](const Trace &Steps) {
      return Counts.block(*Steps.front().front()) < Least;
    });
    return Traces;
  };
  if (Wanted == Undeferred && F.hasFnAttribute(PredicatedAttribute))
    for (const Trace &Steps : HotTraces(/*WithArms=*/true))
      for (const Step &S : Steps)
        if (S.size() > 1)
          addStringMetadataToLoop(Loops.getLoopFor(S.front()), DeferredMark, 1);
  std::vector<Trace> Traces = HotTraces(Wanted == DeferredWithArms);
  erase_if(Traces, [&](const Trace &Steps) {
    const Loop *L = LoopOf(Steps);
    bool IsDeferred = L && getBooleanLoopAttribute(L, DeferredMark);
    return IsDeferred != (Wanted != Undeferred);
  });

  Duplicator Copier(F, FAM);
  for (const Trace &Steps : Traces)
    removeSideEntrances(Steps, Copier);
  // The traces' own blocks still branch as they did.
  for (const Trace &Steps : Traces)
    if (auto [Loop, Again] = loopIn(Steps, Counts); !Loop.empty())
      Copier.unrollLoop(Loop, Again);
  return Copier.preserved();
}
