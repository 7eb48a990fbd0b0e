// Folds comparisons in loops that have the same answer in every iteration.
//
//   for each comparison of a value that evolves in a loop:
//     decide it from the constant ranges of its operands,
//     or else from the symbolic bounds of the loops around it
//
// Usage: opt -load-pass-plugin=libRBC.so -passes=scev-lite-fold

#include "IterationSpace.h"
#include "rbc/ScevLite/Transforms.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"

#define DEBUG_TYPE "scev-lite-fold"

using namespace llvm;
using namespace rbc;

static std::optional<bool> decideByRange(ICmpInst &Cmp, ScevLite &SL) {
  ConstantRange A = SL.getRange(Cmp.getOperand(0)),
                B = SL.getRange(Cmp.getOperand(1));
  if (A.icmp(Cmp.getPredicate(), B))
    return true;
  if (A.icmp(Cmp.getInversePredicate(), B))
    return false;
  return std::nullopt;
}

static std::optional<bool> decideByBounds(ICmpInst &Cmp, const Loop &L,
                                          ScevLite &SL) {
  IterationSpace Space(SL);
  Space.assumeExecuted(*Cmp.getParent(), Side::Source);
  const Inequalities &Facts = Space.Facts;
  for (bool Signed : {true, false}) {
    Polynomial A = Space.valueOf(Cmp.getOperand(0), Signed, &L, Side::Source);
    Polynomial B = Space.valueOf(Cmp.getOperand(1), Signed, &L, Side::Source);
    // Signed and unsigned order agree on values that are not negative.
    if (!Cmp.isEquality() && Signed != Cmp.isSigned() &&
        !(Signed && Facts.provesNonNegative(A) && Facts.provesNonNegative(B)))
      continue;
    for (CmpInst::Predicate Candidate :
         {Cmp.getPredicate(), Cmp.getInversePredicate()}) {
      bool Proved;
      if (Candidate == CmpInst::ICMP_EQ)
        Proved =
            Facts.provesNonNegative(A - B) && Facts.provesNonNegative(B - A);
      else if (Candidate == CmpInst::ICMP_NE)
        Proved = Facts.provesPositive(A - B) || Facts.provesPositive(B - A);
      else
        Proved = Facts.provesNonNegative(
            (ICmpInst::isGT(Candidate) || ICmpInst::isGE(Candidate) ? A - B
                                                                    : B - A) -
            CmpInst::isStrictPredicate(Candidate));
      if (Proved)
        return Candidate == Cmp.getPredicate();
    }
  }
  return std::nullopt;
}

static std::optional<bool> decide(ICmpInst &Cmp, const Loop &L, ScevLite &SL) {
  if (!SL.isAnalyzable(Cmp.getOperand(0)->getType()))
    return std::nullopt;
  const Expr *A = SL.getAt(Cmp.getOperand(0), &L),
             *B = SL.getAt(Cmp.getOperand(1), &L);
  auto Evolves = [](const Expr *E) {
    return E->isRecurrence() ||
           (E->Scope && isa_and_nonnull<PHINode, SelectInst>(E->Val));
  };
  if (!A->contains(Evolves) && !B->contains(Evolves))
    return std::nullopt;
  if (std::optional<bool> Answer = decideByRange(Cmp, SL))
    return Answer;

  // Skip a loop's only exit test, whose result must change at some point.
  BasicBlock *BB = Cmp.getParent();
  if (is_contained(BB->getTerminator()->operand_values(), &Cmp) &&
      L.isLoopExiting(BB) && L.getExitingBlock())
    return std::nullopt;
  auto IsKnown = [](const Expr *E) { return !E->Scope || E->isExact(); };
  if (!(IsKnown(A) || A->Depth < B->Depth) ||
      !(IsKnown(B) || B->Depth < A->Depth))
    return std::nullopt;
  return decideByBounds(Cmp, L, SL);
}

PreservedAnalyses FoldComparisonsPass::run(Function &F,
                                           FunctionAnalysisManager &FAM) {
  LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  if (LI.empty())
    return PreservedAnalyses::all();
  ScevLite SL(F, LI, FAM.getResult<DominatorTreeAnalysis>(F));

  SmallVector<std::pair<ICmpInst *, bool>, 4> Decided;
  for (const Loop *Outermost : LI)
    for (BasicBlock *BB : Outermost->blocks())
      for (Instruction &I : *BB)
        if (auto *Cmp = dyn_cast<ICmpInst>(&I))
          if (std::optional<bool> Answer = decide(*Cmp, *LI.getLoopFor(BB), SL))
            Decided.emplace_back(Cmp, *Answer);
  if (Decided.empty())
    return PreservedAnalyses::all();

  OptimizationRemarkEmitter Remarks(&F, nullptr);
  for (std::pair<ICmpInst *, bool> Fold : Decided) {
    Remarks.emit([&] {
      return OptimizationRemark(DEBUG_TYPE, "Folded", Fold.first)
             << "comparison is always " << ore::NV("Answer", Fold.second);
    });
    Fold.first->replaceAllUsesWith(
        ConstantInt::getBool(F.getContext(), Fold.second));
    Fold.first->eraseFromParent();
  }
  return PreservedAnalyses().preserveSet<CFGAnalyses>();
}
