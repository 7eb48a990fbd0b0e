#include "Condition.h"
#include "Weights.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include <cmath>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace rbc;

/// Bounds every walk, since unreachable code can use its own result.
constexpr unsigned MaxSteps = 16;

const Value *rbc::stripCasts(const Value *V) {
  for (unsigned Step = 0; Step < MaxSteps && isa<CastInst>(V); ++Step)
    V = cast<CastInst>(V)->getOperand(0);
  return V;
}

/// Whether the hint says that its operand is likely not to be zero.
static std::optional<bool> expectsNonZero(const IntrinsicInst &Expect) {
  const auto *Value = dyn_cast<ConstantInt>(Expect.getArgOperand(1));
  if (!Value)
    return std::nullopt;
  const APFloat *Chance;
  bool IsUnlikely = Expect.arg_size() == 3 &&
                    match(Expect.getArgOperand(2), m_APFloat(Chance)) &&
                    Chance->convertToDouble() < 0.5;
  return Value->isZero() == IsUnlikely;
}

Condition::Condition(const BranchInst &Branch) : Tested(Branch.getCondition()) {
  for (unsigned Step = 0; Step < MaxSteps; ++Step) {
    const Value *Inner;
    if (const auto *Compare = dyn_cast<ICmpInst>(Tested)) {
      if (!Compare->isEquality() || !match(Compare->getOperand(1), m_ZeroInt()))
        return;
      Inner = stripCasts(Compare->getOperand(0));
      if (!Inner->getType()->isIntegerTy(1) && !isExpectation(Inner))
        return;
      Negated ^= Compare->getPredicate() == ICmpInst::ICMP_EQ;
    } else if (isExpectation(Tested)) {
      const auto *Expect = cast<IntrinsicInst>(Tested);
      if (std::optional<bool> NonZero = expectsNonZero(*Expect))
        Expected = successorIf(*NonZero);
      Inner = stripCasts(Expect->getArgOperand(0));
    } else if (Tested->getType()->isIntegerTy(1) &&
               match(Tested, m_Not(m_Value(Inner)))) {
      Negated = !Negated;
    } else if (const auto *Phi = dyn_cast<PHINode>(Tested)) {
      // Of `a && b` as a value, only b is left to test here.
      Inner = find_singleton<Value>(Phi->incoming_values(), [](Value *V, bool) {
        return isa<Constant>(V) ? nullptr : V;
      });
      if (!Inner || !Phi->getType()->isIntegerTy(1))
        return;
    } else {
      return;
    }
    Tested = Inner;
  }
}

static std::optional<int64_t> constantValue(const Value *V) {
  const auto *C = dyn_cast_or_null<ConstantInt>(V);
  return C ? C->getValue().trySExtValue() : std::nullopt;
}

/// If \p V adds a constant to a value, that constant; \p V becomes the value.
static std::optional<double> peelIncrement(const Value *&V) {
  const auto *Sum = dyn_cast<BinaryOperator>(V);
  if (!Sum || (Sum->getOpcode() != Instruction::Add &&
               Sum->getOpcode() != Instruction::Sub))
    return std::nullopt;
  std::optional<int64_t> Amount = constantValue(Sum->getOperand(1));
  if (!Amount)
    return std::nullopt;
  V = stripCasts(Sum->getOperand(0));
  return Sum->getOpcode() == Instruction::Add ? double(*Amount)
                                              : -double(*Amount);
}

const Value *rbc::lastStored(const Value *Slot, const Instruction *Before) {
  for (unsigned Step = 0; Before && Step < MaxSteps; ++Step) {
    const auto *Store = dyn_cast<StoreInst>(Before);
    if (Store && Store->getPointerOperand() == Slot)
      return stripCasts(Store->getValueOperand());
    if (const Instruction *Previous = Before->getPrevNode())
      Before = Previous;
    else if (const BasicBlock *BB = Before->getParent()->getSinglePredecessor())
      Before = BB->getTerminator();
    else
      break;
  }
  return nullptr;
}

/// How many of First, First + Step, ... satisfy `x Holds Bound` in a row.
static std::optional<double> countWhile(CmpInst::Predicate Holds, double First,
                                        double Step, double Bound) {
  double Steps = (Bound - First) / Step;
  if (Step == 0 || Steps < 0 || Holds == CmpInst::ICMP_EQ)
    return std::nullopt;
  if (Holds == CmpInst::ICMP_NE)
    return Steps == std::floor(Steps) ? std::optional(Steps) : std::nullopt;
  if ((ICmpInst::isLT(Holds) || ICmpInst::isLE(Holds)) != (Step > 0))
    return std::nullopt;
  return CmpInst::isStrictPredicate(Holds) ? std::ceil(Steps)
                                           : std::floor(Steps) + 1;
}

std::optional<double> rbc::constantTrips(const Condition &Test, unsigned Stay,
                                         const BasicBlock &Header,
                                         const LoopForest &Loops) {

  const auto *Compare = dyn_cast<ICmpInst>(Test.Tested);
  std::optional<int64_t> Bound =
      Compare ? constantValue(Compare->getOperand(1)) : std::nullopt;
  if (!Bound || !Header.hasNPredecessors(2))
    return std::nullopt;
  const BasicBlock *Before = *pred_begin(&Header);
  const BasicBlock *Latch = *std::next(pred_begin(&Header));
  if (Loops.contains(Header.getNumber(), Before->getNumber()))
    std::swap(Before, Latch);

  const Value *Variable = stripCasts(Compare->getOperand(0));
  double Offset = peelIncrement(Variable).value_or(0);
  const Value *Initial = nullptr, *Next = nullptr, *Slot = nullptr;
  if (const auto *Phi = dyn_cast<PHINode>(Variable);
      Phi && Phi->getParent() == &Header) {
    Initial = Phi->getIncomingValueForBlock(Before);
    Next = Phi->getIncomingValueForBlock(Latch);
  } else if ((Slot = getLoadStorePointerOperand(Variable))) {
    Initial = lastStored(Slot, Before->getTerminator());
    Next = lastStored(Slot, Latch->getTerminator());
  }
  std::optional<int64_t> Start = constantValue(Initial);
  if (!Start || !Next)
    return std::nullopt;
  const Value *Previous = Next;
  std::optional<double> Step = peelIncrement(Previous);
  if (!Step || (Slot ? getLoadStorePointerOperand(Previous) != Slot
                     : Previous != Variable))
    return std::nullopt;
  if (Slot && lastStored(Slot, cast<Instruction>(Variable)) == Next)
    Offset += *Step;

  return countWhile(Test.successorIf(true) == Stay
                        ? Compare->getPredicate()
                        : Compare->getInversePredicate(),
                    *Start + Offset, *Step, *Bound);
}
