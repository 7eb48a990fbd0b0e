// Marks innermost loops whose iterations share no memory, so that LLVM's
// vectoriser needs neither a proof of its own nor checks at run time.
//
//   for each counted innermost loop that only loads, stores and computes:
//     if it accesses an array that it writes at two different addresses,
//     and no iteration depends on another: add llvm.loop.parallel_accesses
//
// Usage: opt -load-pass-plugin=libRBC.so -passes=scev-lite-parallel

#include "rbc/ScevLite/Dependences.h"
#include "rbc/ScevLite/Transforms.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"

#define DEBUG_TYPE "scev-lite-parallel"

using namespace llvm;
using namespace rbc;

/// Each pair is tested, and a longer body is mostly an unrolled inner loop.
static constexpr unsigned MaxAccesses = 24;

/// The loop's loads and stores, or nothing if it has any other effect.
static SmallVector<Instruction *, 16> findAccesses(const Loop &L) {
  SmallVector<Instruction *, 16> Accesses;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB) {
      if (isa<LoadInst, StoreInst>(I))
        Accesses.push_back(&I);
      else if (I.mayReadOrWriteMemory() || I.mayHaveSideEffects())
        return {};
    }
  return Accesses;
}

/// Otherwise alias analysis tells the vectoriser all that the subscripts could.
static bool needsSubscriptTests(ArrayRef<Instruction *> Accesses) {
  SmallDenseMap<const Value *, const Value *, 8> Written;
  for (Instruction *I : Accesses)
    if (auto *Store = dyn_cast<StoreInst>(I))
      Written[getUnderlyingObject(Store->getPointerOperand())] =
          Store->getPointerOperand();
  return !Written.empty() && any_of(Accesses, [&](Instruction *I) {
    const Value *Pointer = getLoadStorePointerOperand(I);
    return Written.lookup_or(getUnderlyingObject(Pointer), Pointer) != Pointer;
  });
}

static bool canMark(const Loop &L, Dependences &Deps) {
  // The vectoriser records no dependences for a marked loop, so it could move
  // an interleaved access across an earlier store of the same iteration.
  return Deps.allPairs(
      L, [](Instruction &Source, Instruction &, const Dependence &Dep) {
        return Dep.isIndependent() ||
               (isa<LoadInst>(Source) &&
                all_of(Dep.Vectors, [](const DirectionVector &V) {
                  return V[0].Possible == Direction::Same;
                }));
      });
}

static void mark(Loop &L, ArrayRef<Instruction *> Accesses) {
  LLVMContext &Context = L.getHeader()->getContext();
  MDNode *Group = MDNode::getDistinct(Context, {});
  for (Instruction *I : Accesses)
    I->setMetadata(
        LLVMContext::MD_access_group,
        uniteAccessGroups(I->getMetadata(LLVMContext::MD_access_group), Group));
  MDNode *Property = MDNode::get(
      Context, {MDString::get(Context, "llvm.loop.parallel_accesses"), Group});
  L.setLoopID(
      makePostTransformationMetadata(Context, L.getLoopID(), {}, Property));
}

PreservedAnalyses MarkParallelPass::run(Function &F,
                                        FunctionAnalysisManager &FAM) {
  LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  if (LI.empty())
    return PreservedAnalyses::all();
  ScevLite SL(F, LI, FAM.getResult<DominatorTreeAnalysis>(F));
  std::optional<Dependences> Deps;
  OptimizationRemarkEmitter Remarks(&F, nullptr);
  bool Changed = false;

  for (Loop *L : LI.getLoopsInPreorder()) {
    if (!L->isInnermost() || !L->getLoopLatch() || L->isAnnotatedParallel())
      continue;
    SmallVector<Instruction *, 16> Accesses = findAccesses(*L);
    if (Accesses.size() > MaxAccesses || !needsSubscriptTests(Accesses) ||
        !SL.solvedCount(*L).Exact)
      continue;
    if (!Deps)
      Deps.emplace(F, SL, FAM.getResult<AAManager>(F));
    if (!canMark(*L, *Deps)) {
      Remarks.emit([&] {
        return OptimizationRemarkMissed(DEBUG_TYPE, "Dependent",
                                        L->getStartLoc(), L->getHeader())
               << "not marked: accesses may depend on each other";
      });
      continue;
    }
    Remarks.emit([&] {
      return OptimizationRemark(DEBUG_TYPE, "Marked", L->getStartLoc(),
                                L->getHeader())
             << "marked the loop as parallel";
    });
    mark(*L, Accesses);
    Changed = true;
  }
  return Changed ? PreservedAnalyses().preserveSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
