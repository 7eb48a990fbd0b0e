#include "Interpreter.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace rbc;

ConstantInt *Interpreter::valueOf(Value *V) const {
  return isa<ConstantInt>(V) ? cast<ConstantInt>(V) : Values.lookup(V);
}

/// Whether \p I breaks a promise that one of its flags makes.
static bool breaksFlag(Instruction &I, const APInt &A, const APInt &B) {
  if (auto *Cmp = dyn_cast<ICmpInst>(&I))
    return Cmp->hasSameSign() && A.isNegative() != B.isNegative();
  if (auto *Or = dyn_cast<PossiblyDisjointInst>(&I))
    return Or->isDisjoint() && A.intersects(B);
  if (isa<ZExtInst>(I))
    return I.hasNonNeg() && A.isNegative();
  bool Signed, Unsigned;
  auto Try = [&](auto AsSigned, auto AsUnsigned) {
    (void)(A.*AsSigned)(B, Signed);
    (void)(A.*AsUnsigned)(B, Unsigned);
    return (Signed && I.hasNoSignedWrap()) ||
           (Unsigned && I.hasNoUnsignedWrap());
  };
  using Shift = APInt (APInt::*)(const APInt &, bool &) const;
  switch (I.getOpcode()) {
  case Instruction::Add:
    return Try(&APInt::sadd_ov, &APInt::uadd_ov);
  case Instruction::Sub:
    return Try(&APInt::ssub_ov, &APInt::usub_ov);
  case Instruction::Mul:
    return Try(&APInt::smul_ov, &APInt::umul_ov);
  case Instruction::Shl:
    return Try(Shift(&APInt::sshl_ov), Shift(&APInt::ushl_ov));
  default:
    return false;
  }
}

Constant *Interpreter::compute(Instruction &I) {
  ConstantInt *First = valueOf(I.getOperand(0));
  if (isa<FreezeInst>(I))
    return First ? First : ConstantInt::get(I.getType(), 1);
  if (isa<SelectInst>(I))
    return First ? valueOf(I.getOperand(First->isOne() ? 1 : 2)) : nullptr;

  SmallVector<Constant *, 4> Operands;
  for (Value *Operand : I.operands())
    if (!Operands.emplace_back(isa<Function>(Operand) ? cast<Constant>(Operand)
                                                      : valueOf(Operand)))
      return nullptr;
  if (isa<PtrToIntInst>(I))
    return First;
  if (auto *GEP = dyn_cast<GetElementPtrInst>(&I)) {
    SmallVector<Value *, 4> Indices(drop_begin(Operands));
    return ConstantInt::get(First->getType(),
                            First->getZExtValue() +
                                F.getDataLayout().getIndexedOffsetInType(
                                    GEP->getSourceElementType(), Indices));
  }
  if (!isa<CallInst>(I) &&
      breaksFlag(I, First->getValue(), Operands.back()->getUniqueInteger()))
    return nullptr;
  return ConstantFoldInstOperands(&I, Operands, F.getDataLayout());
}

Constant *Interpreter::access(Instruction &I, uint64_t Address) {
  auto *Ty = cast<IntegerType>(getLoadStoreType(&I));
  uint64_t Bits = 0;
  for (unsigned Byte = 0; Byte != Ty->getBitWidth() / 8; ++Byte, ++Address) {
    if (isa<StoreInst>(I))
      Memory[Address] = valueOf(I.getOperand(0))->getZExtValue() >> 8 * Byte;
    auto Written = Memory.find(Address);
    Bits |= (Written != Memory.end() ? Written->second : Address % 251)
            << 8 * Byte;
  }
  return ConstantInt::get(Ty, Bits);
}

void Interpreter::enter(BasicBlock *From, BasicBlock &To) {
  for (const Loop *L = LI.getLoopFor(From); L && !L->contains(&To);
       L = L->getParentLoop())
    leaving(*L);
  if (const Loop *L = LI.getLoopFor(&To); L && L->getHeader() == &To)
    Iterations[L] = L->contains(From) ? Iterations[L] + 1 : 0;
  SmallVector<ConstantInt *, 8> Incoming;
  for (PHINode &Phi : To.phis())
    Incoming.push_back(valueOf(Phi.getIncomingValueForBlock(From)));
  for (auto [Phi, Value] : zip_equal(To.phis(), Incoming))
    Values[&Phi] = Value;
}

Interpreter::Outcome Interpreter::run(ArrayRef<uint64_t> Arguments,
                                      unsigned MaxBlocks) {
  for (auto [Parameter, Bits] : zip_equal(F.args(), Arguments)) {
    unsigned Width = F.getDataLayout().getTypeSizeInBits(Parameter.getType());
    Values[&Parameter] =
        ConstantInt::get(F.getContext(), APInt(64, Bits).trunc(Width));
  }
  for (BasicBlock *BB = &F.getEntryBlock(); MaxBlocks--;) {
    for (Instruction &I : make_range(BB->begin(), std::prev(BB->end()))) {
      bool NeedsValues = I.mayReadOrWriteMemory() || I.isIntDivRem();
      if (NeedsValues &&
          !all_of(I.operands(), [&](Value *V) { return valueOf(V); }))
        return Outcome::Undefined;
      if (Value *Pointer = getLoadStorePointerOperand(&I))
        Values[&I] =
            cast<ConstantInt>(access(I, valueOf(Pointer)->getZExtValue()));
      else if (!isa<PHINode>(I))
        Values[&I] = dyn_cast_or_null<ConstantInt>(compute(I));
      if (I.isIntDivRem() && !Values[&I])
        return Outcome::Undefined;
      executed(I);
    }
    auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
    if (!Branch) {
      Result = valueOf(BB->getTerminator()->getOperand(0));
      return Outcome::Returned;
    }
    ConstantInt *Condition = Branch->isConditional()
                                 ? valueOf(Branch->getCondition())
                                 : ConstantInt::getTrue(F.getContext());
    if (!Condition)
      return Outcome::Undefined;
    BasicBlock *Next = Branch->getSuccessor(Condition->isZero());
    enter(std::exchange(BB, Next), *Next);
  }
  return Outcome::TimedOut;
}
