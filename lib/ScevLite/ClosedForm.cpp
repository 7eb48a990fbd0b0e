// The value of a recurrence in a given iteration n:
//
//   {c0,+,c1,+,c2,...}  c0 + c1*C(n,1) + c2*C(n,2) + ...
//   {a,*,r}             a * r^n
//   {a,/u,2^k}          a /u (2^k)^n
//
// A chain with no such form is stepped through, if n is a small constant.

#include "rbc/ScevLite/Expr.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace rbc;

/// Stepping stops after this many iterations, or at a value of this size.
static constexpr unsigned MaxSteps = 256, MaxSteppedSize = 16;

const Expr *Algebra::chainAtIteration(const Expr *E, const Expr *N) {
  const Loop &L = *E->Scope;
  unsigned Width = E->Width;
  const Expr *Value = E->start(), *Step = E->step();

  if (E->isPolynomial()) {
    for (unsigned K = 1;; ++K, Step = Step->step()) {
      bool IsLast = Step->Scope != &L;
      Value = add(Value, multiply(IsLast ? Step : Step->start(),
                                  binomial(N, K, Width)));
      if (IsLast)
        return Value;
    }
  }

  // The power of two wraps to zero just when the quotient becomes zero.
  bool Halves = E->Op == Operation::UDiv && Step->isConstant() &&
                isPowerOf2_64(Step->Bits);
  if (Halves || (E->Op == Operation::Mul && Step->Scope != &L)) {
    unsigned Wider = std::max(E->Width, N->Width);
    const Expr *Power =
        binary(Operation::Pow, resize(Step, Wider), resize(N, Wider));
    return binary(E->Op, Value, truncate(Power, Width));
  }

  // The steps of a chain of depth d take MaxSteps^d evaluations.
  auto IsStepped = [](const Expr *Part) {
    return Part->Kind == ExprKind::Chain && !Part->isPolynomial() &&
           (Part->Op != Operation::Mul || Part->step()->Scope == Part->Scope);
  };
  if (!N->isConstant() || N->Bits > MaxSteps || Step->contains(IsStepped))
    return nullptr;
  for (uint64_t I = 0; I != N->Bits; ++I) {
    const Expr *Now = atIteration(Step, L, constant(MaxWidth, I));
    if (!Now || Value->Size > MaxSteppedSize)
      return nullptr;
    Value = binary(E->Op, Value, Now);
  }
  return Value;
}

const Expr *Algebra::atIteration(const Expr *E, const Loop &L, const Expr *N) {
  if (!E->variesIn(L))
    return E;
  if (E->Kind == ExprKind::Opaque)
    return nullptr;
  if (!E->isRecurrence() || E->Scope != &L)
    return mapOperands(
        E, [&](const Expr *Part) { return atIteration(Part, L, N); });
  if (N->isZero())
    return E->start();
  if (E->Kind == ExprKind::Chain)
    return chainAtIteration(E, N);

  // 1 if X is not zero, else 0.
  auto IsSet = [&](const Expr *X) {
    return resize(binary(Operation::UMin, X, constant(X->Width, 1)), E->Width);
  };
  if (E->Kind == ExprKind::WrapAround) {
    const Expr *Late = atIteration(E->Operands[1], L, add(N, -1));
    return Late
               ? add(E->start(), multiply(IsSet(N), subtract(Late, E->start())))
               : nullptr;
  }

  const Expr *Phase = binary(Operation::URem, resize(N, MaxWidth),
                             constant(MaxWidth, E->Operands.size()));
  if (Phase->isConstant())
    return E->Operands[Phase->Bits];
  const Expr *Value = constant(E->Width, 0);
  for (auto [I, Candidate] : enumerate(E->Operands))
    Value = add(
        Value, subtract(Candidate, multiply(IsSet(add(Phase, -I)), Candidate)));
  return Value;
}
