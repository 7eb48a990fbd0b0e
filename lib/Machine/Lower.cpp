// Lowers a function in one walk over its blocks.
//
// Each IR value becomes a list of operands, so a cast that changes no bit costs
// nothing. A load or branch takes in the address or comparison that it uses,
// and whatever nothing uses after that is removed at the end.

#include "rbc/Machine/Lower.h"
#include "Lowering.h"
#include "rbc/Options/Levels.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/CFG.h"

using namespace llvm;
using namespace rbc::machine;

Lowering::Lowering(const Function &F, const Description &MD)
    : F(F), DL(F.getDataLayout()), MD(MD), Calls(MD),
      Freq(Frequencies::compute(F)), BlockOf(F.getMaxBlockNumber(), NoBlock) {
  R.Source = &F;
}

void Lowering::refuse(const Twine &What) {
  if (Refusal.empty())
    Refusal = What.str();
}

Parts Lowering::parts(Type *Ty) {
  Parts Result = partsOf(Ty, DL);
  if (Result.size() > MaxParts || Ty->isScalableTy() || Ty->isTokenTy()) {
    std::string Name;
    raw_string_ostream(Name) << *Ty;
    refuse("a value of type '" + Name + "'");
  }
  return Result;
}

unsigned Lowering::newBlock(double Frequency) {
  Block &B = R.Blocks.emplace_back();
  B.Frequency = Frequency;
  B.Origin = CurrentSource;
  return R.Blocks.size() - 1;
}

void Lowering::continueInNewBlock(double Frequency) {
  unsigned Next = newBlock(Frequency);
  R.Blocks[std::exchange(Current, Next)].Next = Next;
}

Instr &Lowering::emit(Instr I) {
  I.Origin = Origin;
  if (Origin)
    I.RegionLevel = regionLevel(*Origin);
  return R.Blocks[Current].Code.emplace_back(std::move(I));
}

Operands Lowering::newRegisters(Type *Ty) {
  return map_to_vector<2>(
      parts(Ty), [&](const Part &P) { return Operand::reg(R.newReg(P.File)); });
}

void Lowering::appendConstant(const Constant &C, Operands &Result) {
  Type *Ty = C.getType();
  Parts Pieces = parts(Ty);
  if (isa<UndefValue>(C) || C.isNullValue() || !Refusal.empty())
    return Result.append(Pieces.size(), Operand());
  if (Ty->isAggregateType() ||
      (Ty->isVectorTy() && DL.getTypeSizeInBits(Ty->getScalarType()) == 64)) {
    for (unsigned I = 0; const Constant *Member = C.getAggregateElement(I); ++I)
      appendConstant(*Member, Result);
    return;
  }
  if (!isa<ConstantInt>(C) && scalarWidth(Ty))
    return Result.push_back(Operand::symbol(&C));

  auto *Bits = dyn_cast_or_null<ConstantInt>(ConstantFoldCastOperand(
      Instruction::BitCast, const_cast<Constant *>(&C),
      IntegerType::get(F.getContext(), DL.getTypeSizeInBits(Ty)), DL));
  if (!Bits)
    refuse("a wide constant that holds an address");
  for (const Part &P : Pieces)
    Result.push_back(Operand::immediate(
        Bits ? Bits->getValue().extractBitsAsZExtValue(P.Bits, P.Offset * 8)
             : 0));
}

Operands Lowering::operandsOf(const Value *V) {
  auto *C = dyn_cast<Constant>(V);
  if (!C)
    return Values.lookup(V);
  Operands Result;
  appendConstant(*C, Result);
  return Result;
}

Operand Lowering::inRegister(Operand O, RegFile File) {
  if (O.isReg() && fileOf(O.reg()) == File)
    return O;
  return Operand::reg(emit(Instr::move(R.newReg(File), O)).Defs[0]);
}

Operand Lowering::legal(Operand O, unsigned Width, RegFile File) {
  bool Fits = O.isSymbol() && MD.Absolute;
  if (O.isImmediate())
    Fits = File == IntegerFile
               ? isIntN(MD.OperandBits, SignExtend64(O.immediate(), Width))
               : O.immediate() == 0;
  return Fits ? O : inRegister(O, File);
}

void Lowering::removeDeadCode() {
  std::vector<SmallVector<Instr *, 1>> Definitions(R.NumRegs);
  std::vector<Instr *> Work;
  DenseSet<const Instr *> Needed;
  auto Need = [&](Instr *I) {
    if (Needed.insert(I).second)
      Work.push_back(I);
  };
  for (Block &B : R.Blocks)
    for (Instr &I : B.Code) {
      if (I.hasEffect() || !all_of(I.Defs, isVirtual))
        Need(&I);
      for (Reg Def : I.Defs)
        Definitions[Def].push_back(&I);
    }
  while (!Work.empty()) {
    Instr *I = Work.back();
    Work.pop_back();
    for (Operand O : I->Uses)
      if (O.isReg())
        for (Instr *Def : std::exchange(Definitions[O.reg()], {}))
          Need(Def);
  }
  for (Block &B : R.Blocks) {
    std::vector<Instr> Kept;
    for (Instr &I : B.Code)
      if (Needed.contains(&I))
        Kept.push_back(std::move(I));
    B.Code = std::move(Kept);
  }
}

Expected<Routine> Lowering::run() {
  ReversePostOrderTraversal<const Function *> Order(&F);
  for (const BasicBlock *BB : Order) {
    CurrentSource = BB;
    BlockOf[BB->getNumber()] = newBlock(Freq.block(*BB));
  }
  receiveArguments();
  for (const BasicBlock *BB : Order) {
    CurrentSource = BB;
    Current = BlockOf[BB->getNumber()];
    for (const Instruction &I : *BB) {
      if (Current == NoBlock)
        break;
      if (R.Blocks[Current].Code.size() >= MaxBlockLength)
        continueInNewBlock(frequency());
      Origin = &I;
      parts(I.getType());
      // InstVisitor has no const form.
      if (Refusal.empty())
        visit(const_cast<Instruction &>(I));
      if (!Refusal.empty())
        return createStringError("the machine does not support " + Refusal);
    }
  }
  removeDeadCode();
  return std::move(R);
}

Expected<Routine> rbc::machine::lower(const Function &F,
                                      const Description &MD) {
  return Lowering(F, MD).run();
}
