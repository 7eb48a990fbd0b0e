// Polynomials over the unbounded integers, and proofs of their signs.

#ifndef RBC_LIB_SCEVLITE_INEQUALITIES_H
#define RBC_LIB_SCEVLITE_INEQUALITIES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace rbc {

/// Not zero. A variable's bounds mention only variables with lower numbers.
using Variable = uint16_t;

/// A product of up to four variables, packed with the highest in the top bits.
using Monomial = uint64_t;

/// A result that does not fit is invalid, as is all that is computed from it.
class Polynomial {
public:
  struct Term {
    Monomial Factors;
    int64_t Coefficient;
    bool operator==(const Term &Other) const {
      return Factors == Other.Factors && Coefficient == Other.Coefficient;
    }
  };

  Polynomial(int64_t Constant = 0)
      : Constant(Constant), Valid(Constant != INT64_MIN) {}
  static Polynomial variable(Variable V);
  static Polynomial term(Monomial Factors, int64_t Coefficient);

  bool isValid() const { return Valid; }
  bool isConstant() const { return Terms.empty(); }
  int64_t constant() const { return Constant; }
  /// All but the constant, highest variable first.
  llvm::ArrayRef<Term> terms() const { return Terms; }
  Variable highestVariable() const;
  bool mentions(llvm::function_ref<bool(Variable)> Test) const;

  Polynomial operator+(const Polynomial &Other) const;
  Polynomial operator-(const Polynomial &Other) const { return *this + -Other; }
  Polynomial operator-() const { return *this * -1; }
  Polynomial operator*(const Polynomial &Other) const;

  /// The terms that are multiples of \p Divisor, divided by it.
  Polynomial quotient(Term Divisor) const;
  Polynomial coefficientOf(Variable V) const;
  /// Invalid if the square of \p V occurs.
  Polynomial substitute(Variable V, const Polynomial &Value) const;
  /// The greatest common divisor of the terms' coefficients, or 0.
  int64_t gcd() const;

  static llvm::SmallVector<Variable, 4> unpack(Monomial M);
  static Monomial pack(llvm::MutableArrayRef<Variable> Variables);

private:
  void addTerm(Monomial Factors, int64_t Coefficient, int64_t Times = 1);

  llvm::SmallVector<Term, 4> Terms;
  int64_t Constant;
  bool Valid;
};

/// Facts of the form `P >= 0`. Limits on size and effort only weaken proofs.
class Inequalities {
public:
  void assume(const Polynomial &NonNegative);
  void assumeZero(const Polynomial &P) {
    assume(P);
    assume(-P);
  }
  /// Whether the facts were found to contradict each other.
  bool isEmpty() const { return Contradictory; }

  /// Banerjee's bound, with symbols: replaces each variable, the highest first,
  /// by the end of its range that makes \p P least.
  bool provesNonNegative(const Polynomial &P) const;
  bool provesPositive(const Polynomial &P) const {
    return provesNonNegative(P - 1);
  }

private:
  bool prove(const Polynomial &P, unsigned &Budget) const;

  /// In each, the highest variable occurs alone in the first term.
  llvm::SmallVector<Polynomial, 0> Facts;
  bool Contradictory = false;
};

} // namespace rbc

#endif
