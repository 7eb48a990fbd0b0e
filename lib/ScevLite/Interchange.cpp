// Interchanges loops so that the innermost one walks memory in small steps.
//
//   for each innermost loop that has a stride of a cache line or more:
//     cost(loop) = bytes of new cache lines touched by one of its iterations
//     find the loop around it with the least cost
//     if that is at most half, the nest is perfect and dependences allow: swap
//
// In `c[i][j] += a[i][k] * b[k][j]` on doubles, k costs 0 + 8 + 64 and j costs
// 8 + 0 + 8, so j becomes innermost.
//
// Usage: opt -load-pass-plugin=libRBC.so -passes=scev-lite-interchange

#include "PerfectNest.h"
#include "rbc/ScevLite/Dependences.h"
#include "rbc/ScevLite/Transforms.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/ProfDataUtils.h"

#define DEBUG_TYPE "scev-lite-interchange"

using namespace llvm;
using namespace rbc;

static constexpr uint64_t CacheLineSize = 64;
/// A loop with fewer iterations costs more to start than its strides save.
static constexpr uint64_t MinInnerTrips = 8;
static constexpr unsigned MaxNestDepth = 4;

/// The bytes by which \p Address moves in an iteration of \p L, up to a line.
static uint64_t strideOf(const Expr *Address, const Loop &L) {
  const Expr *E = Address;
  for (; E->isAffine() && E->Scope != &L && E->variesIn(L); E = E->start())
    if (E->step()->variesIn(L))
      return CacheLineSize;
  if (!E->variesIn(L))
    return 0;
  if (!E->isAffine() || !E->step()->isConstant())
    return CacheLineSize;
  return std::min(AbsoluteValue(E->step()->signedBits()), CacheLineSize);
}

static bool isShort(const Loop &L, ScevLite &SL) {
  if (SL.getMaxTripCount(L).value_or(UINT64_MAX) <= MinInnerTrips)
    return true;
  BasicBlock *Exiting = L.getExitingBlock();
  SmallVector<uint32_t, 2> Weights;
  if (!Exiting || !extractBranchWeights(*Exiting->getTerminator(), Weights) ||
      Weights.size() != 2)
    return false;
  bool Leaves = L.contains(Exiting->getTerminator()->getSuccessor(0));
  return Weights[!Leaves] < MinInnerTrips * Weights[Leaves];
}

/// The loops around \p Inner that would be better innermost, the best first.
static SmallVector<Loop *, 2> findBetterLoops(Loop &Inner, ScevLite &SL) {
  SmallSetVector<const Expr *, 8> Addresses;
  for (BasicBlock *BB : Inner.blocks())
    for (Instruction &I : *BB)
      if (Value *Pointer = getLoadStorePointerOperand(&I))
        if (SL.isAnalyzable(Pointer->getType()))
          Addresses.insert(SL.getAt(Pointer, &Inner));
  auto CostOf = [&](const Loop *L) {
    return sum_of(
        map_range(Addresses, [&](const Expr *E) { return strideOf(E, *L); }));
  };
  if (none_of(Addresses, [&](const Expr *E) {
        return strideOf(E, Inner) == CacheLineSize;
      }))
    return {};

  SmallVector<Loop *, 2> Better;
  Loop *L = Inner.getParentLoop();
  for (unsigned Depth = 2;
       Depth <= MaxNestDepth && L && L->getSubLoops().size() == 1;
       ++Depth, L = L->getParentLoop())
    // A loop that moves nothing only repeats the work; LICM is its remedy.
    if (uint64_t Cost = CostOf(L);
        Cost && 2 * Cost <= CostOf(&Inner) && !isShort(*L, SL))
      Better.push_back(L);
  sort(Better, [&](Loop *A, Loop *B) {
    return std::pair(CostOf(A), B->getLoopDepth()) <
           std::pair(CostOf(B), A->getLoopDepth());
  });
  return Better;
}

PreservedAnalyses InterchangePass::run(Function &F,
                                       FunctionAnalysisManager &FAM) {
  LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  std::optional<ScevLite> SL;
  std::optional<Dependences> Deps;
  OptimizationRemarkEmitter Remarks(&F, nullptr);
  bool Changed = false;

  for (Loop *Inner : LI.getLoopsInPreorder()) {
    if (!Inner->isInnermost() || Inner->isOutermost() ||
        Inner->getParentLoop()->getSubLoops().size() != 1 ||
        !Inner->getExitingBlock())
      continue;
    if (!SL)
      SL.emplace(F, LI, FAM.getResult<DominatorTreeAnalysis>(F));
    for (Loop *Outer : findBetterLoops(*Inner, *SL)) {
      PerfectNest Nest(*Outer, *Inner, *SL);
      StringRef Why = Nest.check();
      if (Why.empty()) {
        if (!Deps)
          Deps.emplace(F, *SL, FAM.getResult<AAManager>(F));
        if (!Deps->canInterchange(*Outer, *Inner))
          Why = "a dependence may be reversed";
      }
      if (!Why.empty()) {
        Remarks.emit([&] {
          return OptimizationRemarkMissed(DEBUG_TYPE, "Refused",
                                          Outer->getStartLoc(),
                                          Outer->getHeader())
                 << "not interchanged: " << Why;
        });
        continue;
      }
      Remarks.emit([&] {
        return OptimizationRemark(DEBUG_TYPE, "Interchanged",
                                  Outer->getStartLoc(), Outer->getHeader())
               << "made this loop innermost";
      });
      Nest.interchange();
      // Deps stays valid: it keeps only what an interchange does not change.
      SL.emplace(F, LI, FAM.getResult<DominatorTreeAnalysis>(F));
      Changed = true;
      break;
    }
  }
  if (!Changed)
    return PreservedAnalyses::all();
  // Frequencies would survive a preserved CFG, but the weights have moved.
  return PreservedAnalyses()
      .preserve<DominatorTreeAnalysis>()
      .preserve<LoopAnalysis>();
}
