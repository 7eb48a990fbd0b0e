#include "ConstantRun.h"
#include "llvm/Analysis/ConstantFolding.h"

using namespace llvm;
using namespace rbc;

static constexpr unsigned MaxInstructions = 32;

ConstantRun::ConstantRun(Value *Watched, const Loop &L)
    : Watched(Watched), L(L), Entry(L.getLoopPredecessor()),
      Latch(L.getLoopLatch()) {
  Runnable = Entry && Latch && schedule(Watched, 0);
  // Scheduling the next value of one phi may find more phis.
  for (unsigned I = 0; Runnable && I != Phis.size(); ++I)
    Runnable = schedule(Phis[I]->getIncomingValueForBlock(Latch), 0);
  State = Start;
}

bool ConstantRun::schedule(Value *V, unsigned Nesting) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return isa<Constant>(V) && !isa<UndefValue>(V);
  if (Values.contains(I))
    return true;
  if (!L.contains(I) || Values.size() + Nesting > MaxInstructions)
    return false;
  if (auto *Phi = dyn_cast<PHINode>(I)) {
    if (Phi->getParent() != L.getHeader())
      return false;
    auto *First = dyn_cast<Constant>(Phi->getIncomingValueForBlock(Entry));
    if (!First)
      return false;
    Phis.push_back(Phi);
    Start.push_back(First);
  } else {
    if (!isa<BinaryOperator, CmpInst, SelectInst, CastInst, GetElementPtrInst,
             LoadInst>(I) ||
        !all_of(I->operands(),
                [&](Value *Op) { return schedule(Op, Nesting + 1); }))
      return false;
    Order.push_back(I);
  }
  Values.try_emplace(I);
  return true;
}

Constant *ConstantRun::valueOf(Value *V) const {
  auto *C = dyn_cast<Constant>(V);
  return C ? C : Values.lookup(V);
}

ConstantInt *ConstantRun::next() {
  if (!Runnable)
    return nullptr;
  for (auto [Phi, Now] : zip_equal(Phis, State))
    Values[Phi] = Now;
  for (Instruction *I : Order) {
    SmallVector<Constant *, 4> Operands;
    for (Value *Operand : I->operands())
      Operands.push_back(valueOf(Operand));
    // A fold may fail on an instruction that this iteration does not run.
    Values[I] = is_contained(Operands, nullptr)
                    ? nullptr
                    : ConstantFoldInstOperands(I, Operands, I->getDataLayout(),
                                               /*TLI=*/nullptr,
                                               /*AllowNonDeterministic=*/false);
  }
  for (auto [Phi, Now] : zip_equal(Phis, State))
    Now = valueOf(Phi->getIncomingValueForBlock(Latch));
  return dyn_cast_or_null<ConstantInt>(valueOf(Watched));
}
