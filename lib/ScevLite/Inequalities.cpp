#include "Inequalities.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <numeric>

using namespace llvm;
using namespace rbc;

static constexpr unsigned VariableBits = 16, MaxDegree = 4, MaxTerms = 32;
static constexpr unsigned TopShift = VariableBits * (MaxDegree - 1);
static constexpr unsigned MaxFacts = 96, MaxProofSteps = 128;
/// A bound beyond this comes from a type, and says little with other facts.
static constexpr int64_t MaxUsefulBound = 1 << 30;

SmallVector<Variable, 4> Polynomial::unpack(Monomial M) {
  SmallVector<Variable, 4> Variables;
  for (; M; M <<= VariableBits)
    Variables.push_back(M >> TopShift);
  return Variables;
}

Monomial Polynomial::pack(MutableArrayRef<Variable> Variables) {
  sort(Variables);
  Monomial M = 0;
  for (Variable V : Variables)
    M = M >> VariableBits | Monomial(V) << TopShift;
  return M;
}

Polynomial Polynomial::term(Monomial Factors, int64_t Coefficient) {
  Polynomial P;
  P.addTerm(Factors, Coefficient);
  return P;
}

Polynomial Polynomial::variable(Variable V) { return term(pack(V), 1); }

Variable Polynomial::highestVariable() const {
  return Terms.empty() ? 0 : Terms[0].Factors >> TopShift;
}

bool Polynomial::mentions(function_ref<bool(Variable)> Test) const {
  return any_of(Terms,
                [&](const Term &T) { return any_of(unpack(T.Factors), Test); });
}

void Polynomial::addTerm(Monomial Factors, int64_t Coefficient, int64_t Times) {
  Valid &= !MulOverflow(Coefficient, Times, Coefficient);
  if (!Valid || Coefficient == 0)
    return;
  auto Accumulate = [&](int64_t &Total) {
    Valid = !AddOverflow(Total, Coefficient, Total) && Total != INT64_MIN &&
            Terms.size() <= MaxTerms;
  };
  if (!Factors)
    return Accumulate(Constant);
  auto *At = partition_point(
      Terms, [&](const Term &T) { return T.Factors > Factors; });
  if (At == Terms.end() || At->Factors != Factors)
    At = Terms.insert(At, {Factors, 0});
  Accumulate(At->Coefficient);
  if (At->Coefficient == 0)
    Terms.erase(At);
}

Polynomial Polynomial::operator+(const Polynomial &Other) const {
  Polynomial Sum = *this;
  Sum.Valid &= Other.Valid;
  Sum.addTerm(0, Other.Constant);
  for (const Term &T : Other.Terms)
    Sum.addTerm(T.Factors, T.Coefficient);
  return Sum;
}

Polynomial Polynomial::operator*(const Polynomial &Other) const {
  Polynomial Product;
  Product.Valid = Valid && Other.Valid;
  Product.addTerm(0, Constant, Other.Constant);
  for (const Term &B : Other.Terms)
    Product.addTerm(B.Factors, B.Coefficient, Constant);
  for (const Term &A : Terms) {
    Product.addTerm(A.Factors, A.Coefficient, Other.Constant);
    for (const Term &B : Other.Terms) {
      SmallVector<Variable, 4> Factors = unpack(A.Factors);
      Factors.append(unpack(B.Factors));
      Product.Valid &= Factors.size() <= MaxDegree;
      Product.addTerm(pack(Factors), A.Coefficient, B.Coefficient);
    }
  }
  return Product;
}

Polynomial Polynomial::quotient(Term Divisor) const {
  Polynomial Quotient;
  Quotient.Valid = Valid;
  SmallVector<Variable, 4> Wanted = unpack(Divisor.Factors);
  for (const Term &T : Terms) {
    SmallVector<Variable, 4> Rest = unpack(T.Factors);
    auto Remove = [&](Variable V) {
      auto *Found = find(Rest, V);
      return Found != Rest.end() && Rest.erase(Found);
    };
    if (T.Coefficient % Divisor.Coefficient == 0 && all_of(Wanted, Remove))
      Quotient.addTerm(pack(Rest), T.Coefficient / Divisor.Coefficient);
  }
  return Quotient;
}

Polynomial Polynomial::coefficientOf(Variable V) const {
  return quotient({pack(V), 1});
}

Polynomial Polynomial::substitute(Variable V, const Polynomial &Value) const {
  Polynomial Coefficient = coefficientOf(V);
  Polynomial Result = *this + Coefficient * (Value - variable(V));
  Result.Valid &= !Coefficient.mentions([V](Variable X) { return X == V; });
  return Result;
}

int64_t Polynomial::gcd() const {
  int64_t Divisor = 0;
  for (const Term &T : Terms)
    Divisor = std::gcd(Divisor, T.Coefficient);
  return Divisor;
}

void Inequalities::assume(const Polynomial &NonNegative) {
  if (!NonNegative.isValid() || Facts.size() >= MaxFacts)
    return;
  if (NonNegative.isConstant()) {
    Contradictory |= NonNegative.constant() < 0;
    return;
  }
  Variable V = NonNegative.highestVariable();
  if (!NonNegative.coefficientOf(V).isConstant())
    return;
  int64_t Divisor = NonNegative.gcd();
  Polynomial Fact = NonNegative.quotient({0, Divisor}) +
                    divideFloorSigned(NonNegative.constant(), Divisor);

  auto *Same = find_if(Facts, [&](const Polynomial &Old) {
    return Old.terms() == Fact.terms();
  });
  if (Same == Facts.end())
    Facts.push_back(Fact);
  else if (Same->constant() > Fact.constant())
    *Same = Fact;
  else
    return;

  // A lower and an upper bound on V together bound the variables before it.
  auto IsUseful = [](const Polynomial &P) {
    return P.constant() < MaxUsefulBound;
  };
  int64_t A = Fact.terms()[0].Coefficient;
  for (size_t I = 0, E = IsUseful(Fact) ? Facts.size() : 0; I != E; ++I) {
    int64_t B = Facts[I].terms()[0].Coefficient;
    if (Facts[I].highestVariable() == V && (A > 0) != (B > 0) &&
        IsUseful(Facts[I]))
      assume(Fact * std::abs(B) + Facts[I] * std::abs(A));
  }
}

bool Inequalities::prove(const Polynomial &P, unsigned &Budget) const {
  if (!P.isValid() || P.isConstant())
    return P.isValid() && P.constant() >= 0;
  if (Budget == 0)
    return false;
  --Budget;

  Variable V = P.highestVariable();
  Polynomial Slope = P.coefficientOf(V);
  bool Rises = prove(Slope, Budget);
  if (!Rises && !prove(Slope = -Slope, Budget))
    return false;
  return any_of(reverse(Facts), [&](const Polynomial &Fact) {
    int64_t K = Fact.terms()[0].Coefficient;
    return Fact.highestVariable() == V && (K > 0) == Rises &&
           prove(P * std::abs(K) - Slope * Fact, Budget);
  });
}

bool Inequalities::provesNonNegative(const Polynomial &P) const {
  unsigned Budget = MaxProofSteps;
  return prove(P, Budget);
}
