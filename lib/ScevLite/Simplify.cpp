// In `for (i = 0; i < 80; i++) for (j = i + 1; j < 80; j++)`, the inner loop's
// count is smax(80, i + 1) - (i + 1). The outer test gives i + 1 <= 80, so it
// is 79 - i.

#include "rbc/ScevLite/Simplify.h"
#include "IterationSpace.h"

using namespace llvm;
using namespace rbc;

namespace {

class Simplifier {
public:
  Simplifier(const BasicBlock &BB, ScevLite &SL)
      : BB(BB), SL(SL), A(SL.getAlgebra()) {}

  const Expr *visit(const Expr *E);

private:
  const Expr *widen(const Expr *E, bool Signed);
  std::optional<Polynomial> asInteger(const Expr *E, bool Signed);

  const BasicBlock &BB;
  ScevLite &SL;
  Algebra &A;
  std::optional<IterationSpace> Space;
};

} // namespace

/// An integer whose low bits are \p E.
const Expr *Simplifier::widen(const Expr *E, bool Signed) {
  if (E->isAffine())
    return A.chain(Operation::Add, widen(E->start(), Signed),
                   widen(E->step(), /*Signed=*/true), *E->Scope);
  if (E->Kind != ExprKind::Sum)
    return A.extend(E, Algebra::MaxWidth, Signed);
  const Expr *Total = A.constant(Algebra::MaxWidth, E->signedBits());
  for (auto [Part, Times] : zip_equal(E->Operands, E->Coefficients))
    Total =
        A.addScaled(Total, widen(Part, Signed), SignExtend64(Times, E->Width));
  return Total;
}

/// The value of \p E, if its arithmetic cannot wrap here.
std::optional<Polynomial> Simplifier::asInteger(const Expr *E, bool Signed) {
  Polynomial Value = Space->convert(widen(E, Signed), Side::Source);
  if (!E->isAffine() && E->Kind != ExprKind::Sum)
    return Value;
  // Leave the proofs room in 64 bits.
  int64_t Max = maxIntN(std::min(E->Width + !Signed, 63));
  if (Space->Facts.provesNonNegative(Signed ? Value + Max + 1 : Value) &&
      Space->Facts.provesNonNegative(-Value + Max))
    return Value;
  return std::nullopt;
}

const Expr *Simplifier::visit(const Expr *E) {
  E = A.mapOperands(E, [&](const Expr *Part) { return visit(Part); });
  if (E->Kind != ExprKind::Binary || E->Op < Operation::SMax)
    return E;
  if (!Space)
    Space.emplace(SL).assumeExecuted(BB, Side::Source);
  bool Signed = E->Op == Operation::SMax || E->Op == Operation::SMin;
  bool IsMax = E->Op == Operation::SMax || E->Op == Operation::UMax;
  std::optional<Polynomial> First = asInteger(E->Operands[0], Signed);
  std::optional<Polynomial> Second = asInteger(E->Operands[1], Signed);
  if (First && Second && Space->Facts.provesNonNegative(*First - *Second))
    return E->Operands[!IsMax];
  if (First && Second && Space->Facts.provesNonNegative(*Second - *First))
    return E->Operands[IsMax];
  return E;
}

const Expr *rbc::simplifyAt(const Expr *E, const BasicBlock &BB, ScevLite &SL) {
  return Simplifier(BB, SL).visit(E);
}

BackedgeCount rbc::simplifiedCount(const Loop &L, ScevLite &SL) {
  BackedgeCount Count = SL.getBackedgeCount(L);
  if (!Count.SymbolicMax)
    return Count;
  Count.SymbolicMax = simplifyAt(Count.SymbolicMax, *L.getHeader(), SL);
  if (Count.Exact)
    Count.Exact = Count.SymbolicMax;
  return Count;
}
