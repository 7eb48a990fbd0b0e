// Replaces what a loop computes for later use by its closed form.
//
//   for each loop, outermost first:
//     results = the values in it that are used after it
//     if it ends, has no effects, and every result has a closed form:
//       compute the results before the loop, and delete it
//     else:
//       do so only for results that are cheap, and keep the loop
//
// Usage: opt -load-pass-plugin=libRBC.so -passes=scev-lite-exit-values

#include "Expander.h"
#include "rbc/ScevLite/ScevLite.h"
#include "rbc/ScevLite/Transforms.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

#define DEBUG_TYPE "scev-lite-exit-values"

using namespace llvm;
using namespace rbc;

/// The largest closed form that is worth computing beside a loop that stays.
static constexpr unsigned MaxCheapSize = 8;

namespace {

struct Result {
  Instruction *Inside;
  /// A pointer keeps its provenance: it is Base plus Closed bytes.
  Value *Base;
  const Expr *Closed;
};

struct Plan {
  SmallVector<Result, 4> Results;
  bool DeletesLoop = false;
};

} // namespace

/// The one pointer from outside \p L on which \p Pointer is based, or null.
static Value *findBase(Instruction &Pointer, const Loop &L) {
  SmallSetVector<Value *, 8> Sources;
  Sources.insert(&Pointer);
  Value *Base = nullptr;
  for (unsigned I = 0; I != Sources.size(); ++I) {
    Value *V = Sources[I];
    if (auto *GEP = dyn_cast<GetElementPtrInst>(V); GEP && L.contains(GEP))
      Sources.insert(GEP->getPointerOperand());
    else if (auto *Phi = dyn_cast<PHINode>(V); Phi && L.contains(Phi))
      Sources.insert_range(Phi->incoming_values());
    else if (!L.isLoopInvariant(V) || std::exchange(Base, V))
      return nullptr;
  }
  return Base;
}

static std::optional<Result> findClosedForm(Instruction &I, const Loop &L,
                                            ScevLite &SL) {
  if (!SL.isAnalyzable(I.getType()))
    return std::nullopt;
  Result Found = {&I, nullptr, SL.symbolicAt(&I, L.getParentLoop())};
  if (Found.Closed->Val == &I)
    return std::nullopt;
  if (I.getType()->isPointerTy()) {
    if (!(Found.Base = findBase(I, L)))
      return std::nullopt;
    Found.Closed = SL.getAlgebra().subtract(
        Found.Closed, SL.symbolicAt(Found.Base, L.getParentLoop()));
  }
  if (!Expander::canExpandBefore(Found.Closed, L))
    return std::nullopt;
  return Found;
}

static bool alwaysEnds(Loop &L, ScevLite &SL) {
  LoopBlocksRPO Order(&L);
  Order.perform(&SL.getLoopInfo());
  return all_of(L.getLoopsInPreorder(),
                [&](const Loop *Part) {
                  return isMustProgress(Part) ||
                         SL.solvedCount(*Part).ConstantMax;
                }) &&
         !containsIrreducibleCFG<const BasicBlock *>(Order, SL.getLoopInfo());
}

/// Whether it does not matter by which edge the loop is left.
static bool hasOneContinuation(const Loop &L) {
  BasicBlock *Exit = L.getUniqueExitBlock();
  return Exit && !Exit->isEHPad() && all_of(Exit->phis(), [&](PHINode &Phi) {
           SmallPtrSet<Value *, 2> Values;
           for (auto [Incoming, From] :
                zip_equal(Phi.incoming_values(), Phi.blocks()))
             if (L.contains(From))
               Values.insert(Incoming);
           return Values.size() == 1;
         });
}

static bool isCheap(const Expr *E) {
  return E->Size <= MaxCheapSize && !E->contains([](const Expr *Part) {
    return Part->Kind == ExprKind::Binary && Part->Op < Operation::And &&
           !Part->Operands[1]->isConstant();
  });
}

static Plan makePlan(Loop &L, ScevLite &SL) {
  bool IsDead = hasOneContinuation(L) && all_of(L.blocks(), [](BasicBlock *BB) {
                  return !BB->hasAddressTaken() &&
                         isa<BranchInst, SwitchInst>(BB->getTerminator()) &&
                         none_of(*BB, [](Instruction &I) {
                           return I.mayHaveSideEffects() && !I.isDroppable();
                         });
                });
  Plan P;
  if (!IsDead && !SL.solvedCount(L).Exact)
    return P;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB) {
      if (all_of(I.users(),
                 [&](User *U) { return L.contains(cast<Instruction>(U)); }))
        continue;
      if (std::optional<Result> Found = findClosedForm(I, L, SL))
        P.Results.push_back(*Found);
      else
        IsDead = false;
    }
  P.DeletesLoop = IsDead && alwaysEnds(L, SL);
  if (!P.DeletesLoop)
    erase_if(P.Results, [](const Result &R) { return !isCheap(R.Closed); });
  return P;
}

static void replaceResults(ArrayRef<Result> Results, const Loop &L) {
  Expander Code(L.getLoopPreheader()->getTerminator());
  for (const Result &R : Results) {
    Value *Closed = Code.expand(R.Closed);
    if (R.Base)
      Closed = Code.Builder.CreatePtrAdd(R.Base, Closed);
    R.Inside->replaceUsesWithIf(Closed, [&](Use &U) {
      return !L.contains(cast<Instruction>(U.getUser()));
    });
  }
}

PreservedAnalyses ExitValuesPass::run(Function &F,
                                      FunctionAnalysisManager &FAM) {
  LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  if (LI.empty())
    return PreservedAnalyses::all();
  DominatorTree &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  std::optional<ScevLite> SL(std::in_place, F, LI, DT);
  bool Changed = false;

  SmallVector<Loop *, 8> Worklist(LI.begin(), LI.end()), Dead;
  while (!Worklist.empty()) {
    Loop &L = *Worklist.pop_back_val();
    Plan P = makePlan(L, *SL);
    bool Applies = (P.DeletesLoop || !P.Results.empty()) &&
                   (L.getLoopPreheader() ||
                    InsertPreheaderForLoop(&L, &DT, &LI, nullptr,
                                           /*PreserveLCSSA=*/false));
    if (!Applies || !P.DeletesLoop)
      append_range(Worklist, reverse(L.getSubLoops()));
    if (!Applies)
      continue;

    OptimizationRemarkEmitter(&F, nullptr).emit([&] {
      return OptimizationRemark(DEBUG_TYPE,
                                P.DeletesLoop ? "Deleted" : "Replaced",
                                L.getStartLoc(), L.getHeader())
             << "replaced " << ore::NV("Values", unsigned(P.Results.size()))
             << " exit values"
             << (P.DeletesLoop ? " and deleted the loop" : "");
    });
    replaceResults(P.Results, L);
    if (P.DeletesLoop) {
      formDedicatedExitBlocks(&L, &DT, &LI, nullptr, /*PreserveLCSSA=*/false);
      Dead.push_back(&L);
    }
    SL.emplace(F, LI, DT);
    Changed = true;
  }
  // These go last, since each update of the dominators may visit all blocks.
  for (Loop *L : Dead)
    deleteDeadLoop(L, /*DT=*/nullptr, /*SE=*/nullptr, &LI);
  if (!Dead.empty())
    DT.recalculate(F);
  if (!Changed)
    return PreservedAnalyses::all();
  return PreservedAnalyses()
      .preserve<DominatorTreeAnalysis>()
      .preserve<LoopAnalysis>();
}
