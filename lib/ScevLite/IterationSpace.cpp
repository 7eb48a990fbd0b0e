#include "IterationSpace.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace rbc;

static constexpr unsigned MaxSymbols = 64, MaxConverted = 128, MaxExits = 8;
static constexpr unsigned MaxAddressParts = 16;
static constexpr int64_t Invalid = INT64_MIN;

SmallVector<std::pair<Variable, Variable>, 4>
IterationSpace::pairsAt(unsigned Depth) const {
  SmallVector<std::pair<Variable, Variable>, 4> Pairs;
  for (unsigned I = 0; I <= Symbols.size(); ++I)
    if (I == 0 || Symbols[I - 1]->Depth == Depth)
      Pairs.emplace_back(variable(Depth, I, Side::Source),
                         variable(Depth, I, Side::Sink));
  return Pairs;
}

Polynomial IterationSpace::symbolFor(const Expr *E, Side S) {
  bool IsUnsigned = E->Kind == ExprKind::ZeroExtend;
  bool IsNarrow = IsUnsigned && E->Operands[0]->Width < E->Width;
  // This comes first so that it can bound E.
  Polynomial AsSigned = Invalid;
  if (IsNarrow)
    AsSigned =
        convert(SL.getAlgebra().extend(E->Operands[0], E->Width, true), S);

  if (E->Depth > MaxDepth || Symbols.size() == MaxSymbols)
    return Invalid;
  if (!is_contained(Symbols, E))
    Symbols.push_back(E);
  Polynomial Symbol = Polynomial::variable(
      variable(E->Depth, find(Symbols, E) - Symbols.begin() + 1, S));

  ConstantRange Range = SL.getRange(E);
  if (IsUnsigned)
    Facts.assume(Symbol);
  if (!Range.isFullSet() && (!IsUnsigned || Range.isAllNonNegative())) {
    Facts.assume(Symbol - Range.getSignedMin().getSExtValue());
    Facts.assume(-Symbol + Range.getSignedMax().getSExtValue());
  }
  if (AsSigned.isValid()) {
    Facts.assume(Symbol - AsSigned);
    ExtensionPairs.push_back(
        {Symbol, AsSigned, maxIntN(E->Operands[0]->Width)});
  }
  return Symbol;
}

Polynomial IterationSpace::convertTerm(const Expr *E, Side S) {
  if (const Expr *Exact = ExactForms.lookup({E, S}))
    return convert(Exact, S);
  const Expr *Chain = SL.replacePhi(E);
  if (Chain && (Chain->isAffine() || Chain->Depth < E->Depth))
    return convert(Chain, S);
  const Expr *Resolved = SL.resolve(E);
  // Resolving may have multiplied coefficients out, modulo the width.
  bool IsExact =
      Resolved->isConstant() ||
      (Resolved->isAffine() && Resolved->step()->isConstant() && !Chain);
  if (IsExact)
    return convert(Resolved, S);
  return symbolFor(Resolved->isExtension() ? Resolved : E, S);
}

Polynomial IterationSpace::convert(const Expr *E, Side S) {
  if (E->isConstant())
    return E->signedBits();
  if (E->Depth > MaxDepth || Converted.size() > MaxConverted)
    return Invalid;
  if (auto [Known, IsNew] = Converted.try_emplace({E, S}, Invalid); !IsNew)
    return Known->second;

  Polynomial P;
  if (E->Kind == ExprKind::Sum) {
    P = E->signedBits();
    for (auto [Part, Times] : zip_equal(E->Operands, E->Coefficients))
      P = P + convert(Part, S) * int64_t(Times);
  } else if (E->Kind == ExprKind::Product) {
    P = 1;
    for (const Expr *Factor : E->Operands)
      P = P * convert(Factor, S);
  } else if (E->isAffine()) {
    P = convert(E->start(), S);
    P = P + convert(E->step(), S) * Polynomial::variable(counter(E->Depth, S));
  } else {
    P = convertTerm(E, S);
  }
  return Converted[{E, S}] = P;
}

Polynomial IterationSpace::valueOf(Value *V, bool Signed, const Loop *UseLoop,
                                   Side S) {
  if (!SL.isAnalyzable(V->getType()))
    return Invalid;
  return convert(SL.symbolicAt(V, UseLoop,
                               Signed ? ScevLite::Reading::Signed
                                      : ScevLite::Reading::Unsigned),
                 S);
}

/// What is not negative just when the ordered comparison \p Test holds.
Polynomial IterationSpace::slackOf(Comparison Test, const Loop *UseLoop,
                                   Side S) {
  if (ICmpInst::isGT(Test.Predicate) || ICmpInst::isGE(Test.Predicate))
    Test = Test.swapped();
  bool Signed = CmpInst::isSigned(Test.Predicate);
  Polynomial Low = valueOf(Test.LHS, Signed, UseLoop, S);
  return valueOf(Test.RHS, Signed, UseLoop, S) - Low -
         ICmpInst::isLT(Test.Predicate);
}

/// Reads the exit test `i != n` as `i < n`, if i starts below n and must meet
/// it.
Polynomial IterationSpace::slackBeforeMeeting(Comparison Test, const Loop &L,
                                              Side S) {
  Variable Counter = counter(L.getLoopDepth(), S);
  for (auto Order : {CmpInst::ICMP_SLE, CmpInst::ICMP_ULE}) {
    Polynomial Gap = slackOf({Order, Test.LHS, Test.RHS}, &L, S);
    Polynomial Step = Gap.coefficientOf(Counter);
    if (!Gap.isValid() || Gap.highestVariable() != Counter ||
        !Step.isConstant() || Gap.gcd() % Step.constant() ||
        Gap.constant() % Step.constant())
      continue;
    if (Step.constant() > 0)
      Gap = -Gap;
    if (Facts.provesNonNegative(Gap.substitute(Counter, 0)))
      return Gap - 1;
  }
  return Invalid;
}

void IterationSpace::assumeGuards(const BasicBlock &BB, Side S) {
  const Loop *L = SL.getLoopInfo().getLoopFor(&BB);
  for (Comparison Guard : collectGuards(BB, SL.getDomTree())) {
    // A test of what a call or a load gave in this iteration bounds no counter.
    if (any_of(ArrayRef{Guard.LHS, Guard.RHS}, [&](Value *V) {
          return isa<LoadInst, CallBase>(V) && L &&
                 L->contains(cast<Instruction>(V)) && V->hasOneUse();
        }))
      continue;
    if (Guard.Predicate == CmpInst::ICMP_EQ) {
      if (Guard.LHS->getType()->isIntegerTy())
        Facts.assumeZero(
            slackOf({CmpInst::ICMP_SLE, Guard.LHS, Guard.RHS}, L, S));
    } else if (Guard.Predicate != CmpInst::ICMP_NE) {
      Facts.assume(slackOf(Guard, L, S));
    } else if (Guard.LHS->getType()->isIntegerTy() &&
               isa<Constant>(Guard.RHS) &&
               cast<Constant>(Guard.RHS)->isNullValue()) {
      Facts.assume(slackOf({CmpInst::ICMP_UGT, Guard.LHS, Guard.RHS}, L, S));
    }
  }
  for (auto &[Unsigned, Signed, SignedMax] : ExtensionPairs)
    if (Facts.provesNonNegative(Signed) ||
        Facts.provesNonNegative(-Unsigned + SignedMax))
      Facts.assume(Signed - Unsigned);
}

void IterationSpace::assumeBounds(const Loop &L, const BasicBlock &BB, Side S) {
  Variable Counter = counter(L.getLoopDepth(), S);
  Polynomial Iteration = Polynomial::variable(Counter);
  Facts.assume(Iteration);
  if (uint64_t Max = SL.getBackedgeCount(L).ConstantMax.value_or(UINT64_MAX);
      Max <= INT64_MAX)
    Facts.assume(-Iteration + Max);

  SmallVector<BasicBlock *, 4> Exits = SL.getControllingExits(L);
  for (BasicBlock *Exiting : ArrayRef(Exits).take_front(MaxExits)) {
    SmallVector<Comparison, 2> Tests;
    for (BasicBlock *Next : successors(Exiting))
      if (L.contains(Next))
        collectEdgeGuards(*Exiting, *Next, Tests);
    for (Comparison Test : Tests) {
      if (Test.Predicate == CmpInst::ICMP_EQ)
        continue;
      Polynomial Slack = Test.Predicate == CmpInst::ICMP_NE
                             ? slackBeforeMeeting(Test, L, S)
                             : slackOf(Test, &L, S);
      if (Slack.highestVariable() != Counter)
        continue;
      if (SL.getDomTree().properlyDominates(Exiting, &BB))
        Facts.assume(Slack);
      // The test passed in the iteration before. The first iteration has none,
      // and needs a guard that says as much.
      else if (Facts.provesNonNegative(Slack.substitute(Counter, -1)))
        Facts.assume(Slack.substitute(Counter, Iteration - 1));
    }
  }
}

void IterationSpace::assumeNoOverflow(Instruction &Access, Side S) {
  const Loop *L = SL.getLoopInfo().getLoopFor(Access.getParent());
  SmallSetVector<Value *, MaxAddressParts> Parts;
  Parts.insert(getLoadStorePointerOperand(&Access));
  for (unsigned Next = 0; L && Next < Parts.size() && Next < MaxAddressParts;
       ++Next) {
    // These pass poison on, and an access through poison is undefined.
    auto *I = dyn_cast<Instruction>(Parts[Next]);
    if (!I || !isa<GetElementPtrInst, CastInst, OverflowingBinaryOperator>(I))
      continue;
    if (L->contains(I) || !isa<OverflowingBinaryOperator>(I) ||
        !I->getType()->isIntegerTy(32) || !I->hasNoSignedWrap()) {
      Parts.insert_range(I->operand_values());
      continue;
    }
    const Expr *Exact = SL.symbolicAt(I, L, ScevLite::Reading::Signed);
    const Expr *Wrapped = SL.getAlgebra().extend(
        SL.symbolicAt(I, L), Algebra::MaxWidth, /*Signed=*/true);
    if (Exact->contains(Wrapped))
      continue;
    // Both sides share what is fixed outside the loops in which they differ.
    for (Side Each : {Side::Source, Side::Sink})
      if (Each == S || Wrapped->Depth < FirstDepth)
        ExactForms[{Wrapped, Each}] = Exact;
  }
}

void IterationSpace::assumeExecuted(const BasicBlock &BB, Side S) {
  SmallVector<const Loop *, 4> Nest;
  for (const Loop *L = SL.getLoopInfo().getLoopFor(&BB); L;
       L = L->getParentLoop())
    Nest.push_back(L);
  if (Nest.size() > MaxDepth)
    return;
  for (const Loop *L : reverse(Nest)) {
    assumeGuards(*L->getHeader(), S);
    assumeBounds(*L, BB, S);
  }
  assumeGuards(BB, S);
}
