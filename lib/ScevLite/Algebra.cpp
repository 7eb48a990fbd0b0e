// Builds expressions in normal form.
//
// Sums and products are flat and sorted. Whatever is invariant in the loop of
// a chain is folded into the chain, so a sum has at most one additive chain:
//
//   {a,+,b} + c       = {a+c,+,b}
//   {a,+,b} + {c,+,d} = {a+c,+,b+d}
//   {a,+,b} * c       = {a*c,+,b*c}
//   {a,*,b} * {c,*,d} = {a*c,*,b*d}

#include "rbc/ScevLite/Expr.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace rbc;

/// A product is multiplied out only while the sizes' product is at most this.
static constexpr unsigned MaxDistributedSize = 256;

static uint64_t wrap(uint64_t Bits, unsigned Width) {
  return Bits & maskTrailingOnes<uint64_t>(Width);
}

static unsigned magnitudeOf(uint64_t Bits, unsigned Width) {
  return bit_width(AbsoluteValue(SignExtend64(Bits, Width)));
}

bool Expr::variesIn(const Loop &L) const { return L.contains(Scope); }

bool Expr::contains(function_ref<bool(const Expr *)> Test) const {
  return Test(this) ||
         any_of(Operands, [&](const Expr *E) { return E->contains(Test); });
}

bool Expr::contains(const Expr *Part) const {
  return contains([Part](const Expr *E) { return E == Part; });
}

bool Algebra::Uniquing::isEqual(const Expr *A, const Expr *B) {
  if (A == B)
    return true;
  if (B == getEmptyKey() || B == getTombstoneKey())
    return false;
  return A->Hash == B->Hash && A->Kind == B->Kind && A->Op == B->Op &&
         A->Width == B->Width && A->Bits == B->Bits && A->Val == B->Val &&
         A->Scope == B->Scope && A->Operands == B->Operands &&
         A->Coefficients == B->Coefficients;
}

const Expr *Algebra::intern(Expr Node, ArrayRef<const Expr *> Operands,
                            ArrayRef<uint64_t> Coefficients) {
  Node.Operands = Operands;
  Node.Coefficients = Coefficients;
  Node.Depth = Node.Scope ? Node.Scope->getLoopDepth() : 0;
  if (Node.Kind == ExprKind::Opaque)
    Node.OpaqueDepth = Node.Depth;

  uint64_t Hash =
      unsigned(Node.Kind) << 16 | unsigned(Node.Op) << 8 | Node.Width;
  auto Mix = [&](uint64_t Word) {
    Hash = (rotl(Hash, 29) ^ Word) * 0x9E3779B97F4A7C15;
  };
  Mix(Node.Bits ^ uintptr_t(Node.Val));
  Mix(uintptr_t(Node.Scope));
  unsigned Magnitude = magnitudeOf(Node.Bits, Node.Width);
  for (auto [I, Operand] : enumerate(Operands)) {
    Mix(Operand->ID);
    Node.Size = SaturatingAdd(Node.Size, Operand->Size);
    Node.OpaqueDepth = std::max(Node.OpaqueDepth, Operand->OpaqueDepth);
    if (Operand->Depth > Node.Depth) {
      Node.Depth = Operand->Depth;
      Node.Scope = Operand->Scope;
    }
    if (Node.Kind == ExprKind::Sum) {
      Mix(Coefficients[I]);
      Magnitude =
          std::max(Magnitude, Operand->Magnitude +
                                  magnitudeOf(Coefficients[I], Node.Width));
    } else if (Node.Kind == ExprKind::Product) {
      Magnitude += Operand->Magnitude;
    } else if (Node.Kind == ExprKind::Chain) {
      Magnitude = std::max<unsigned>(Magnitude, Operand->Magnitude);
    }
  }
  Node.Magnitude = std::min(Magnitude, MaxWidth);
  Node.Hash = Hash >> 32;

  auto [Slot, IsNew] = Nodes.insert(&Node);
  if (IsNew) {
    Node.ID = Nodes.size();
    if (!Operands.empty())
      Node.Operands = Operands.copy(Memory);
    if (!Coefficients.empty())
      Node.Coefficients = Coefficients.copy(Memory);
    *Slot = new (Memory) Expr(Node);
  }
  return *Slot;
}

const Expr *Algebra::constant(unsigned Width, uint64_t Bits) {
  Expr Node(ExprKind::Constant, Width);
  Node.Bits = wrap(Bits, Width);
  return intern(Node);
}

const Expr *Algebra::opaque(Value *V, unsigned Width, const Loop *Scope) {
  Expr Node(ExprKind::Opaque, Width);
  Node.Val = V;
  Node.Scope = Scope;
  return intern(Node);
}

/// \p Terms are sorted and distinct, with coefficients other than zero.
const Expr *Algebra::sum(unsigned Width, uint64_t Bits, ArrayRef<Term> Terms) {
  Expr Node(ExprKind::Sum, Width);
  Node.Bits = wrap(Bits, Width);
  if (Terms.empty())
    return constant(Width, Bits);
  if (Terms.size() == 1 && Terms[0].Coefficient == 1 && Node.Bits == 0)
    return Terms[0].Part;
  SmallVector<const Expr *, 8> Parts;
  SmallVector<uint64_t, 8> Coefficients;
  for (const Term &T : Terms) {
    Parts.push_back(T.Part);
    Coefficients.push_back(T.Coefficient);
  }
  return intern(Node, Parts, Coefficients);
}

/// Like sum, but folds all that it can into the innermost additive chain.
const Expr *Algebra::sumIntoChain(unsigned Width, uint64_t Bits,
                                  ArrayRef<Term> Terms) {
  const Expr *Innermost = nullptr;
  for (const Term &T : Terms)
    if (T.Part->isChain(Operation::Add) &&
        (!Innermost || T.Part->Depth > Innermost->Depth))
      Innermost = T.Part;
  if (!Innermost)
    return sum(Width, Bits, Terms);

  const Expr *Start = constant(Width, Bits), *Step = constant(Width, 0);
  SmallVector<Term, 4> Rest;
  for (const Term &T : Terms) {
    if (T.Part->Depth < Innermost->Depth) {
      Start = addScaled(Start, T.Part, T.Coefficient);
    } else if (T.Part->isChain(Operation::Add)) {
      Start = addScaled(Start, T.Part->start(), T.Coefficient);
      Step = addScaled(Step, T.Part->step(), T.Coefficient);
    } else {
      Rest.push_back(T);
    }
  }
  if (Step->isZero())
    return add(Start, sum(Width, 0, Rest));
  Rest.push_back({chain(Operation::Add, Start, Step, *Innermost->Scope), 1});
  sort(Rest,
       [](const Term &A, const Term &B) { return A.Part->ID < B.Part->ID; });
  return sum(Width, 0, Rest);
}

const Expr *Algebra::addScaled(const Expr *A, const Expr *B, uint64_t Factor) {
  unsigned Width = A->Width;
  if (B->isZero())
    return A;
  if (A->isZero() && Factor == 1)
    return B;
  if (B->isChain(Operation::Mul) && wrap(Factor, Width) != 1 && A != B)
    return add(A, multiplyChain(B, constant(Width, Factor)));

  uint64_t Bits = 0;
  SmallVector<Term, 8> Terms;
  auto AddTerm = [&](const Expr *Part, uint64_t Coefficient) {
    auto *At = partition_point(
        Terms, [&](const Term &T) { return T.Part->ID < Part->ID; });
    if (At == Terms.end() || At->Part != Part)
      At = Terms.insert(At, {Part, 0});
    At->Coefficient = wrap(At->Coefficient + Coefficient, Width);
    if (At->Coefficient == 0)
      Terms.erase(At);
  };
  for (auto [E, Times] : {Term{A, 1}, Term{B, Factor}}) {
    if (!E->isConstant() && E->Kind != ExprKind::Sum) {
      AddTerm(E, Times);
      continue;
    }
    Bits += E->Bits * Times;
    for (auto [Part, Coefficient] : zip_equal(E->Operands, E->Coefficients))
      AddTerm(Part, Coefficient * Times);
  }
  return sumIntoChain(Width, Bits, Terms);
}

const Expr *Algebra::add(const Expr *A, uint64_t Bits) {
  return add(A, constant(A->Width, Bits));
}

const Expr *Algebra::scale(const Expr *E, uint64_t Factor) {
  return Factor == 1 ? E : addScaled(constant(E->Width, 0), E, Factor);
}

/// The product as a chain, or null if there is no rule for it.
const Expr *Algebra::multiplyChain(const Expr *Chain, const Expr *Other) {
  if (Chain->Kind != ExprKind::Chain)
    return nullptr;
  const Loop &L = *Chain->Scope;
  const Expr *Start = Chain->start(), *Step = Chain->step();
  bool Invariant = Other->Depth < Chain->Depth;
  if (Chain->Op == Operation::Mul && Invariant)
    return chain(Operation::Mul, multiply(Start, Other), Step, L);
  if (Chain->Op == Operation::Add && Invariant)
    return chain(Operation::Add, multiply(Start, Other), multiply(Step, Other),
                 L);
  if (Other->Scope != &L)
    return nullptr;
  if (Chain->Op == Operation::Mul && Other->isChain(Operation::Mul))
    return chain(Operation::Mul, multiply(Start, Other->start()),
                 multiply(Step, Other->step()), L);
  if (!Chain->isPolynomial() || !Other->isPolynomial())
    return nullptr;
  // (x + dx)(y + dy) - xy = x dy + dx (y + dy)
  const Expr *Difference = add(multiply(Chain, Other->step()),
                               multiply(Step, add(Other, Other->step())));
  return chain(Operation::Add, multiply(Start, Other->start()), Difference, L);
}

const Expr *Algebra::multiply(const Expr *A, const Expr *B) {
  if (A->isConstant())
    return scale(B, A->Bits);
  if (B->isConstant())
    return scale(A, B->Bits);
  if (uint64_t(A->Size) * B->Size <= MaxDistributedSize) {
    for (auto [X, Y] : {std::pair(A, B), std::pair(B, A)}) {
      if (const Expr *Chain = multiplyChain(X, Y))
        return Chain;
      if (X->Kind != ExprKind::Sum)
        continue;
      const Expr *Total = scale(Y, X->Bits);
      for (auto [Part, Coefficient] : zip_equal(X->Operands, X->Coefficients))
        Total = addScaled(Total, multiply(Part, Y), Coefficient);
      return Total;
    }
  }
  SmallVector<const Expr *, 4> Factors;
  for (const Expr *E : {A, B})
    append_range(Factors,
                 E->Kind == ExprKind::Product ? E->Operands : ArrayRef(E));
  sort(Factors, [](const Expr *X, const Expr *Y) { return X->ID < Y->ID; });
  return intern({ExprKind::Product, A->Width}, Factors);
}

static APInt fold(Operation Op, const APInt &A, const APInt &B) {
  switch (Op) {
  case Operation::Add:
    return A + B;
  case Operation::Mul:
    return A * B;
  case Operation::UDiv:
    return B.isZero() ? B : A.udiv(B);
  case Operation::SDiv:
    return B.isZero() ? B : A.sdiv(B);
  case Operation::URem:
    return B.isZero() ? B : A.urem(B);
  case Operation::SRem:
    return B.isZero() ? B : A.srem(B);
  case Operation::AShr:
    return A.ashr(B);
  case Operation::Pow: {
    APInt Result(A.getBitWidth(), 1), Square = A;
    for (uint64_t Left = B.getZExtValue(); Left; Left >>= 1, Square *= Square)
      if (Left & 1)
        Result *= Square;
    return Result;
  }
  case Operation::And:
    return A & B;
  case Operation::Or:
    return A | B;
  case Operation::Xor:
    return A ^ B;
  case Operation::SMax:
    return APIntOps::smax(A, B);
  case Operation::SMin:
    return APIntOps::smin(A, B);
  case Operation::UMax:
    return APIntOps::umax(A, B);
  case Operation::UMin:
    return APIntOps::umin(A, B);
  }
  llvm_unreachable("covered switch");
}

/// `A Op C` in a simpler form, or null.
const Expr *Algebra::simplifyWithConstant(Operation Op, const Expr *A,
                                          const Expr *C) {
  unsigned Width = A->Width;
  APInt K = C->constant();
  auto LowBits = [&](unsigned Count) {
    return Count ? resize(truncate(A, Count), Width) : constant(Width, 0);
  };
  switch (Op) {
  case Operation::UDiv:
  case Operation::AShr:
    if (K == (Op == Operation::UDiv))
      return A;
    // Two divisions commute, and so do two shifts.
    if (A->isChain(Op))
      return chain(Op, binary(Op, A->start(), C), A->step(), *A->Scope);
    return nullptr;
  case Operation::URem:
    return K.isPowerOf2() ? LowBits(K.logBase2()) : nullptr;
  case Operation::And:
    return K.isZero() || K.isMask() ? LowBits(K.countr_one()) : nullptr;
  case Operation::Xor:
    if (K.isAllOnes())
      return subtract(C, A);
    [[fallthrough]];
  case Operation::Or:
  case Operation::UMax:
    return K.isZero() ? A : nullptr;
  case Operation::UMin:
    return K.isZero() ? C : nullptr;
  default:
    return nullptr;
  }
}

const Expr *Algebra::binary(Operation Op, const Expr *A, const Expr *B) {
  if (A->isConstant() && B->isConstant())
    return constant(A->Width,
                    fold(Op, A->constant(), B->constant()).getZExtValue());
  if (Op == Operation::Add)
    return add(A, B);
  if (Op == Operation::Mul)
    return multiply(A, B);

  bool Commutes = Op >= Operation::And;
  if (Commutes && !B->isConstant() && (A->isConstant() || B->ID < A->ID))
    std::swap(A, B);
  if (Commutes && A == B)
    return Op == Operation::Xor ? constant(A->Width, 0) : A;
  if (B->isConstant())
    if (const Expr *Simpler = simplifyWithConstant(Op, A, B))
      return Simpler;
  if (Op == Operation::Xor)
    for (auto [X, Y] : {std::pair(A, B), std::pair(B, A)})
      if (X->Kind == ExprKind::Binary && X->Op == Op &&
          is_contained(X->Operands, Y))
        return X->Operands[X->Operands[0] == Y];

  Expr Node(ExprKind::Binary, A->Width);
  Node.Op = Op;
  return intern(Node, {A, B});
}

const Expr *Algebra::truncate(const Expr *E, unsigned Width) {
  if (E->Width == Width)
    return E;
  if (E->isConstant())
    return constant(Width, E->Bits);
  if (E->Kind == ExprKind::Truncate || E->isExtension())
    return resize(E->Operands[0], Width, E->Kind == ExprKind::SignExtend);
  // The low bits of these depend only on the low bits of their operands.
  if (E->Kind == ExprKind::Sum || E->Kind == ExprKind::Product ||
      E->isChain(Operation::Add) || E->isChain(Operation::Mul))
    return mapOperands(E,
                       [&](const Expr *Part) { return truncate(Part, Width); });
  return intern({ExprKind::Truncate, Width}, E);
}

const Expr *Algebra::extend(const Expr *E, unsigned Width, bool Signed) {
  // Read as an integer, a constant of 64 bits is signed.
  if (E->isConstant() && (Signed || int64_t(E->Bits) >= 0))
    return constant(Width, Signed ? E->signedBits() : E->Bits);
  if (E->Kind == ExprKind::ZeroExtend && E->Operands[0]->Width < E->Width)
    return intern({ExprKind::ZeroExtend, Width}, E->Operands);
  if (E->Kind == ExprKind::SignExtend && Signed)
    return intern({ExprKind::SignExtend, Width}, E->Operands);
  return intern({Signed ? ExprKind::SignExtend : ExprKind::ZeroExtend, Width},
                E);
}

const Expr *Algebra::resize(const Expr *E, unsigned Width, bool Signed) {
  return Width > E->Width ? extend(E, Width, Signed) : truncate(E, Width);
}

const Expr *Algebra::activeBits(const Expr *E) {
  if (E->isConstant())
    return constant(E->Width, bit_width(E->Bits));
  return intern({ExprKind::ActiveBits, E->Width}, E);
}

const Expr *Algebra::binomial(const Expr *N, unsigned K, unsigned Width) {
  if (K == 1)
    return resize(N, Width);
  if (!N->isConstant()) {
    Expr Node(ExprKind::Binomial, Width);
    Node.Bits = K;
    return intern(Node, N);
  }
  APInt Result(MaxWidth * (K + 1), 1);
  for (unsigned I = 0; I != K; ++I)
    Result = (Result * (N->Bits - I)).udiv(I + 1);
  return constant(Width, Result.extractBitsAsZExtValue(Width, 0));
}

const Expr *Algebra::chain(Operation Op, const Expr *Start, const Expr *Step,
                           const Loop &L) {
  if (Op == Operation::Add
          ? Step->isZero()
          : Op == Operation::Mul && (Step->isOne() || Start->isZero()))
    return Start;
  Expr Node(ExprKind::Chain, Start->Width);
  Node.Op = Op;
  Node.Scope = &L;
  return intern(Node, {Start, Step});
}

/// The polynomial chain or invariant \p E, one iteration of \p L earlier.
static const Expr *previous(Algebra &A, const Expr *E, const Loop &L) {
  return E->Scope == &L ? A.subtract(E, previous(A, E->step(), L)) : E;
}

const Expr *Algebra::wrapAround(const Expr *First, const Expr *Rest,
                                const Loop &L) {
  if (Rest == First)
    return First;
  auto Widen = [&](const Expr *E) {
    return Rest->isExtension()
               ? extend(E, Rest->Width, Rest->Kind == ExprKind::SignExtend)
               : E;
  };
  const Expr *Chain = Rest->isExtension() ? Rest->Operands[0] : Rest;
  if (Chain->Scope == &L && Chain->isPolynomial())
    if (const Expr *Earlier = previous(*this, Chain, L);
        Widen(Earlier->start()) == First)
      return Widen(Earlier);
  Expr Node(ExprKind::WrapAround, First->Width);
  Node.Scope = &L;
  return intern(Node, {First, Rest});
}

const Expr *Algebra::periodic(ArrayRef<const Expr *> Values, const Loop &L) {
  if (all_equal(Values))
    return Values[0];
  Expr Node(ExprKind::Periodic, Values[0]->Width);
  Node.Scope = &L;
  return intern(Node, Values);
}

const Expr *Algebra::mapOperands(const Expr *E,
                                 function_ref<const Expr *(const Expr *)> Map) {
  SmallVector<const Expr *, 4> New;
  for (const Expr *Operand : E->Operands)
    if (!New.emplace_back(Map(Operand)))
      return nullptr;
  if (E->Operands == ArrayRef(New))
    return E;

  switch (E->Kind) {
  case ExprKind::Constant:
  case ExprKind::Opaque:
    llvm_unreachable("has no operands");
  case ExprKind::Sum: {
    const Expr *Total = constant(New[0]->Width, E->Bits);
    for (auto [Part, Coefficient] : zip_equal(New, E->Coefficients))
      Total = addScaled(Total, Part, Coefficient);
    return Total;
  }
  case ExprKind::Product: {
    const Expr *Total = New[0];
    for (const Expr *Factor : drop_begin(New))
      Total = multiply(Total, Factor);
    return Total;
  }
  case ExprKind::Truncate:
    return truncate(New[0], E->Width);
  case ExprKind::ZeroExtend:
  case ExprKind::SignExtend:
    return extend(New[0], E->Width, E->Kind == ExprKind::SignExtend);
  case ExprKind::Binary:
    return binary(E->Op, New[0], New[1]);
  case ExprKind::ActiveBits:
    return activeBits(New[0]);
  case ExprKind::Binomial:
    return binomial(New[0], E->Bits, E->Width);
  case ExprKind::Chain:
    return chain(E->Op, New[0], New[1], *E->Scope);
  case ExprKind::WrapAround:
    return wrapAround(New[0], New[1], *E->Scope);
  case ExprKind::Periodic:
    return periodic(New, *E->Scope);
  }
  llvm_unreachable("covered switch");
}
