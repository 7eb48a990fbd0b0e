// Stock gets rid of some loops. A program may count on that to end in good
// time, or to drop what the loop refers to.

#include "Rules.h"
#include "rbc/Options/Tuning.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace rbc;

/// Whether the code after \p L can tell by which way it was left.
static bool exitsDiffer(const Loop &L) {
  const BasicBlock *Exit = L.getUniqueExitBlock();
  return !Exit || any_of(Exit->phis(), [&](const PHINode &Phi) {
    SmallPtrSet<const Value *, 2> Values;
    for (auto [V, From] : zip_equal(Phi.incoming_values(), Phi.blocks()))
      if (L.contains(From))
        Values.insert(V);
    return Values.size() > 1;
  });
}

/// Whether \p Product feeds itself and the code after \p L, as in a hash. LLVM
/// has formulas only for sums.
static bool isGeometricResult(const Instruction &Product, const Loop &L) {
  SmallSetVector<const User *, 16> Fed(Product.user_begin(),
                                       Product.user_end());
  bool IsResult = false;
  for (size_t Next = 0; Next < Fed.size() && Next < tuning::MaxSearchedOperands;
       ++Next)
    if (!L.contains(cast<Instruction>(Fed[Next])))
      IsResult = true;
    else if (isa<PHINode, BinaryOperator, CastInst>(Fed[Next]))
      Fed.insert_range(Fed[Next]->users());
  return IsResult && Fed.contains(&Product);
}

/// Stock may delete a loop without effects, or replace it by a formula. It may
/// then be endless, or as good as endless.
static void checkLoop(const Loop &L, Requirements &Needs) {
  bool IsArithmetic = true, HasResult = exitsDiffer(L);
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB) {
      if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&I);
          Intrinsic && Intrinsic->isAssumeLikeIntrinsic())
        continue;
      // An access to one place moves out of the loop.
      const Value *Address = getLoadStorePointerOperand(&I);
      if (Address && !I.isVolatile() && !I.isAtomic() &&
          L.isLoopInvariant(Address)) {
        HasResult |= isa<StoreInst>(I);
      } else if (I.mayWriteToMemory()) {
        return;
      } else if (I.mayReadFromMemory() || I.isIntDivRem() ||
                 I.getType()->isFloatingPointTy() ||
                 is_contained({Instruction::LShr, Instruction::AShr},
                              I.getOpcode())) {
        if (!L.hasLoopInvariantOperands(&I) || I.isVolatile())
          IsArithmetic = false;
      } else if (IsArithmetic && I.getOpcode() == Instruction::Mul &&
                 isa<ConstantInt>(I.getOperand(1))) {
        IsArithmetic = !isGeometricResult(I, L);
      }
      HasResult |= any_of(I.users(), [&](const User *U) {
        return !L.contains(cast<Instruction>(U));
      });
    }
  bool MayHaveFormula = HasResult && IsArithmetic && L.getExitingBlock();
  if (MayHaveFormula && !L.isInnermost())
    Needs.require(Simplification::Host);
  else if (MayHaveFormula)
    Needs.LoopPasses =
        "loop-mssa(loop-rotate,licm),loop(indvars,loop-deletion),simplifycfg";
  else if (!HasResult && !Needs.LoopPasses)
    Needs.LoopPasses = "loop(loop-deletion),simplifycfg";
}

/// Whether \p I reads a short table of addresses that no other file can.
/// Once a loop over that is unrolled, stock needs no table, and no function
/// that it has inlined from there.
static bool readsOwnTable(const Instruction &I) {
  auto *Copy = dyn_cast<MemCpyInst>(&I);
  if (!Copy && !isa<LoadInst>(I))
    return false;
  auto *Table = dyn_cast<GlobalVariable>(
      getUnderlyingObject(Copy ? Copy->getSource() : I.getOperand(0)));
  return Table && Table->isConstant() && Table->hasLocalLinkage() &&
         I.getDataLayout().getTypeAllocSize(Table->getValueType()) <=
             tuning::MaxUnrolledTableBytes &&
         Table->getInitializer()->needsRelocation();
}

void rbc::requireStockLoops(Function &F, Requirements &Needs) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  if (BackEdges.empty())
    return;
  DominatorTree DT(F);
  LoopInfo Loops(DT);
  for (const Loop *L : Loops.getLoopsInPreorder()) {
    checkLoop(*L, Needs);
    if (mayHoistCall(*L))
      Needs.require(Simplification::Host);
  }
  if (!hasMoreInstructionsThan(F, tuning::MaxUnrolledCalleeSize) &&
      any_of(instructions(F), readsOwnTable))
    Needs.require(Simplification::Host);
}
