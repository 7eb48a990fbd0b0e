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

/// Moves an extension into an affine chain that stays within its type.
const Expr *ScevLite::distributeExtension(const Expr *E) {
  if (!E->isExtension())
    return E;
  const Expr *Chain = E->Operands[0];
  if (!Chain->isAffine() || !Chain->step()->isConstant())
    return E;
  std::optional<uint64_t> Count = getBackedgeCount(*Chain->Scope).ConstantMax;
  if (!Count)
    return E;
  bool Signed = E->Kind == ExprKind::SignExtend;
  ConstantRange Travel = sumsOf(Chain->step()->constant(), *Count);
  ConstantRange All = getRange(Chain->start()).add(Travel);
  if (All.isFullSet() || (Signed ? All.isSignWrappedSet() : All.isWrappedSet()))
    return E;
  return Exprs.chain(
      Operation::Add,
      distributeExtension(Exprs.extend(Chain->start(), E->Width, Signed)),
      Exprs.constant(E->Width, Chain->step()->signedBits()), *Chain->Scope);
}
