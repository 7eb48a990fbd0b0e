#include "Expander.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace rbc;

bool Expander::canExpandBefore(const Expr *E, const Loop &L) {
  return !E->contains([&](const Expr *Part) {
    if (Part->Kind == ExprKind::Opaque)
      return !L.isLoopInvariant(Part->Val);
    if (Part->Kind != ExprKind::Binary)
      return Part->isRecurrence();
    const Expr *A = Part->Operands[0], *B = Part->Operands[1];
    if (Part->Op == Operation::SDiv || Part->Op == Operation::SRem)
      return !B->isConstant() || B->signedBits() <= 0;
    return Part->Op == Operation::Pow &&
           !(A->isConstant() && A->Bits > 1 && isPowerOf2_64(A->Bits));
  });
}

Value *Expander::freeze(Value *V) {
  return isGuaranteedNotToBeUndefOrPoison(V) ? V : Builder.CreateFreeze(V);
}

Value *Expander::expand(const Expr *E) {
  if (Value *Known = Emitted.lookup(E))
    return Known;
  Value *V = emit(E);
  return Emitted[E] = V;
}

Value *Expander::emitBinary(const Expr *E) {
  Value *A = expand(E->Operands[0]), *B = expand(E->Operands[1]);
  auto Number = [&](uint64_t N) { return Builder.getIntN(E->Width, N); };
  auto Call = [&](Intrinsic::ID ID, Value *X, Value *Y) {
    return Builder.CreateBinaryIntrinsic(ID, X, Y);
  };
  switch (E->Op) {
  case Operation::Add:
  case Operation::Mul:
    llvm_unreachable("sums and products have their own kinds");
  case Operation::UDiv:
  case Operation::URem: {
    auto Opcode =
        E->Op == Operation::UDiv ? Instruction::UDiv : Instruction::URem;
    if (E->Operands[1]->isConstant() && !E->Operands[1]->isZero())
      return Builder.CreateBinOp(Opcode, A, B);
    Value *Result =
        Builder.CreateBinOp(Opcode, A, Call(Intrinsic::umax, B, Number(1)));
    return Builder.CreateSelect(Builder.CreateIsNull(B), B, Result);
  }
  case Operation::SDiv:
    return Builder.CreateSDiv(A, B);
  case Operation::SRem:
    return Builder.CreateSRem(A, B);
  case Operation::AShr:
    return Builder.CreateAShr(A,
                              Call(Intrinsic::umin, B, Number(E->Width - 1)));
  case Operation::Pow: {
    unsigned Log = Log2_64(E->Operands[0]->Bits);
    Value *Power =
        Builder.CreateShl(Number(1), Builder.CreateMul(B, Number(Log)));
    Value *Fits = Builder.CreateICmpULT(B, Number(divideCeil(E->Width, Log)));
    return Builder.CreateSelect(Fits, Power, Number(0));
  }
  case Operation::And:
    return Builder.CreateAnd(A, B);
  case Operation::Or:
    return Builder.CreateOr(A, B);
  case Operation::Xor:
    return Builder.CreateXor(A, B);
  case Operation::SMax:
    return Call(Intrinsic::smax, A, B);
  case Operation::SMin:
    return Call(Intrinsic::smin, A, B);
  case Operation::UMax:
    return Call(Intrinsic::umax, A, B);
  case Operation::UMin:
    return Call(Intrinsic::umin, A, B);
  }
  llvm_unreachable("covered switch");
}

/// With k! = 2^t * odd, the falling product is taken in t more bits and
/// shifted, and the odd part is divided out by its modular inverse.
Value *Expander::emitBinomial(const Expr *E) {
  unsigned Twos = 0;
  APInt Odd(Algebra::MaxWidth, 1);
  for (unsigned I = 2; I <= E->Bits; ++I) {
    Twos += countr_zero(I);
    Odd *= I >> countr_zero(I);
  }
  Type *Wide = Builder.getIntNTy(PowerOf2Ceil(std::max(E->Width + Twos, 8u)));
  Value *N = Builder.CreateZExtOrTrunc(expand(E->Operands[0]), Wide);
  Value *Product = N;
  for (unsigned I = 1; I != E->Bits; ++I)
    Product = Builder.CreateMul(
        Product, Builder.CreateSub(N, ConstantInt::get(Wide, I)));
  Value *Even = Builder.CreateTrunc(Builder.CreateLShr(Product, Twos),
                                    Builder.getIntNTy(E->Width));
  if (Odd.isOne())
    return Even;
  return Builder.CreateMul(
      Even, Builder.getInt(Odd.multiplicativeInverse().trunc(E->Width)));
}

Value *Expander::emit(const Expr *E) {
  Type *Ty = Builder.getIntNTy(E->Width);
  switch (E->Kind) {
  case ExprKind::Constant:
    return Builder.getInt(E->constant());
  case ExprKind::Opaque:
    return Builder.CreateBitOrPointerCast(freeze(E->Val), Ty);
  case ExprKind::Sum: {
    Value *Total = E->Bits ? Builder.getInt(E->constant()) : nullptr;
    for (auto [Part, Times] : zip_equal(E->Operands, E->Coefficients)) {
      Value *Term = expand(Part);
      if (Times != 1)
        Term = Builder.CreateMul(Term, Builder.getIntN(E->Width, Times));
      Total = Total ? Builder.CreateAdd(Term, Total) : Term;
    }
    return Total;
  }
  case ExprKind::Product: {
    Value *Total = expand(E->Operands[0]);
    for (const Expr *Factor : drop_begin(E->Operands))
      Total = Builder.CreateMul(Total, expand(Factor));
    return Total;
  }
  case ExprKind::Truncate:
  case ExprKind::ZeroExtend:
  case ExprKind::SignExtend:
    return Builder.CreateIntCast(expand(E->Operands[0]), Ty,
                                 E->Kind == ExprKind::SignExtend);
  case ExprKind::Binary:
    return emitBinary(E);
  case ExprKind::ActiveBits: {
    Value *Zeros = Builder.CreateBinaryIntrinsic(
        Intrinsic::ctlz, expand(E->Operands[0]), Builder.getFalse());
    return Builder.CreateSub(Builder.getIntN(E->Width, E->Width), Zeros);
  }
  case ExprKind::Binomial:
    return emitBinomial(E);
  case ExprKind::Chain:
  case ExprKind::WrapAround:
  case ExprKind::Periodic:
    break;
  }
  llvm_unreachable("a recurrence has no value outside its loop");
}
