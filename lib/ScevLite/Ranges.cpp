// The ranges of expressions, and the extensions that they prove harmless.

#include "rbc/ScevLite/ScevLite.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace rbc;

/// The sums of up to \p Count values from \p Step, in wrapping arithmetic.
static ConstantRange sumsOf(const ConstantRange &Step, uint64_t Count) {
  unsigned Width = Step.getBitWidth();
  if (Step.isEmptySet())
    return ConstantRange::getFull(Width);
  int64_t Low, High, Span;
  if (Count > INT64_MAX ||
      MulOverflow(std::min<int64_t>(Step.getSignedMin().getSExtValue(), 0),
                  int64_t(Count), Low) ||
      MulOverflow(std::max<int64_t>(Step.getSignedMax().getSExtValue(), 0),
                  int64_t(Count), High) ||
      SubOverflow(High, Low, Span) || !isUIntN(Width, Span))
    return ConstantRange::getFull(Width);
  return ConstantRange::getNonEmpty(APInt(64, Low).trunc(Width),
                                    APInt(64, High).trunc(Width) + 1);
}

static ConstantRange applyTo(Operation Op, const ConstantRange &A,
                             const ConstantRange &B) {
  unsigned Width = A.getBitWidth();
  ConstantRange Zero(APInt(Width, 0)), Full = ConstantRange::getFull(Width);
  // ConstantRange leaves out the cases that are undefined in the IR.
  auto Total = [&](const ConstantRange &Defined) {
    return B.contains(Zero) ? Defined.unionWith(Zero) : Defined;
  };
  switch (Op) {
  case Operation::Add:
    return A.add(B);
  case Operation::Mul:
    return A.multiply(B);
  case Operation::UDiv:
    return Total(A.udiv(B));
  case Operation::SDiv:
    return B.isAllNonNegative() ? Total(A.sdiv(B)) : Full;
  case Operation::URem:
    return Total(A.urem(B));
  case Operation::SRem:
    return Total(A.srem(B));
  case Operation::AShr:
    return B.getUnsignedMax().ult(Width) ? A.ashr(B) : Full;
  case Operation::Pow:
    return Full;
  case Operation::And:
    return A.binaryAnd(B);
  case Operation::Or:
    return A.binaryOr(B);
  case Operation::Xor:
    return A.binaryXor(B);
  case Operation::SMax:
    return A.smax(B);
  case Operation::SMin:
    return A.smin(B);
  case Operation::UMax:
    return A.umax(B);
  case Operation::UMin:
    return A.umin(B);
  }
  llvm_unreachable("covered switch");
}

ConstantRange ScevLite::rangeOfOpaque(const Expr *E, bool UseCounts) {
  ConstantRange Range = Ranges.get(E->Val);
  if (Range.isEmptySet())
    return ConstantRange::getFull(E->Width);
  auto *Phi = dyn_cast<PHINode>(E->Val);
  std::optional<StepBounds> Bounds;
  if (!UseCounts || !Phi || !(Bounds = Ranges.getStepBounds(*Phi)))
    return Range;
  const Loop &L = *loopOf(Phi);
  std::optional<uint64_t> Count = getBackedgeCount(L).ConstantMax;
  const Expr *Start =
      meet(*Phi, Reading::Wrapping,
           [&](const BasicBlock *From) { return !L.contains(From); });
  if (!Count || !Start)
    return Range;
  return Range.intersectWith(
      getRange(resolve(Start))
          .add(sumsOf(Bounds->Step.truncate(E->Width), *Count)));
}

ConstantRange ScevLite::rangeOfChain(const Expr *E, bool UseCounts) {
  ConstantRange Start = rangeOf(E->start(), UseCounts);
  if (E->Op == Operation::UDiv || E->Op == Operation::And ||
      E->Op == Operation::UMin)
    return ConstantRange::makeAllowedICmpRegion(CmpInst::ICMP_ULE, Start);
  if (E->Op == Operation::Add && UseCounts)
    if (std::optional<uint64_t> Count = getBackedgeCount(*E->Scope).ConstantMax)
      return Start.add(sumsOf(getRange(E->step()), *Count));
  return ConstantRange::getFull(E->Width);
}

ConstantRange ScevLite::rangeOf(const Expr *E, bool UseCounts) {
  if (E->isConstant())
    return E->constant();
  ConstantRange Range = ConstantRange::getFull(E->Width);
  if (Nesting >= MaxNesting)
    return Range;
  if (UseCounts)
    if (auto [Known, IsNew] = ExprRanges.try_emplace(E, Range); !IsNew)
      return Known->second;
  SaveAndRestore Deeper(Nesting, Nesting + 1);
  auto Operand = [&](unsigned I) { return rangeOf(E->Operands[I], UseCounts); };

  switch (E->Kind) {
  case ExprKind::Constant:
  case ExprKind::Binomial:
    break;
  case ExprKind::Opaque:
    Range = rangeOfOpaque(E, UseCounts);
    break;
  case ExprKind::Sum:
    Range = E->constant();
    for (auto [I, Times] : enumerate(E->Coefficients)) {
      Range =
          Range.add(Times == 1 ? Operand(I)
                               : Operand(I).multiply(APInt(E->Width, Times)));
      if (Range.isFullSet())
        break;
    }
    break;
  case ExprKind::Truncate:
    Range = Operand(0).truncate(E->Width);
    break;
  case ExprKind::ZeroExtend:
    Range = Operand(0).zextOrTrunc(E->Width);
    break;
  case ExprKind::SignExtend:
    Range = Operand(0).sextOrTrunc(E->Width);
    break;
  case ExprKind::ActiveBits:
    Range = ConstantRange::getNonEmpty(
        APInt(E->Width, 0),
        APInt(E->Width, Operand(0).getUnsignedMax().getActiveBits()) + 1);
    break;
  case ExprKind::Chain:
    Range = rangeOfChain(E, UseCounts);
    break;
  case ExprKind::Product:
  case ExprKind::Binary:
  case ExprKind::WrapAround:
  case ExprKind::Periodic:
    Range = Operand(0);
    for (unsigned I : seq<unsigned>(1, E->Operands.size()))
      Range =
          E->isRecurrence()
              ? Range.unionWith(Operand(I))
              : applyTo(E->Kind == ExprKind::Product ? Operation::Mul : E->Op,
                        Range, Operand(I));
    break;
  }
  if (UseCounts)
    ExprRanges.find(E)->second = Range;
  return Range;
}

ConstantRange ScevLite::getRange(Value *V) {
  return getRange(get(V)).intersectWith(Ranges.get(V));
}

/// The values of an affine chain, if it stays within its type.
std::optional<ConstantRange> ScevLite::rangeWithoutWrap(const Expr *Chain,
                                                        bool Signed) {
  if (!Chain->isAffine() || !Chain->step()->isConstant())
    return std::nullopt;
  std::optional<uint64_t> Count = getBackedgeCount(*Chain->Scope).ConstantMax;
  if (!Count)
    return std::nullopt;
  ConstantRange Start = getRange(Chain->start());
  unsigned Wide = 2 * Algebra::MaxWidth + 2;
  auto Widen = [&](const ConstantRange &R) {
    return Signed ? R.signExtend(Wide) : R.zeroExtend(Wide);
  };
  APInt TotalStep = Chain->step()->constant().sext(Wide) * *Count;
  ConstantRange All = Widen(Start).unionWith(Widen(Start).add(TotalStep));
  if (!Widen(ConstantRange::getFull(Chain->Width)).contains(All))
    return std::nullopt;
  return All;
}

/// Moves an extension into an affine chain that stays within its type.
const Expr *ScevLite::distributeExtension(const Expr *E) {
  bool Signed = E->Kind == ExprKind::SignExtend;
  if (!E->isExtension() || !rangeWithoutWrap(E->Operands[0], Signed))
    return E;
  const Expr *Chain = E->Operands[0];
  return Exprs.chain(
      Operation::Add,
      distributeExtension(Exprs.extend(Chain->start(), E->Width, Signed)),
      Exprs.constant(E->Width, Chain->step()->signedBits()), *Chain->Scope);
}

/// The symbolic division \p E as a chain, if it divides a counter's step evenly
/// and the counter neither wraps nor is negative. Otherwise null.
const Expr *ScevLite::divideChain(const Expr *E) {
  if (E->Kind != ExprKind::Binary ||
      (E->Op != Operation::UDiv && E->Op != Operation::SDiv) ||
      !E->Operands[1]->isConstant())
    return nullptr;
  const Expr *Chain = resolve(E->Operands[0]);
  int64_t Divisor = E->Operands[1]->signedBits();
  if (!Chain->isAffine() || !Chain->step()->isConstant() || Divisor <= 0 ||
      Chain->step()->signedBits() % Divisor)
    return nullptr;
  int64_t Step = Chain->step()->signedBits();
  bool Signed = E->Op == Operation::SDiv;
  std::optional<ConstantRange> Values = rangeWithoutWrap(Chain, Signed);
  if (!Values || !Values->isAllNonNegative()) {
    // The counter's flags may say as much.
    const Expr *Integer =
        Signed ? nullptr : replacePhi(read(E->Operands[0], Reading::Unsigned));
    if (!Integer || !Integer->isAffine() ||
        Integer->step() != Exprs.constant(Integer->Width, Step))
      return nullptr;
  }
  return Exprs.chain(Operation::Add,
                     Exprs.binary(E->Op, Chain->start(), E->Operands[1]),
                     Exprs.constant(E->Width, Step / Divisor), *Chain->Scope);
}
