// With W the widest native integer and M = floor((2^W - 1) / d), the product
// x * M / 2^W falls short of x / d by at most x / 2^W. So, rounding down:
//
//   x < 2^(W/2):  x / d = (x + 1) * M / 2^W    exactly
//   x < 2^W:      x / d = x * M / 2^W          or one more (Barrett reduction)
//
// Signed operands of the full width are divided by magnitude. Narrow ones use
// M = floor(2^(W-2) / |d|) + 1, with the sign of d. Then 4x * M / 2^W lies just
// beyond x / d, away from zero: round it down, and add one if it is negative.
//
// None of this needs a division wider than W, which would be a library call,
// and none can trap on INT_MIN / -1.

#include "Reciprocal.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace rbc;

static bool isSigned(const Instruction &I) {
  return I.getOpcode() == Instruction::SDiv ||
         I.getOpcode() == Instruction::SRem;
}

static bool isRemainder(const Instruction &I) {
  return I.getOpcode() == Instruction::URem ||
         I.getOpcode() == Instruction::SRem;
}

static unsigned nativeWidth(const Instruction &I) {
  return I.getDataLayout().getLargestLegalIntTypeSizeInBits();
}

static bool needsCorrection(const Instruction &I) {
  return 2 * I.getType()->getIntegerBitWidth() > nativeWidth(I);
}

/// The upper half of the product.
static Value *multiplyHigh(IRBuilderBase &B, Value *X, Value *Y, bool Signed) {
  unsigned Width = X->getType()->getIntegerBitWidth();
  Type *Double = B.getIntNTy(2 * Width);
  Value *WideX = B.CreateIntCast(X, Double, Signed);
  Value *Product = B.CreateMul(WideX, B.CreateIntCast(Y, Double, Signed));
  return B.CreateTrunc(B.CreateLShr(Product, Width), X->getType());
}

/// \p Sign is zero or all ones.
static Value *applySign(IRBuilderBase &B, Value *V, Value *Sign) {
  return B.CreateSub(B.CreateXor(V, Sign), Sign);
}

static Value *signOf(IRBuilderBase &B, Value *V) {
  return B.CreateAShr(V, V->getType()->getIntegerBitWidth() - 1);
}

bool Reciprocal::canReplace(const Instruction &I) {
  return I.isIntDivRem() && I.getType()->isIntegerTy() &&
         I.getDataLayout().isLegalInteger(I.getType()->getIntegerBitWidth());
}

unsigned Reciprocal::remainingCost(const Instruction &Division) {
  if (needsCorrection(Division))
    return 6 + 5 * isSigned(Division);
  return 2 + 2 * isRemainder(Division) + 3 * isSigned(Division);
}

bool Reciprocal::shortensLatency(const Instruction &Division) {
  return !needsCorrection(Division) && !isSigned(Division);
}

Reciprocal::Reciprocal(Instruction &Division)
    : Divisor(Division.getOperand(1)), Signed(isSigned(Division)) {
  IRBuilder<ConstantFolder, IRBuilderCallbackInserter> B(
      Division.getContext(), ConstantFolder(),
      IRBuilderCallbackInserter([&](Instruction *I) { Setup.push_back(I); }));
  B.SetInsertPoint(&Division);
  Magnitude = Frozen = B.CreateFreeze(Divisor);
  if (Signed) {
    Sign = signOf(B, Frozen);
    Magnitude = applySign(B, Frozen, Sign);
  }
  bool Narrow = !needsCorrection(Division);
  Type *Ty = Narrow ? B.getIntNTy(nativeWidth(Division)) : Division.getType();
  Constant *One = ConstantInt::get(Ty, 1);
  Value *NonZero = B.CreateBinaryIntrinsic(Intrinsic::umax,
                                           B.CreateZExt(Magnitude, Ty), One);
  bool HasSign = Narrow && Signed;
  Value *Scale = HasSign ? B.CreateShl(One, nativeWidth(Division) - 2)
                         : Constant::getAllOnesValue(Ty);
  Multiplier = B.CreateUDiv(Scale, NonZero, "reciprocal");
  if (HasSign) {
    Value *WideSign = B.CreateSExt(Sign, Ty);
    Multiplier = applySign(B, B.CreateAdd(Multiplier, One), WideSign);
  }
}

bool Reciprocal::serves(const Instruction &Division) const {
  return Division.getOperand(1) == Divisor && isSigned(Division) == Signed &&
         Division.getParent() == Setup.front()->getParent();
}

Value *Reciprocal::divideNarrow(IRBuilderBase &B, Value *X,
                                bool Remainder) const {
  Type *Wide = Multiplier->getType();
  Value *Factor = B.CreateIntCast(X, Wide, Signed);
  Factor = Signed ? B.CreateShl(Factor, 2)
                  : B.CreateAdd(Factor, ConstantInt::get(Wide, 1));
  Value *Quotient = multiplyHigh(B, Factor, Multiplier, Signed);
  if (Signed)
    Quotient = B.CreateSub(Quotient, signOf(B, Quotient));
  Quotient = B.CreateTrunc(Quotient, X->getType());
  return Remainder ? B.CreateSub(X, B.CreateMul(Quotient, Frozen)) : Quotient;
}

Value *Reciprocal::divideWide(IRBuilderBase &B, Value *X,
                              bool Remainder) const {
  Value *ResultSign = nullptr;
  if (Signed) {
    ResultSign = signOf(B, X);
    X = applySign(B, X, ResultSign);
    if (!Remainder)
      ResultSign = B.CreateXor(ResultSign, Sign);
  }
  Value *Estimate = multiplyHigh(B, X, Multiplier, /*Signed=*/false);
  Value *Rest = B.CreateSub(X, B.CreateMul(Estimate, Magnitude));
  Value *Result =
      Remainder
          ? B.CreateBinaryIntrinsic(Intrinsic::umin, Rest,
                                    B.CreateSub(Rest, Magnitude))
          : B.CreateAdd(Estimate, B.CreateZExt(B.CreateICmpUGE(Rest, Magnitude),
                                               X->getType()));
  return Signed ? applySign(B, Result, ResultSign) : Result;
}

void Reciprocal::replace(Instruction &Division) const {
  IRBuilder<> B(&Division);
  Value *X = Division.getOperand(0);
  if (!isGuaranteedNotToBeUndef(X))
    X = B.CreateFreeze(X);
  Value *Result = needsCorrection(Division)
                      ? divideWide(B, X, isRemainder(Division))
                      : divideNarrow(B, X, isRemainder(Division));
  Result->takeName(&Division);
  Division.replaceAllUsesWith(Result);
  Division.eraseFromParent();
}
