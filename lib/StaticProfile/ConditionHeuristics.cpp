// The heuristics that look at what a branch compares.

#include "Condition.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace rbc;

using H = Heuristic;

Origin rbc::originOf(const Value *V) {
  V = stripCasts(V);
  if (const auto *Load = dyn_cast<LoadInst>(V);
      Load && isa<AllocaInst>(Load->getPointerOperand())) {
    V = lastStored(Load->getPointerOperand(), Load);
    if (!V)
      return Origin::Variable;
  }
  if (isa<CallBase>(V))
    return Origin::Result;
  if (match(V, m_And(m_Value(), m_Power2())))
    return Origin::Flag;
  if (match(V, m_And(m_Value(), m_Value())))
    return Origin::Bits;
  const auto *Load = dyn_cast<LoadInst>(V);
  if (!Load || isa<AllocaInst>(Load->getPointerOperand()))
    return Origin::Variable;
  if (isa<Constant>(Load->getPointerOperand()))
    return Origin::Global;
  const auto *Address = dyn_cast<GetElementPtrInst>(Load->getPointerOperand());
  return Address && Address->getSourceElementType()->isStructTy() &&
                 Address->getNumIndices() > 1
             ? Origin::Field
             : Origin::Element;
}

static Heuristic isZero(const Value *V) {
  bool IsPointer = V->getType()->isPointerTy();
  switch (originOf(V)) {
  case Origin::Result:
    return IsPointer                      ? H::NullResult
           : V->getType()->isIntegerTy(1) ? H::FalseResult
                                          : H::ZeroResult;
  case Origin::Field:
    return IsPointer ? H::NullField : H::ZeroField;
  case Origin::Global:
    return IsPointer ? H::NullField : H::ZeroGlobal;
  case Origin::Element:
    return IsPointer ? H::NullField : H::ZeroElement;
  case Origin::Flag:
    return H::FlagClear;
  case Origin::Bits:
    return H::BitsClear;
  case Origin::Variable:
    return IsPointer ? H::NullVariable : H::ZeroVariable;
  }
  llvm_unreachable("unknown origin");
}

static Heuristic areEqual(const Value *Left, const Value *Right) {
  if (isa<Constant>(Right) && cast<Constant>(Right)->isNullValue())
    return isZero(Left);
  if (Left->getType()->isPointerTy())
    return H::PointersEqual;
  const auto *Constant = dyn_cast<ConstantInt>(Right);
  if (Constant && Constant->isNegative())
    return H::EqualsNegative;
  Origin From = originOf(Left);
  if (From == Origin::Element)
    return H::ElementMatches;
  if (!Constant)
    return H::Equal;
  return From == Origin::Field || From == Origin::Bits ? H::TagMatches
                                                       : H::EqualsConstant;
}

static Heuristic isBelow(const APInt &Limit, CmpInst::Predicate Less) {
  if (ICmpInst::isSigned(Less) &&
      (Limit.isNegative() || (Limit.isZero() && ICmpInst::isLT(Less))))
    return H::Negative;
  if (Limit.isZero() || (Limit.isOne() && ICmpInst::isLT(Less)))
    return H::NotPositive;
  return Limit.ule(32)        ? H::BelowSmall
         : Limit.ult(1 << 15) ? H::BelowLarge
                              : H::BelowHuge;
}

static void markOrder(const Condition &Test, const ICmpInst &Compare,
                      BranchEvidence &Result) {
  CmpInst::Predicate Holds = Compare.getPredicate();
  bool IsLess = ICmpInst::isLT(Holds) || ICmpInst::isLE(Holds);
  unsigned Less = Test.successorIf(IsLess);
  if (const auto *Limit = dyn_cast<ConstantInt>(Compare.getOperand(1))) {
    Result.add(isBelow(Limit->getValue(),
                       IsLess ? Holds : Compare.getInversePredicate()),
               Less);
    return;
  }
  Result.add(Compare.getOperand(0)->getType()->isPointerTy() ? H::PointerBelow
                                                             : H::Below,
             Less);

  if (Origin From = originOf(Compare.getOperand(1));
      From == Origin::Field || From == Origin::Global)
    Result.add(H::BelowLimit, Less);
}

/// \p V as a constant, also if it calls a function that does nothing but return
/// one.
static const ConstantInt *asConstant(const Value *V) {
  const auto *Call = dyn_cast<CallBase>(V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  // Every file that has the call must have the body, to come to the same
  // estimate.
  if (!Callee || Callee->empty() || !Callee->isDiscardableIfUnused())
    return dyn_cast<ConstantInt>(V);
  const auto *Return = dyn_cast<ReturnInst>(Callee->front().getTerminator());
  return Return ? dyn_cast_or_null<ConstantInt>(Return->getReturnValue())
                : nullptr;
}

std::optional<bool> Condition::constantValue() const {
  if (const ConstantInt *Known = asConstant(Tested))
    return !Known->isZero();
  const auto *Compare = dyn_cast<ICmpInst>(Tested);
  const ConstantInt *Left =
      Compare ? asConstant(Compare->getOperand(0)) : nullptr;
  const ConstantInt *Right =
      Left ? asConstant(Compare->getOperand(1)) : nullptr;
  if (!Right || Left->getType() != Right->getType())
    return std::nullopt;
  return ICmpInst::compare(Left->getValue(), Right->getValue(),
                           Compare->getPredicate());
}

void rbc::markCondition(const Condition &Test, BranchEvidence &Result) {
  if (const auto *Compare = dyn_cast<ICmpInst>(Test.Tested)) {
    if (Compare->isEquality())
      Result.add(areEqual(Compare->getOperand(0), Compare->getOperand(1)),
                 Test.successorIf(Compare->isTrueWhenEqual()));
    else
      markOrder(Test, *Compare, Result);
  } else if (const auto *Floats = dyn_cast<FCmpInst>(Test.Tested)) {
    CmpInst::Predicate Holds = Floats->getPredicate();
    if (Holds == CmpInst::FCMP_UNO || Holds == CmpInst::FCMP_ORD)
      Result.add(H::NotANumber, Test.successorIf(Holds == CmpInst::FCMP_UNO));
    else if (Floats->isEquality())
      Result.add(H::FloatsEqual, Test.successorIf(Holds == CmpInst::FCMP_OEQ ||
                                                  Holds == CmpInst::FCMP_UEQ));
  } else if (!isa<Argument, PHINode>(Test.Tested)) {
    Result.add(isZero(Test.Tested), Test.successorIf(false));
  }
}

bool rbc::usesCompared(const Condition &Test, const BasicBlock &To) {
  const auto *Compare = dyn_cast<CmpInst>(Test.Tested);
  if (!Compare)
    return false;
  const Value *Variable = stripCasts(Compare->getOperand(0));
  if (const auto *Load = dyn_cast<LoadInst>(Variable);
      Load && isa<AllocaInst>(Load->getPointerOperand()))
    Variable = Load->getPointerOperand();
  constexpr unsigned MaxScanned = 12;
  unsigned Scanned = 0;
  for (const Instruction &I : To) {
    if (++Scanned > MaxScanned)
      break;
    if (!isa<StoreInst>(I) && is_contained(I.operands(), Variable) &&
        !I.isLifetimeStartOrEnd())
      return true;
  }
  return false;
}
