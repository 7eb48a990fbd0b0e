// Counts how often a loop's back edges are taken.
//
//   for each exit that runs in every iteration:
//     count = the first iteration in which its condition leaves the loop
//   the loop's count is the least of these, and exact if no exit is unknown
//
// A count comes from solving `counter != limit` modulo the width, from dividing
// the distance in `counter < limit` when the counter cannot jump the limit,
// from the bits that a shifted value has, or from running constants.

#include "ConstantRun.h"
#include "rbc/ScevLite/ScevLite.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace rbc;

static constexpr unsigned MaxConstantIterations = 128, MaxConditionNesting = 4;

/// How many low bits of \p E are known to be zero.
static unsigned knownTrailingZeros(const Expr *E) {
  if (!E->isConstant() && E->Kind != ExprKind::Sum)
    return 0;
  uint64_t Bits = E->Bits;
  for (uint64_t Coefficient : E->Coefficients)
    Bits |= Coefficient;
  return countr_zero(Bits);
}

namespace rbc {

class ExitCounter {
  using Reading = ScevLite::Reading;

public:
  ExitCounter(ScevLite &SL, const Loop &L) : SL(SL), A(SL.Exprs), L(L) {}

  BackedgeCount run() {
    SmallVector<BasicBlock *, 4> Exits =
        SL.getControllingExits(L, &HasUnknownExit);
    IsSoleTest = Exits.size() == 1 && !HasUnknownExit;
    for (BasicBlock *Exit : Exits) {
      Exiting = Exit;
      countTerminator(*Exit->getTerminator());
    }
    if (Count.SymbolicMax && (!HasUnknownExit || Count.SymbolicMax->isZero()))
      Count.Exact = Count.SymbolicMax;
    return Count;
  }

private:
  ConstantRange range(const Expr *E) {
    return SL.rangeOf(E, /*UseCounts=*/false);
  }

  const Expr *solved(Value *V, Reading As = Reading::Wrapping) {
    return SL.solve(SL.symbolicAt(V, &L, As), L);
  }

  void limitTo(uint64_t Max) {
    Count.ConstantMax = std::min(Count.ConstantMax.value_or(Max), Max);
  }

  /// Records one way out of the loop, taken in iteration \p N if not null.
  void record(const Expr *N) {
    if (!N || N->Size > ScevLite::MaxSize) {
      HasUnknownExit = true;
      return;
    }
    limitTo(range(N).getUnsignedMax().getZExtValue());
    if (const Expr *Earlier = Count.SymbolicMax) {
      unsigned Width = std::max(N->Width, Earlier->Width);
      Earlier = A.resize(Earlier, Width);
      N = A.binary(Operation::UMin, Earlier, A.resize(N, Width));
    }
    Count.SymbolicMax = N->Size <= ScevLite::MaxSize ? N : Count.SymbolicMax;
    HasUnknownExit |= Count.SymbolicMax != N;
  }

  void countTerminator(Instruction &Terminator) {
    if (auto *Branch = dyn_cast<BranchInst>(&Terminator))
      return countCondition(Branch->getCondition(),
                            L.contains(Branch->getSuccessor(0)), 0);
    auto *Switch = dyn_cast<SwitchInst>(&Terminator);
    if (!Switch || !L.contains(Switch->getDefaultDest()))
      return record(nullptr);
    auto Leaves = [&](auto Case) {
      return !L.contains(Case.getCaseSuccessor());
    };
    IsSoleTest &= count_if(Switch->cases(), Leaves) == 1;
    for (auto Case : make_filter_range(Switch->cases(), Leaves))
      record(countComparison(
          {CmpInst::ICMP_NE, Switch->getCondition(), Case.getCaseValue()}));
  }

  /// The loop goes on while \p Condition equals \p Stay.
  void countCondition(Value *Condition, bool Stay, unsigned Nesting) {
    Value *X, *Y;
    if (Nesting < MaxConditionNesting) {
      if (match(Condition, m_Not(m_Value(X))))
        return countCondition(X, !Stay, Nesting + 1);
      if (Stay ? match(Condition, m_LogicalAnd(m_Value(X), m_Value(Y)))
               : match(Condition, m_LogicalOr(m_Value(X), m_Value(Y)))) {
        IsSoleTest = false;
        countCondition(X, Stay, Nesting + 1);
        return countCondition(Y, Stay, Nesting + 1);
      }
    }
    if (auto *Fixed = dyn_cast<ConstantInt>(Condition);
        Fixed && Fixed->isOne() == Stay)
      return;
    const Expr *N = nullptr;
    if (auto *Cmp = dyn_cast<ICmpInst>(Condition)) {
      N = countComparison(
          {Stay ? Cmp->getPredicate() : Cmp->getInversePredicate(),
           Cmp->getOperand(0), Cmp->getOperand(1)});
      if (!N && Nesting == 0)
        for (Value *Operand : Cmp->operands())
          limitToTruncatedWidth(Operand);
    }
    record(N ? N : countByRunning(Condition, Stay));
  }

  /// A branch on poison is undefined, so a counter that it tests through
  /// `trunc nuw` fits the narrow type in each iteration that completes.
  void limitToTruncatedWidth(Value *Tested) {
    Value *Wide;
    if (!match(Tested, m_NUWTrunc(m_Value(Wide))) ||
        !SL.isAnalyzable(Wide->getType()))
      return;
    const Expr *Counter = solved(Wide);
    uint64_t Max = maxUIntN(Tested->getType()->getIntegerBitWidth());
    if (Counter->Scope == &L && Counter->isAffine() &&
        Counter->step()->isOne() && Counter->start()->isConstant() &&
        Counter->start()->Bits <= Max)
      limitTo(Max - Counter->start()->Bits + 1);
  }

  const Expr *countByRunning(Value *Condition, bool Stay) {
    ConstantRun Run(Condition, L);
    for (unsigned I = 0; I != MaxConstantIterations; ++I) {
      ConstantInt *Now = Run.next();
      if (!Now)
        break;
      if (Now->isOne() != Stay)
        return A.constant(32, I);
    }
    return nullptr;
  }

  /// Whether only the test at hand can end the loop, and no iteration can hang.
  bool isOnlyWayOut() const {
    return IsSoleTest && (L.isInnermost() || isMustProgress(&L)) &&
           all_of(L.blocks(), [](const BasicBlock *BB) {
             return isGuaranteedToTransferExecutionToSuccessor(BB);
           });
  }

  /// Whether even the last iteration gets to the test at hand.
  bool isTestedInEveryIteration() const {
    return (IsSoleTest && L.getExitingBlock() == L.getHeader() &&
            isGuaranteedToTransferExecutionToSuccessor(L.getHeader())) ||
           isOnlyWayOut();
  }

  /// Whether it is undefined behaviour for the test at hand never to fail.
  bool mustFail() const {
    auto MakesProgress = [](const Instruction &I) {
      const auto *Store = dyn_cast<StoreInst>(&I);
      return Store ? !Store->isSimple() : I.mayWriteToMemory();
    };
    auto HasProgress = [&](const BasicBlock *BB) {
      return any_of(*BB, MakesProgress);
    };
    return isOnlyWayOut() &&
           (isFinite(&L) ||
            (isMustProgress(&L) && none_of(L.blocks(), HasProgress)));
  }

  /// Whether \p V is poison rather than wrap past the end of its type while
  /// it takes the steps of \p Counter, read as signed.
  bool cannotWrap(Value *V, const Expr *Counter, bool Signed) {
    const Expr *Integer =
        solved(V, Signed ? Reading::Signed : Reading::Unsigned);
    if (!Integer->isAffine())
      return false;
    const Expr *Step = Integer->step();
    if (Step->isConstant())
      return Counter->step()->isConstant() &&
             Step->signedBits() == Counter->step()->signedBits();
    return Step == SL.read(Counter->step(), Reading::Signed) ||
           range(Step).getMinSignedBits() <= Counter->Width;
  }

  /// The loop goes on while \p Test holds.
  const Expr *countComparison(Comparison Test) {
    if (!SL.isAnalyzable(Test.LHS->getType()))
      return nullptr;
    const Expr *Counter = solved(Test.LHS), *Limit = solved(Test.RHS);
    if (Limit->Scope == &L && Limit->isExact() &&
        (Counter->Scope != &L || !Counter->isExact())) {
      Test = Test.swapped();
      std::swap(Counter, Limit);
    }
    if (Counter->Scope != &L || !Counter->isExact())
      return nullptr;
    if (Counter->Kind == ExprKind::Chain && Counter->Op != Operation::Add)
      return countShifts(Test.Predicate, Counter, Limit);
    if (ICmpInst::isEquality(Test.Predicate))
      return countEquality(Test, Counter, Limit);
    if (Limit->Scope != &L)
      limitToPeriod(Counter);
    if (Counter->isExtension())
      Counter = widenCounter(Test.Predicate, Counter, Limit);
    return Counter->isAffine() ? countOrdered(Test, Counter, Limit) : nullptr;
  }

  /// A test that must fail does so before its counter repeats a value.
  void limitToPeriod(const Expr *Counter) {
    const Expr *Chain = Counter->isExtension() ? Counter->Operands[0] : Counter;
    if (!Chain->isAffine() || !Chain->step()->isConstant())
      return;
    unsigned Bits = Chain->Width - countr_zero(Chain->step()->Bits);
    if (Bits < Counter->Width && mustFail())
      limitTo(maxUIntN(Bits));
  }

  /// In `zext(i) < n`, a unit step meets any limit that it can meet unwrapped.
  const Expr *widenCounter(CmpInst::Predicate Predicate, const Expr *Counter,
                           const Expr *Limit) {
    const Expr *Narrow = Counter->Operands[0];
    bool Signed = Counter->Kind == ExprKind::SignExtend;
    if (!Narrow->isAffine() || !Narrow->step()->isConstant() ||
        Limit->Scope == &L || (Signed && !CmpInst::isSigned(Predicate)))
      return Counter;
    bool Up = ICmpInst::isLT(Predicate) || ICmpInst::isLE(Predicate);
    if (Narrow->step()->signedBits() != (Up ? 1 : -1))
      return Counter;
    unsigned Width = Counter->Width;
    APInt Last =
        Up ? APInt::getMaxValue(Narrow->Width) : APInt(Narrow->Width, 0);
    if (Signed)
      Last.flipBit(Narrow->Width - 1);
    ConstantRange End(Signed ? Last.sext(Width) : Last.zext(Width));
    if (!End.icmp(CmpInst::getInversePredicate(Predicate), range(Limit)) &&
        !mustFail())
      return Counter;
    return A.chain(Operation::Add, A.extend(Narrow->start(), Width, Signed),
                   A.constant(Width, Up ? 1 : -1), L);
  }

  const Expr *countEquality(const Comparison &Test, const Expr *Counter,
                            const Expr *Limit) {
    if (Counter->isExtension() && Limit->Scope != &L) {
      const Expr *Low = A.truncate(Limit, Counter->Operands[0]->Width);
      if (A.extend(Low, Limit->Width, Counter->Kind == ExprKind::SignExtend) ==
          Limit) {
        Counter = Counter->Operands[0];
        Limit = Low;
      }
    }
    const Expr *Gap = A.subtract(Counter, Limit);
    if (Gap->Scope != &L || !Gap->isAffine() || !Gap->step()->isConstant())
      return nullptr;
    unsigned Width = Gap->Width;
    const Expr *One = A.constant(Width, 1);
    if (Test.Predicate == CmpInst::ICMP_EQ)
      return A.subtract(One, A.binary(Operation::UMin, Gap->start(), One));

    // Solve Step * n = Distance.
    APInt Step = Gap->step()->constant();
    const Expr *Distance = A.scale(Gap->start(), Step.isNegative() ? 1 : -1);
    Step = Step.abs();
    auto Divide = [&](uint64_t By) {
      return A.binary(Operation::UDiv, Distance, A.constant(Width, By));
    };
    unsigned Twos = Step.countr_zero();
    if (Step.isOne())
      return Distance;
    if (!Distance->isConstant() && Limit->Scope != &L && Counter->isAffine() &&
        Counter->Width == SL.widthOf(Test.LHS) && isOnlyWayOut() &&
        (cannotWrap(Test.LHS, Counter, /*Signed=*/true) ||
         cannotWrap(Test.LHS, Counter, /*Signed=*/false)))
      return Divide(Step.getZExtValue());
    if (knownTrailingZeros(Distance) < Twos &&
        (Distance->isConstant() || !mustFail()))
      return nullptr;
    const Expr *Halved = Divide(uint64_t(1) << Twos);
    if (Step.isPowerOf2())
      return Halved;
    uint64_t Inverse = Step.lshr(Twos).multiplicativeInverse().getZExtValue();
    return A.resize(A.truncate(A.scale(Halved, Inverse), Width - Twos), Width);
  }

  /// Whether a guard before the loop shows that \p Start has not passed
  /// \p Limit. Only a loop that tests at its end needs such a guard.
  bool startsInside(CmpInst::Predicate Strict, const Expr *Start,
                    const Expr *Limit) {
    if (!L.isLoopLatch(Exiting))
      return false;
    const Expr *Before = A.add(Start, ICmpInst::isLT(Strict) ? -1 : 1);
    for (Comparison Guard : collectGuards(*L.getHeader(), SL.DT)) {
      if (Guard.Predicate == CmpInst::getSwappedPredicate(Strict))
        Guard = Guard.swapped();
      if (Guard.Predicate != Strict || !SL.isAnalyzable(Guard.LHS->getType()) ||
          SL.symbolicAt(Guard.RHS, &L) != Limit)
        continue;
      if (is_contained({Start, Before}, SL.symbolicAt(Guard.LHS, &L)))
        return true;
    }
    return false;
  }

  /// Rounds up. \p Step is not zero.
  const Expr *divideUp(const Expr *Distance, const Expr *Step) {
    if (Step->isOne())
      return Distance;
    const Expr *Slack = A.add(Step, -1);
    if (range(Distance).unsignedAddMayOverflow(range(Slack)) ==
        ConstantRange::OverflowResult::NeverOverflows)
      return A.binary(Operation::UDiv, A.add(Distance, Slack), Step);
    const Expr *Any =
        A.binary(Operation::UMin, Distance, A.constant(Step->Width, 1));
    return A.add(Any,
                 A.binary(Operation::UDiv, A.subtract(Distance, Any), Step));
  }

  const Expr *countOrdered(const Comparison &Test, const Expr *Counter,
                           const Expr *Limit) {
    CmpInst::Predicate Strict = CmpInst::getStrictPredicate(Test.Predicate);
    bool Up = ICmpInst::isLT(Strict), Signed = CmpInst::isSigned(Strict);
    bool Inclusive = Strict != Test.Predicate;
    unsigned Width = Counter->Width;
    const Expr *Start = Counter->start();
    const Expr *Step = A.scale(Counter->step(), Up ? 1 : -1);
    auto CannotWrap = [&] { return cannotWrap(Test.LHS, Counter, Signed); };

    // Positions are measured from the end of the type that the counter leaves.
    auto Position = [&](const Expr *E) {
      ConstantRange R = range(E);
      if (Signed)
        R = R.subtract(APInt::getSignedMinValue(Width));
      return Up ? R : R.binaryNot();
    };
    APInt First = Position(Start).getUnsignedMin();
    APInt Last = Position(Limit).getUnsignedMax();
    ConstantRange Steps = range(Step);
    bool Advances = Steps.isAllPositive();
    // No counter gets past the end of its type, so the limit is not there.
    if (Inclusive && Last.isMaxValue() && Limit->Scope != &L && mustFail())
      --Last;
    // The counter first fails the test at most Step - 1 past a strict limit.
    bool HasRoom = Advances && (~Last).uge(Steps.getUnsignedMax() - !Inclusive);

    if (Advances && Last.ugt(First) && (HasRoom || CannotWrap())) {
      APInt Before = (Last - First - !Inclusive).udiv(Steps.getUnsignedMin());
      if (!Before.isMaxValue())
        limitTo(Before.getZExtValue() + 1);
      // The value that fails the test must fit the type too.
      if (!HasRoom && isTestedInEveryIteration())
        limitTo((~First).udiv(Steps.getUnsignedMin()).getZExtValue());
    }
    if (Limit->Scope == &L)
      return Limit->isAffine() ? countApproach(Test, Counter, Limit) : nullptr;
    if (!Advances) {
      // If the test holds at first, only a step towards the limit can fail it.
      if (Step->isConstant() || !CannotWrap() || !mustFail())
        return nullptr;
      Step = A.binary(Operation::UMax, Step, A.constant(Width, 1));
    } else if (!HasRoom && !CannotWrap() &&
               // A power of two that wraps only visits the same values again.
               !(Step->isConstant() && isPowerOf2_64(Step->Bits) &&
                 mustFail())) {
      return nullptr;
    }

    if (Inclusive) {
      if (!First.isZero() && Last.isMaxValue()) {
        Start = A.add(Start, Up ? -1 : 1);
      } else if (!Last.isMaxValue() || isOnlyWayOut()) {
        Limit = A.add(Limit, Up ? 1 : -1);
      } else if (Width < Algebra::MaxWidth) {
        // One past the limit needs one more bit.
        Start = A.extend(Start, Algebra::MaxWidth, Signed);
        Limit = A.add(A.extend(Limit, Algebra::MaxWidth, Signed), Up ? 1 : -1);
        Step = A.extend(Step, Algebra::MaxWidth, /*Signed=*/false);
        Strict = ICmpInst::getSignedPredicate(Strict);
      } else {
        return nullptr;
      }
    }
    return countSteps(Strict, Start, Limit, Step);
  }

  /// `for (; low < high; low++, high--)`.
  const Expr *countApproach(const Comparison &Test, const Expr *Counter,
                            const Expr *Limit) {
    bool Signed = CmpInst::isSigned(Test.Predicate);
    int Way = ICmpInst::isLT(Test.Predicate) ? 1 : -1;
    const Expr *Ahead = A.scale(Counter->step(), Way);
    const Expr *Back = A.scale(Limit->step(), -Way);
    if (!CmpInst::isStrictPredicate(Test.Predicate) ||
        !range(Ahead).isAllPositive() || !range(Back).isAllPositive() ||
        !cannotWrap(Test.LHS, Counter, Signed) ||
        !cannotWrap(Test.RHS, Limit, Signed))
      return nullptr;
    return countSteps(Test.Predicate, Counter->start(), Limit->start(),
                      A.add(Ahead, Back));
  }

  /// How many steps of a positive size it takes to make \p Strict false.
  const Expr *countSteps(CmpInst::Predicate Strict, const Expr *Start,
                         const Expr *Limit, const Expr *Step) {
    bool Up = ICmpInst::isLT(Strict), Signed = CmpInst::isSigned(Strict);
    if (!range(Start).icmp(CmpInst::getNonStrictPredicate(Strict),
                           range(Limit)) &&
        !startsInside(Strict, Start, Limit))
      Limit = A.binary(Signed ? (Up ? Operation::SMax : Operation::SMin)
                              : (Up ? Operation::UMax : Operation::UMin),
                       Start, Limit);
    return divideUp(Up ? A.subtract(Limit, Start) : A.subtract(Start, Limit),
                    Step);
  }

  /// `while (x > limit) x /= d`, which is exact for powers of two.
  const Expr *countShifts(CmpInst::Predicate Predicate, const Expr *Counter,
                          const Expr *Limit) {
    if (!Counter->step()->isConstant() || !Limit->isConstant())
      return nullptr;
    unsigned Width = Counter->Width;
    APInt Divisor = Counter->step()->constant();
    if (Counter->Op == Operation::AShr)
      Divisor = APInt(Width, 1).shl(Divisor);
    else if (Counter->Op != Operation::UDiv && Counter->Op != Operation::SDiv)
      return nullptr;
    ConstantRange Stays =
        ConstantRange::makeExactICmpRegion(Predicate, Limit->constant());
    if (Divisor.sle(1) || Stays.contains(APInt(Width, 0)) || Stays.isEmptySet())
      return nullptr;

    const Expr *Start = Counter->start();
    APInt Top = APInt::getMaxValue(Width);
    if (Counter->Op != Operation::UDiv) {
      if (!Stays.isAllNonNegative() && !range(Start).isAllNonNegative()) {
        if (Counter->Op == Operation::SDiv)
          limitTo(divideCeil(Width, Divisor.logBase2()));
        return nullptr;
      }
      Start = A.binary(Operation::SMax, Start, A.constant(Width, 0));
      Top = APInt::getSignedMaxValue(Width);
    }
    limitTo(divideCeil(Width, Divisor.logBase2()));
    if (!Divisor.isPowerOf2() || !Stays.contains(Top))
      return nullptr;
    // x / 2^n >= least just when x / least >= 2^n.
    const Expr *Least =
        A.constant(Width, Stays.getUnsignedMin().getZExtValue());
    return divideUp(A.activeBits(A.binary(Operation::UDiv, Start, Least)),
                    A.constant(Width, Divisor.logBase2()));
  }

  ScevLite &SL;
  Algebra &A;
  const Loop &L;
  BackedgeCount Count;
  const BasicBlock *Exiting = nullptr;
  bool HasUnknownExit = false;
  /// Whether the comparison at hand is the only one that leaves the loop.
  bool IsSoleTest = false;
};

} // namespace rbc

SmallVector<BasicBlock *, 4>
ScevLite::getControllingExits(const Loop &L, bool *HasOthers) const {
  BasicBlock *Last = nullptr;
  for (BasicBlock *Latch : predecessors(L.getHeader()))
    if (L.contains(Latch))
      Last = Last ? DT.findNearestCommonDominator(Last, Latch) : Latch;
  SmallVector<BasicBlock *, 4> Exits;
  for (const DomTreeNode *Node = DT.getNode(Last);; Node = Node->getIDom()) {
    if (L.isLoopExiting(Node->getBlock()))
      Exits.push_back(Node->getBlock());
    if (Node->getBlock() == L.getHeader())
      break;
  }
  std::reverse(Exits.begin(), Exits.end());
  if (HasOthers) {
    size_t Seen = 0;
    *HasOthers = any_of(L.blocks(), [&](const BasicBlock *BB) {
      return L.isLoopExiting(BB) && ++Seen > Exits.size();
    });
  }
  return Exits;
}

BackedgeCount ScevLite::solvedCount(const Loop &L) {
  if (Nesting >= MaxNesting)
    return {};
  if (auto [Known, IsNew] = SolvedCounts.try_emplace(&L); !IsNew)
    return Known->second;
  SaveAndRestore Deeper(Nesting, Nesting + 1);
  BackedgeCount Count = ExitCounter(*this, L).run();
  return SolvedCounts[&L] = Count;
}
