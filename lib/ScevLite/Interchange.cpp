// Interchanges loops so that the innermost one walks memory in small steps.
//
//   for each innermost loop that has a stride of a cache line or more:
//     cost(loop) = bytes of new cache lines touched by one of its iterations
//     find the loop around it with the least cost
//     if that is at most half, the nest is perfect and dependences allow: swap
//     else if its parent walks along rows: move strips of the parent innermost
//
// In `c[i][j] += a[i][k] * b[k][j]` on doubles, k costs 0 + 8 + 64 and j costs
// 8 + 0 + 8, so j becomes innermost.
//
// Usage: opt -load-pass-plugin=libRBC.so -passes=scev-lite-interchange

#include "NestShape.h"
#include "NestVersioning.h"
#include "PerfectNest.h"
#include "StripMinedNest.h"
#include "rbc/ScevLite/Transforms.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetTransformInfo.h"

#define DEBUG_TYPE "scev-lite-interchange"

using namespace llvm;
using namespace rbc;

static constexpr unsigned MaxNestDepth = 4;
/// Each costs a fresh analysis of the function, and adds code.
static constexpr unsigned MaxStripMinedNests = 16;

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

namespace {

class Interchanger {
public:
  Interchanger(Function &F, FunctionAnalysisManager &FAM)
      : F(F), FAM(FAM), Remarks(&F, nullptr) {}

  PreservedAnalyses run();

private:
  ScevLite &evolutions() {
    return SL ? *SL
              : SL.emplace(F, FAM.getResult<LoopAnalysis>(F),
                           FAM.getResult<DominatorTreeAnalysis>(F));
  }
  Dependences &dependences() {
    ScevLite &Current = evolutions();
    return Deps ? *Deps : Deps.emplace(F, Current, FAM.getResult<AAManager>(F));
  }
  /// Dependences keeps only what neither a swap nor a hoist changes.
  void valuesChanged() {
    SL.reset();
    evolutions();
    Changed = true;
  }
  bool mayUseVectors();
  bool swapLoops(Loop &Inner);
  bool moveStripsInnermost(Loop &Outer);

  Function &F;
  FunctionAnalysisManager &FAM;
  OptimizationRemarkEmitter Remarks;
  std::optional<ScevLite> SL;
  std::optional<Dependences> Deps;
  /// The loops of the current nest that would be better innermost.
  SmallVector<std::pair<Loop *, StringRef>, 2> Refused;
  unsigned StripMined = 0;
  bool Changed = false;
};

} // namespace

bool Interchanger::swapLoops(Loop &Inner) {
  for (Loop *Outer : findBetterLoops(Inner, evolutions())) {
    PerfectNest Nest(*Outer, Inner, evolutions());
    StringRef Why = Nest.check();
    if (Why.empty() && !dependences().canInterchange(*Outer, Inner))
      Why = "a dependence may be reversed";
    if (!Why.empty()) {
      Refused.emplace_back(Outer, Why);
      continue;
    }
    Remarks.emit([&] {
      return OptimizationRemark(DEBUG_TYPE, "Interchanged",
                                Outer->getStartLoc(), Outer->getHeader())
             << "made this loop innermost";
    });
    Nest.interchange();
    valuesChanged();
    return true;
  }
  return false;
}

bool Interchanger::mayUseVectors() {
  return !F.hasOptSize() && !F.hasFnAttribute(Attribute::NoImplicitFloat) &&
         FAM.getResult<TargetIRAnalysis>(F)
                 .getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector)
                 .getFixedValue() >= 128;
}

bool Interchanger::moveStripsInnermost(Loop &Outer) {
  if (StripMined == MaxStripMinedNests || hasPragma(Outer) ||
      !hasOneEntryAndExit(Outer))
    return false;
  StripAnalysis Nest(Outer, FAM.getResult<LoopAnalysis>(F));
  if (!Nest.checkControl() || !mayUseVectors() ||
      !Nest.checkStrides(evolutions()))
    return false;
  if (Nest.hoistBound(dependences(), FAM.getResult<DominatorTreeAnalysis>(F),
                      FAM.getResult<LoopAnalysis>(F))) {
    valuesChanged();
    if (!Nest.checkControl() || !Nest.checkStrides(evolutions()))
      return false;
  }
  if (StringRef Why = Nest.checkDependences(evolutions(), dependences());
      !Why.empty()) {
    erase_if(Refused, [&](auto &Earlier) { return Earlier.first == &Outer; });
    Refused.emplace_back(&Outer, Why);
    return false;
  }

  const StripPlan &Plan = Nest.plan();
  Remarks.emit([&] {
    bool IsChecked = !Plan.MayConflict.empty() || !Plan.MinDistances.empty();
    return OptimizationRemark(DEBUG_TYPE, "StripMined", Outer.getStartLoc(),
                              Outer.getHeader())
           << "made this loop innermost, in strips of "
           << ore::NV("Lanes", Plan.Lanes) << " iterations"
           << (IsChecked ? ", behind a run-time check" : "");
  });
  versionOnTripCount(Outer, Plan.Lanes, evolutions(),
                     FAM.getResult<LoopAnalysis>(F));
  stripMine(Plan);
  Deps.reset();
  SL.reset();
  FAM.invalidate(F, PreservedAnalyses::none());
  ++StripMined;
  return true;
}

PreservedAnalyses Interchanger::run() {
  SmallVector<BasicBlock *> Headers;
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (!L->isInnermost() && all_of(*L, std::mem_fn(&Loop::isInnermost)))
      Headers.push_back(L->getHeader());

  for (BasicBlock *Header : Headers) {
    Loop &Parent = *FAM.getResult<LoopAnalysis>(F).getLoopFor(Header);
    ArrayRef<Loop *> Children = Parent.getSubLoops();
    Refused.clear();
    if (findOptionMDForLoop(&Parent, RemainderProperty) ||
        (Children.size() == 1 && Children[0]->getExitingBlock() &&
         swapLoops(*Children[0])) ||
        moveStripsInnermost(Parent))
      continue;
    for (auto [Outer, Why] : Refused)
      Remarks.emit([Outer = Outer, Why = Why] {
        return OptimizationRemarkMissed(DEBUG_TYPE, "Refused",
                                        Outer->getStartLoc(),
                                        Outer->getHeader())
               << "not interchanged: " << Why;
      });
  }

  if (StripMined)
    return PreservedAnalyses::none();
  if (!Changed)
    return PreservedAnalyses::all();
  // Frequencies would survive a preserved CFG, but the weights have moved.
  return PreservedAnalyses()
      .preserve<DominatorTreeAnalysis>()
      .preserve<LoopAnalysis>();
}

PreservedAnalyses InterchangePass::run(Function &F,
                                       FunctionAnalysisManager &FAM) {
  return Interchanger(F, FAM).run();
}
