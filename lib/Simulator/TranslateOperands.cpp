// Reads and writes registers, and values that take several.

#include "Translator.h"

using namespace llvm;
using namespace rbc::machine;

Value *Translator::variable(Type *Ty) {
  return new AllocaInst(Ty, 0, "", F->getEntryBlock().begin());
}

Value *Translator::registerVariable(Reg X) {
  return Registers[X] ? Registers[X] : Registers[X] = variable(Word);
}

Value *Translator::scratchVariable(Type *Ty) {
  Value *&Memory = Scratch[Ty];
  return Memory ? Memory : Memory = variable(Ty);
}

Value *Translator::read(Operand O, Type *Ty) {
  // The host's quick allocator keeps values in registers within a block only.
  if (Instruction *Last = O.isReg() ? Written.lookup(O.reg()) : nullptr;
      Last && Last->getParent() == B.GetInsertBlock() && Last->getType() == Ty)
    return Last;
  if (O.isReg() &&
      (!Ty->isIntegerTy() || DL.isLegalInteger(Ty->getIntegerBitWidth())))
    return B.CreateLoad(Ty, registerVariable(O.reg()));
  Value *Whole;
  if (O.isReg())
    Whole = read(O);
  else if (O.isSlot())
    Whole = offset(read(Operand::reg(StackPointer)), R.Slots[O.slot()].Offset);
  else
    Whole =
        B.getInt64(O.isSymbol() ? Loaded.valueOf(*O.symbol()) : O.immediate());
  return B.CreateBitOrPointerCast(
      B.CreateTrunc(Whole, B.getIntNTy(DL.getTypeSizeInBits(Ty))), Ty);
}

Value *Translator::toWord(Value *V) {
  unsigned Bits = DL.getTypeSizeInBits(V->getType());
  return Bits == 64 ? V
                    : B.CreateZExt(B.CreateBitCast(V, B.getIntNTy(Bits)), Word);
}

void Translator::write(Reg X, Value *V) {
  Written[X] = Runs ? nullptr : dyn_cast<Instruction>(V);
  V = toWord(V);
  if (Runs)
    V = ifRuns(V, B.CreateLoad(V->getType(), registerVariable(X)));
  B.CreateStore(V, registerVariable(X));
  writeTag(Operand::reg(X));
}

static bool isScalar(Type *Ty) {
  return Ty->isPointerTy() || Ty->isFloatTy() || Ty->isDoubleTy() ||
         (Ty->isIntegerTy() && Ty->getIntegerBitWidth() <= 64);
}

/// Any value with several parts goes through memory.
Value *Translator::joinParts(Type *Ty, function_ref<Value *(Type *)> NextPart) {
  if (isScalar(Ty))
    return NextPart(Ty);
  Value *Memory = scratchVariable(Ty);
  for (const Part &P : partsOf(Ty, DL))
    B.CreateAlignedStore(NextPart(B.getIntNTy(alignTo(P.Bits, 8))),
                         B.CreatePtrAdd(Memory, B.getInt64(P.Offset)),
                         Align(1));
  return B.CreateLoad(Ty, Memory);
}

SmallVector<Value *, 2> Translator::splitIntoParts(Value *V) {
  Type *Ty = V->getType();
  if (isScalar(Ty))
    return {V};
  if (Ty->isVoidTy())
    return {};
  Value *Memory = scratchVariable(Ty);
  B.CreateStore(V, Memory);
  SmallVector<Value *, 2> Pieces;
  for (const Part &P : partsOf(Ty, DL))
    Pieces.push_back(B.CreateTrunc(
        B.CreateAlignedLoad(B.getIntNTy(alignTo(P.Bits, 8)),
                            B.CreatePtrAdd(Memory, B.getInt64(P.Offset)),
                            Align(1)),
        B.getIntNTy(P.Bits)));
  return Pieces;
}
