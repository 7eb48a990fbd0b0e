// With W the widest native integer and M = floor((2^W - 1) / d), the product
// x * M / 2^W falls short of x / d by at most x / 2^W. So, rounding down:
//
//   x < 2^(W/2):  x / d = (x + 1) * M / 2^W    exactly
//   x < 2^W:      x / d = x * M / 2^W          or one more (Barrett reduction)
//
// Neither needs a division wider than W, which would be a library call. Signed
// operands are divided by magnitude, where INT_MIN / -1 cannot trap.

#include "rbc/FrequentPathLICM/Reciprocal.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"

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

/// The upper half of the unsigned product.
static Value *multiplyHigh(IRBuilderBase &B, Value *X, Value *Y) {
  unsigned Width = X->getType()->getIntegerBitWidth();
  Type *Double = B.getIntNTy(2 * Width);
  Value *WideX = B.CreateZExt(X, Double);
  Value *Product = B.CreateNUWMul(WideX, B.CreateZExt(Y, Double));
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
  return (needsCorrection(Division) ? 6 : 2 + 2 * isRemainder(Division)) +
         5 * isSigned(Division);
}

Reciprocal::Reciprocal(Instruction &Division)
    : Divisor(Division.getOperand(1)), Signed(isSigned(Division)) {
  IRBuilder<ConstantFolder, IRBuilderCallbackInserter> B(
      Division.getContext(), ConstantFolder(),
      IRBuilderCallbackInserter([&](Instruction *I) { Setup.push_back(I); }));
  B.SetInsertPoint(&Division);
  Magnitude = B.CreateFreeze(Divisor);
  if (Signed) {
    Sign = signOf(B, Magnitude);
    Magnitude = applySign(B, Magnitude, Sign);
  }
  Type *Ty = needsCorrection(Division) ? Division.getType()
                                       : B.getIntNTy(nativeWidth(Division));
  Value *NonZero = B.CreateBinaryIntrinsic(
      Intrinsic::umax, B.CreateZExt(Magnitude, Ty), ConstantInt::get(Ty, 1));
  Multiplier =
      B.CreateUDiv(Constant::getAllOnesValue(Ty), NonZero, "reciprocal");
}

bool Reciprocal::serves(const Instruction &Division) const {
  return Division.getOperand(1) == Divisor && isSigned(Division) == Signed &&
         Division.getParent() == Setup.front()->getParent();
}

void Reciprocal::replace(Instruction &Division) const {
  IRBuilder<> B(&Division);
  Type *Ty = Division.getType();
  Value *X = Division.getOperand(0);
  if (!isGuaranteedNotToBeUndef(X))
    X = B.CreateFreeze(X);
  Value *ResultSign = nullptr;
  if (Signed) {
    ResultSign = signOf(B, X);
    X = applySign(B, X, ResultSign);
    if (!isRemainder(Division))
      ResultSign = B.CreateXor(ResultSign, Sign);
  }

  bool Correct = needsCorrection(Division);
  Type *Wide = Multiplier->getType();
  Value *Factor = Correct ? X
                          : B.CreateNUWAdd(B.CreateZExt(X, Wide),
                                           ConstantInt::get(Wide, 1));
  Value *Quotient = B.CreateTrunc(multiplyHigh(B, Factor, Multiplier), Ty);
  auto Rest = [&] { return B.CreateSub(X, B.CreateMul(Quotient, Magnitude)); };

  Value *Result = isRemainder(Division) ? Rest() : Quotient;
  if (Correct && isRemainder(Division))
    Result = B.CreateBinaryIntrinsic(Intrinsic::umin, Result,
                                     B.CreateSub(Result, Magnitude));
  else if (Correct)
    Result = B.CreateAdd(Result,
                         B.CreateZExt(B.CreateICmpUGE(Rest(), Magnitude), Ty));
  if (Signed)
    Result = applySign(B, Result, ResultSign);

  Result->takeName(&Division);
  Division.replaceAllUsesWith(Result);
  Division.eraseFromParent();
}
