#include "rbc/Machine/Registers.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace rbc::machine;

static void appendParts(Type *Ty, uint64_t Offset, const DataLayout &DL,
                        Parts &Result) {
  auto IsFull = [&] { return Result.size() > MaxParts; };
  if (!Ty->isSized() || Ty->isEmptyTy())
    return;
  if (auto *Struct = dyn_cast<StructType>(Ty)) {
    const StructLayout *Layout = DL.getStructLayout(Struct);
    for (auto [Index, Member] : enumerate(Struct->elements()))
      appendParts(Member, Offset + Layout->getElementOffset(Index), DL, Result);
  } else if (auto *Array = dyn_cast<ArrayType>(Ty)) {
    Type *Element = Array->getElementType();
    for (uint64_t I = 0; I != Array->getNumElements() && !IsFull(); ++I)
      appendParts(Element, Offset + I * DL.getTypeAllocSize(Element), DL,
                  Result);
  } else {
    RegFile File =
        Ty->isFloatTy() || Ty->isDoubleTy() ? FloatFile : IntegerFile;
    uint64_t Bits = DL.getTypeSizeInBits(Ty).getKnownMinValue();
    for (uint64_t Low = 0; Low < Bits && !IsFull(); Low += 64)
      Result.push_back({File, unsigned(std::min<uint64_t>(64, Bits - Low)),
                        Offset + Low / 8});
  }
}

Parts rbc::machine::partsOf(Type *Ty, const DataLayout &DL) {
  Parts Result;
  appendParts(Ty, 0, DL, Result);
  return Result;
}

bool rbc::machine::isEmbedded(const Use &U) {
  if (isa<MetadataAsValue, InlineAsm, BasicBlock>(U))
    return true;
  auto *C = dyn_cast<Constant>(U);
  if (!C)
    return false;
  if (auto *Call = dyn_cast<CallBase>(U.getUser())) {
    if (Call->isCallee(&U) ||
        Call->getIntrinsicID() == Intrinsic::eh_typeid_for ||
        Call->paramHasAttr(U.getOperandNo(), Attribute::ImmArg))
      return true;
    // The arguments of a true call follow the convention.
    if (isa<MemIntrinsic>(Call) ||
        (!isa<IntrinsicInst>(Call) && !Call->isInlineAsm()))
      return false;
  }
  return C->isManifestConstant();
}
