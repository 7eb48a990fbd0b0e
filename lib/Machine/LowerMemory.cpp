// Lowers addresses, loads and stores.

#include "Lowering.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace rbc::machine;

/// Longer copies and fills go to the library.
static constexpr uint64_t MaxExpandedBytes = 64;
/// The most that an address or ShiftAdd can shift an index by.
static constexpr unsigned MaxShift = 3;

static bool isShift(uint64_t Scale) {
  return isPowerOf2_64(Scale) && Log2_64(Scale) <= MaxShift;
}

void Lowering::visitAllocaInst(AllocaInst &I) {
  if (!I.isStaticAlloca())
    return visitInstruction(I);
  uint64_t Size = I.getAllocationSize(DL)->getKnownMinValue();
  if (I.getAlign() <= StackAlignment)
    return define(I, Operand::slot(R.newSlot(Size, I.getAlign())));
  uint64_t Slack = I.getAlign().value() - 1;
  Operand Padded = Operand::slot(R.newSlot(Size + Slack));
  define(I, binary(Instruction::And,
                   binary(Instruction::Add, Padded, Operand::immediate(Slack)),
                   Operand::immediate(~Slack)));
}

Address Lowering::displacedAddress(const Value *Pointer) {
  auto Found = Displaced.find(Pointer);
  return Found != Displaced.end() ? Found->second : Address{operandOf(Pointer)};
}

Address Lowering::accessAddress(const Value *Pointer) {
  auto Found = Indexed.find(Pointer);
  return Found != Indexed.end() ? Found->second : displacedAddress(Pointer);
}

Operand Lowering::addScaled(Operand Base, Operand Index, uint64_t Scale) {
  if (Scale != 1 && isShift(Scale)) {
    Operand Uses[] = {legal(Base), inRegister(Index)};
    Instr &I = emit({Opcode::ShiftAdd, R.newReg(IntegerFile), Uses});
    I.Shift = Log2_64(Scale);
    return Operand::reg(I.Defs[0]);
  }
  if (!isPowerOf2_64(Scale))
    Index = binary(Instruction::Mul, Index, Operand::immediate(Scale));
  else if (Scale != 1)
    Index = binary(Instruction::Shl, Index, Operand::immediate(Log2_64(Scale)));
  return binary(Instruction::Add, Base, Index);
}

void Lowering::visitGetElementPtrInst(GetElementPtrInst &I) {
  SmallMapVector<Value *, APInt, 4> Scales;
  APInt Constant(64, 0);
  if (scalarWidth(I.getType()) != 64 ||
      !I.collectOffset(DL, 64, Scales, Constant) ||
      any_of(Scales, [&](auto &S) { return !scalarWidth(S.first->getType()); }))
    return visitInstruction(I);

  // The constant is added last, where an access can take it in.
  Address At = displacedAddress(I.getPointerOperand());
  At.Offset = uint64_t(At.Offset) + Constant.getZExtValue();
  for (auto &[IndexValue, WideScale] : Scales) {
    uint64_t Scale = WideScale.getZExtValue();
    Operand Index = extend(operandOf(IndexValue),
                           scalarWidth(IndexValue->getType()), 64, true);
    At.Base = addScaled(At.Base, Index, Scale);
    if (Scales.size() == 1 && Constant.isZero() && Index.isReg() &&
        (Scale == 1 ? MD.Indexed : MD.Scaled && isShift(Scale)))
      Indexed[&I] = {operandOf(I.getPointerOperand()), Index, Log2_64(Scale)};
  }
  Displaced[&I] = At;
  define(I, At.Offset ? binary(Instruction::Add, At.Base,
                               Operand::immediate(At.Offset))
                      : At.Base);
}

/// Holds on every path, whatever a speculated instruction has computed.
bool Lowering::isAlwaysReadable(const Address &At, uint64_t Bytes) const {
  if (At.Index.isReg())
    return false;
  APInt Offset(64, At.Offset);
  uint64_t Size = 0;
  if (At.Base.isSlot()) {
    Size = R.Slots[At.Base.slot()].Size;
  } else if (At.Base.isSymbol() && At.Base.symbol()->getType()->isPointerTy()) {
    auto *Global = dyn_cast<GlobalVariable>(
        At.Base.symbol()->stripAndAccumulateConstantOffsets(DL, Offset, true));
    if (Global && !Global->hasExternalWeakLinkage() &&
        Global->getValueType()->isSized())
      Size = DL.getTypeAllocSize(Global->getValueType());
  }
  return Bytes <= Size && Offset.ule(Size - Bytes);
}

/// Loads part \p P of the value at \p At into \p Value, or stores it.
Instr &Lowering::access(Opcode Op, Address At, const Part &P, Operand Value) {
  unsigned Width = alignTo(P.Bits, 8);
  At.Offset = uint64_t(At.Offset) + P.Offset;
  bool MayFault = !isAlwaysReadable(At, Width / 8);
  if (At.Index.isReg() && At.Offset)
    At = {addScaled(At.Base, At.Index, 1 << At.Shift), {}, 0, At.Offset};
  if (!isIntN(MD.OffsetBits, At.Offset))
    At = {binary(Instruction::Add, At.Base, Operand::immediate(At.Offset))};
  if (!(At.Base.isSymbol() && MD.Absolute) &&
      !(At.Base.isSlot() && !At.Index.isReg()))
    At.Base = inRegister(At.Base);

  Instr &I =
      Op == Opcode::Load
          ? emit({Op, Value.reg(), {At.Base, At.Index}})
          : emit({Op, {}, {At.Base, At.Index, legal(Value, Width, P.File)}});
  I.Width = Width;
  I.Shift = At.Shift;
  I.Offset = At.Offset;
  I.MayFault = MayFault;
  return I;
}

void Lowering::visitLoadInst(LoadInst &I) {
  Operands Result = newRegisters(I.getType());
  Address At = accessAddress(I.getPointerOperand());
  for (auto [To, P] : zip(Result, parts(I.getType())))
    access(Opcode::Load, At, P, To).Ordered = !I.isSimple();
  define(I, Result);
}

void Lowering::visitStoreInst(StoreInst &I) {
  const Value *Stored = I.getValueOperand();
  Address At = accessAddress(I.getPointerOperand());
  for (auto [From, P] : zip(operandsOf(Stored), parts(Stored->getType())))
    access(Opcode::Store, At, P, From).Ordered = !I.isSimple();
}

/// Turns a short copy or fill into loads and then stores.
bool Lowering::expandMemoryIntrinsic(MemIntrinsic &I) {
  auto *Length = dyn_cast<ConstantInt>(I.getLength());
  if (!Length || Length->getValue().ugt(MaxExpandedBytes) || I.isVolatile())
    return false;
  Parts Pieces;
  for (uint64_t Done = 0, Size = Length->getZExtValue(); Done != Size;) {
    unsigned Bytes = std::min<uint64_t>(8, bit_floor(Size - Done));
    Pieces.push_back({IntegerFile, Bytes * 8, Done});
    Done += Bytes;
  }
  auto AddressOf = [&](const Value *Pointer) {
    return Pieces.size() == 1 ? accessAddress(Pointer)
                              : displacedAddress(Pointer);
  };

  Operands Data;
  if (auto *Fill = dyn_cast<MemSetInst>(&I)) {
    constexpr uint64_t EveryByte = ~uint64_t(0) / 0xff;
    Operand Byte = operandOf(Fill->getValue());
    Data.assign(
        Pieces.size(),
        Byte.isImmediate()
            ? legal(Operand::immediate(Byte.immediate() * EveryByte))
            : binary(Instruction::Mul, Byte, Operand::immediate(EveryByte)));
  } else {
    Address From = AddressOf(cast<MemTransferInst>(I).getRawSource());
    for (const Part &P : Pieces)
      access(Opcode::Load, From, P,
             Data.emplace_back(Operand::reg(R.newReg(IntegerFile))));
  }
  for (auto [From, P] : zip_equal(Data, Pieces))
    access(Opcode::Store, AddressOf(I.getRawDest()), P, From);
  return true;
}
