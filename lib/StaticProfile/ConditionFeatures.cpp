// The features that describe what a branch compares.

#include "BlockTraits.h"
#include "Condition.h"

using namespace llvm;
using namespace rbc;

using H = Heuristic;

/// \p Kinds are the features for a call's result, a field, an element, a global
/// and a computed value.
static void addOrigin(const Value *V, const std::array<H, 5> &Kinds,
                      BranchEvidence &Result) {
  if (Origin From = originOf(V); From <= Origin::Global)
    Result.addToBoth(Kinds[to_underlying(From)]);
  else
    Result.addToBoth(Kinds.back(),
                     isa<BinaryOperator, GetElementPtrInst>(stripCasts(V)));
}

/// \p IfTrue is the successor for a result other than zero.
static void addCallee(const Value *V, unsigned IfTrue, BranchEvidence &Result) {
  const auto *Call = dyn_cast<CallBase>(stripCasts(V));
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee)
    return;
  // In a mangled name, `eq` is operator==, `ne` operator!= and `cvb` operator
  // bool.
  StringRef Name = Callee->getName().take_front(96);
  if (Name.starts_with("_ZSteq") || mentions(Name, {"eqE", "eqI", "qual"}))
    Result.add(H::CallEqual, IfTrue);
  else if (Name.starts_with("_ZStne") ||
           mentions(Name, {"neE", "neI", "cmp", "ompare"}))
    Result.add(H::CallEqual, !IfTrue);
  else if (Name.contains("mpty"))
    Result.add(H::CallEmpty, IfTrue);
  else if (Name.contains("cvbE"))
    Result.add(H::CallValid, IfTrue);
  else if (mentions(Name, {"is", "Is", "has", "Has"}))
    Result.add(H::CallIs, IfTrue);
}

static H asWritten(CmpInst::Predicate Holds) {
  // The low bits of a floating-point predicate say less, greater and equal.
  if (CmpInst::isFPPredicate(Holds)) {
    static constexpr H ByBits[] = {H::WrittenUnequal, H::WrittenEqual,
                                   H::WrittenGreater, H::WrittenGreaterOrEqual,
                                   H::WrittenLess,    H::WrittenLessOrEqual,
                                   H::WrittenUnequal, H::WrittenEqual};
    return ByBits[Holds % std::size(ByBits)];
  }
  return Holds == CmpInst::ICMP_EQ ? H::WrittenEqual
         : ICmpInst::isLT(Holds)   ? H::WrittenLess
         : ICmpInst::isLE(Holds)   ? H::WrittenLessOrEqual
         : ICmpInst::isGT(Holds)   ? H::WrittenGreater
         : ICmpInst::isGE(Holds)   ? H::WrittenGreaterOrEqual
                                   : H::WrittenUnequal;
}

/// Whether \p To assigns to what is compared, as in `if (x > max) max = x`.
static bool recordsExtreme(const CmpInst &Compare, const BasicBlock &To) {
  constexpr unsigned MaxScanned = 12;
  for (const Value *Side : Compare.operand_values()) {
    if (isa<Constant>(Side))
      continue;
    const Value *Address = getLoadStorePointerOperand(stripCasts(Side));
    unsigned Scanned = 0;
    for (auto I = To.begin();
         Address && I != To.end() && ++Scanned < MaxScanned; ++I)
      if (isa<StoreInst>(I) && I->getOperand(1) == Address)
        return true;
    // In SSA form the variable is a phi of the block that follows.
    if (const BasicBlock *Merge = To.getSingleSuccessor())
      for (const PHINode &Phi : Merge->phis()) {
        if (++Scanned > MaxScanned)
          break;
        if (Phi.getNumIncomingValues() == 2 &&
            Phi.getIncomingValue(Phi.getIncomingBlock(0) == &To) == Side)
          return true;
      }
  }
  return false;
}

void rbc::addConditionFeatures(const Condition &Test, const BranchInst &Branch,
                               BranchEvidence &Result) {
  Result.add(H::OnTrue, 0);
  unsigned IfTrue = Test.successorIf(true);
  const auto *Compare = dyn_cast<CmpInst>(Test.Tested);
  const Value *Left = Compare ? Compare->getOperand(0) : Test.Tested;
  addOrigin(Left,
            {H::LeftResult, H::LeftField, H::LeftElement, H::LeftGlobal,
             H::LeftComputed},
            Result);
  if (!Compare)
    return addCallee(Left, IfTrue, Result);

  const Value *Right = Compare->getOperand(1);
  const auto *Number = dyn_cast<ConstantInt>(Right);
  if (Number && Number->isZero() && Compare->isEquality())
    addCallee(Left, IfTrue ^ Compare->isTrueWhenEqual(), Result);
  if (isa<Constant>(Right))
    Result.addToBoth(H::WithConstant);
  else
    addOrigin(Right,
              {H::RightResult, H::RightField, H::RightElement, H::RightGlobal,
               H::RightComputed},
              Result);
  Result.add(asWritten(Compare->getPredicate()), IfTrue);
  if (!Compare->isEquality())
    for (unsigned Successor : {0, 1})
      Result.add(H::RecordsExtreme, Successor,
                 recordsExtreme(*Compare, *Branch.getSuccessor(Successor)));

  bool IsByte = stripCasts(Left)->getType()->isIntegerTy(8);
  Result.addToBoth(H::OfBytes, IsByte);
  Result.addToBoth(H::OfWords, Left->getType()->isIntegerTy(64));
  Result.addToBoth(H::OfFloats, isa<FCmpInst>(Compare));
  Result.addToBoth(H::OfPointers, Left->getType()->isPointerTy());
  Result.addToBoth(H::Unsigned, Compare->isUnsigned());
  Result.addToBoth(H::WithOne, Number && Number->isOne());
  Result.addToBoth(H::WithCharacter, IsByte && Number &&
                                         Number->getValue().uge('\t') &&
                                         Number->getValue().ule('~'));
}
