// Translates the instructions that do not leave their block.
//
// A guard becomes a select, which leaves the host nothing to mispredict.

#include "AddressSpace.h"
#include "Translator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace rbc::machine;

Value *Translator::binary(const Instr &I) {
  Type *Ty = fileOf(I.Defs[0]) == IntegerFile ? B.getIntNTy(I.Width)
             : I.Width == 32                  ? B.getFloatTy()
                                              : B.getDoubleTy();
  Value *Left = read(I.Uses[0], Ty), *Right = read(I.Uses[1], Ty);
  if (I.MayFault)
    Right = ifRuns(Right, ConstantInt::get(Ty, 1));
  if (I.Silent) {
    Value *Faults = B.CreateIsNull(Right);
    if (I.Operator == Instruction::SDiv || I.Operator == Instruction::SRem)
      Faults = B.CreateOr(
          Faults,
          B.CreateAnd(B.CreateICmpEQ(Right, Constant::getAllOnesValue(Ty)),
                      B.CreateICmpEQ(
                          Left, B.getInt(APInt::getSignedMinValue(I.Width)))));
    if (I.Deferred)
      deferDivisionFault(Faults);
    Right = B.CreateSelect(Faults, ConstantInt::get(Ty, 1), Right);
  }
  return B.CreateBinOp(I.Operator, Left, Right);
}

Value *Translator::compare(const Instr &I) {
  Type *Ty = B.getIntNTy(I.Width);
  Value *Left = read(I.Uses[0], Ty);
  Value *Holds = B.CreateICmp(I.Predicate, Left, read(I.Uses[1], Ty));
  return Runs ? B.CreateAnd(Holds, std::exchange(Runs, nullptr)) : Holds;
}

/// Also notes the address for the data cache.
Value *Translator::address(const Instr &I) {
  Operand Base = I.Uses[0];
  Value *At = Base.isSlot() ? offset(read(Operand::reg(StackPointer)),
                                     R.Slots[Base.slot()].Offset + I.Offset)
                            : offset(read(Base), I.Offset);
  if (I.Uses[1].isReg()) {
    Value *Index = read(I.Uses[1]);
    At = B.CreateAdd(I.Shift ? B.CreateShl(Index, I.Shift) : Index, At);
  }
  if (Runs)
    At = ifRuns(At, B.CreatePtrToInt(registerVariable(Sink), Word));
  if (I.Silent) {
    Value *Readable = B.CreateCall(FunctionType::get(Word, {Word, Word}, false),
                                   pointerTo(space::readableOrZeros),
                                   {At, B.getInt64(I.Width / 8)});
    if (I.Deferred)
      deferLoadFault(At, Readable);
    At = Readable;
  }
  B.CreateStore(ifRuns(At, B.getInt64(space::Nullified)),
                B.CreateConstGEP1_32(Word, Addresses, NumAccesses++));
  return B.CreateIntToPtr(At, B.getPtrTy());
}

/// A copy of \p I's origin, not yet inserted, whose operands come from \p Uses.
Instruction *Translator::cloneOrigin(const Instr &I, ArrayRef<Operand> Uses) {
  auto NextPart = [&](Type *Ty) -> Value * {
    Operand O = Uses.consume_front();
    if (!O.isSlot())
      return read(O, Ty);
    return B.CreateLoad(Ty, argumentSlot(O, I.Op == Opcode::Call));
  };
  Instruction *Copy = I.Origin->clone();
  Copy->dropUnknownNonDebugMetadata();
  Copy->setMetadata(LLVMContext::MD_DIAssignID, nullptr);
  Copy->setDebugLoc({});
  Copy->dropPoisonGeneratingAnnotations();
  auto *Call = dyn_cast<CallBase>(Copy);
  for (const Use &U : I.Origin->operands())
    if (!isEmbedded(U) && !(Call && cast<CallBase>(I.Origin)->isCallee(&U)))
      Copy->setOperand(U.getOperandNo(), joinParts(U->getType(), NextPart));

  if (auto *Intrinsic = dyn_cast<IntrinsicInst>(Copy)) {
    Intrinsic::ID Id = Intrinsic->getIntrinsicID();
    if (Id == Intrinsic::eh_typeid_for)
      Call->setArgOperand(0, import(cast<Constant>(Call->getArgOperand(0))));
    // If speculated, they must not give whatever the host's register held.
    if (Id == Intrinsic::ctlz || Id == Intrinsic::cttz)
      Call->setArgOperand(1, B.getFalse());
    Call->setCalledFunction(Out.getOrInsertFunction(
        Call->getCalledFunction()->getName(), Call->getFunctionType()));
  }
  return Copy;
}

void Translator::compute(const Instr &I) {
  for (auto [X, Piece] :
       zip_equal(I.Defs, splitIntoParts(B.Insert(cloneOrigin(I, I.Uses)))))
    write(X, Piece);
}

void Translator::translateOperation(const Instr &I) {
  Type *Ty = B.getIntNTy(I.Width);
  auto Extended = [&](Value *V) {
    return I.ExtendTo ? B.CreateSExt(V, B.getIntNTy(I.ExtendTo)) : V;
  };
  switch (I.Op) {
  case Opcode::Move:
    return write(I.Defs[0], read(I.Uses[0]));
  case Opcode::Binary:
    return write(I.Defs[0], binary(I));
  case Opcode::ShiftAdd: {
    Value *Scaled = B.CreateShl(read(I.Uses[1]), I.Shift);
    return write(I.Defs[0], B.CreateAdd(Scaled, read(I.Uses[0])));
  }
  case Opcode::ZeroExtend:
  case Opcode::SignExtend:
    return write(I.Defs[0], Extended(read(I.Uses[0], Ty)));
  case Opcode::Compare:
    return write(I.Defs[0], compare(I));
  case Opcode::Select: {
    Value *Yes = read(I.Uses[1]), *No = read(I.Uses[2]);
    return write(I.Defs[0],
                 B.CreateSelect(B.CreateIsNotNull(read(I.Uses[0])), Yes, No));
  }
  case Opcode::Compute:
    return compute(I);
  case Opcode::Load:
    return write(I.Defs[0], Extended(B.CreateAlignedLoad(Ty, address(I),
                                                         Align(1), I.Ordered)));
  case Opcode::Store: {
    Value *At = address(I);
    B.CreateAlignedStore(read(I.Uses[2], Ty), At, Align(1));
    return;
  }
  case Opcode::Check:
    return;
  default:
    llvm_unreachable("an exit is no operation");
  }
}
