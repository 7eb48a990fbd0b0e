// Lowers operations on values in registers.

#include "Lowering.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace rbc::machine;

static bool isRegisterFloat(const Type *Ty) {
  return Ty->isFloatTy() || Ty->isDoubleTy();
}

static OpClass classOfOperator(unsigned Operator) {
  switch (Operator) {
  case Instruction::Mul:
    return OpClass::Multiply;
  case Instruction::FAdd:
  case Instruction::FSub:
    return OpClass::FloatAdd;
  case Instruction::FMul:
    return OpClass::FloatMultiply;
  case Instruction::FDiv:
  case Instruction::FRem:
    return OpClass::FloatDivide;
  default:
    return Instruction::isIntDivRem(Operator) ? OpClass::Divide : OpClass::Alu;
  }
}

/// The class of the Compute instruction for \p I, which works on scalars.
static OpClass classOfScalar(const Instruction &I) {
  if (isa<CastInst, FCmpInst, UnaryOperator>(I))
    return OpClass::FloatAdd;
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  switch (Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::abs:
  case Intrinsic::smax:
  case Intrinsic::smin:
  case Intrinsic::umax:
  case Intrinsic::umin:
  case Intrinsic::scmp:
  case Intrinsic::ucmp:
  case Intrinsic::bswap:
  case Intrinsic::ctlz:
  case Intrinsic::cttz:
  case Intrinsic::ctpop:
  case Intrinsic::fshl:
  case Intrinsic::fshr:
  case Intrinsic::sadd_sat:
  case Intrinsic::ssub_sat:
  case Intrinsic::uadd_sat:
  case Intrinsic::usub_sat:
  case Intrinsic::sadd_with_overflow:
  case Intrinsic::ssub_with_overflow:
  case Intrinsic::uadd_with_overflow:
  case Intrinsic::usub_with_overflow:
  case Intrinsic::eh_typeid_for:
    return OpClass::Alu;
  case Intrinsic::smul_with_overflow:
  case Intrinsic::umul_with_overflow:
    return OpClass::Multiply;
  case Intrinsic::fabs:
  case Intrinsic::copysign:
  case Intrinsic::maxnum:
  case Intrinsic::minnum:
  case Intrinsic::ceil:
  case Intrinsic::floor:
  case Intrinsic::trunc:
  case Intrinsic::is_fpclass:
    return OpClass::FloatAdd;
  case Intrinsic::fma:
  case Intrinsic::fmuladd:
    return OpClass::FloatMultiply;
  case Intrinsic::sqrt:
    return OpClass::FloatDivide;
  default:
    return OpClass::Complex;
  }
}

unsigned Lowering::scalarWidth(Type *Ty) const {
  if (!Ty->isIntOrPtrTy())
    return 0;
  unsigned Bits = DL.getTypeSizeInBits(Ty);
  return Bits <= 64 ? Bits : 0;
}

Operand Lowering::binary(Instruction::BinaryOps Operator, Operand A, Operand B,
                         unsigned Width) {
  OpClass Class = classOfOperator(Operator);
  RegFile File = Class >= OpClass::FloatAdd ? FloatFile : IntegerFile;
  // An instruction has room for one immediate.
  B = legal(B, Width, File);
  A = B.isReg() ? legal(A, Width, File) : inRegister(A, File);
  Instr &I = emit({Opcode::Binary, R.newReg(File), {A, B}});
  I.Operator = Operator;
  I.Class = Class;
  I.Width = Width;
  I.MayFault = Class == OpClass::Divide &&
               !(B.isImmediate() && SignExtend64(B.immediate(), Width) > 0);
  return Operand::reg(I.Defs[0]);
}

Operand Lowering::extend(Operand O, unsigned From, unsigned To, bool Signed) {
  if (From == To)
    return O;
  O = inRegister(O);
  Instr &I = emit({Signed ? Opcode::SignExtend : Opcode::ZeroExtend,
                   R.newReg(IntegerFile), O});
  I.Width = From;
  I.ExtendTo = Signed ? To : 0;
  return Operand::reg(I.Defs[0]);
}

void Lowering::visitBinaryOperator(BinaryOperator &I) {
  Type *Ty = I.getType();
  if (!scalarWidth(Ty) && !isRegisterFloat(Ty))
    return visitInstruction(I);
  Value *Wide;
  uint64_t Up, Down;
  if (unsigned Width = scalarWidth(Ty);
      match(&I, m_AShr(m_Shl(m_Value(Wide), m_ConstantInt(Up)),
                       m_ConstantInt(Down))) &&
      Up == Down && Up && Up < Width && (Width - Up) % 8 == 0)
    return define(I,
                  extend(operandOf(Wide), Width - Up, Width, /*Signed=*/true));
  define(I, binary(I.getOpcode(), operandOf(I.getOperand(0)),
                   operandOf(I.getOperand(1)), Ty->getScalarSizeInBits()));
}

void Lowering::visitICmpInst(ICmpInst &I) {
  unsigned Width = scalarWidth(I.getOperand(0)->getType());
  if (!Width)
    return visitInstruction(I);
  Instr Compare =
      comparison(Opcode::Compare, I.getPredicate(), operandOf(I.getOperand(0)),
                 operandOf(I.getOperand(1)), Width);
  Compare.Defs = {R.newReg(IntegerFile)};
  define(I, Operand::reg(emit(Compare).Defs[0]));
}

/// Whether every user of \p I ignores the bits above its \p Width.
static bool usersIgnoreHighBits(const Instruction &I, unsigned Width) {
  return Width % 8 == 0 && all_of(I.users(), [](const User *U) {
           return isa<BinaryOperator, ICmpInst, StoreInst, SExtInst>(U);
         });
}

void Lowering::visitCastInst(CastInst &I) {
  const Value *Source = I.getOperand(0);
  Operands In = operandsOf(Source);
  if (isa<BitCastInst>(I)) {
    Parts Pieces = parts(I.getType());
    if (In.size() == 1 && In[0].isReg())
      In[0] = inRegister(In[0], Pieces[0].File);
    return define(I, In);
  }
  unsigned From = scalarWidth(I.getSrcTy()), To = scalarWidth(I.getType());
  if (!From || !To)
    return visitInstruction(I);
  if (To < From) {
    // Where it does not fit it is poison, which no branch may test.
    bool Fits = isa<TruncInst>(I) && I.hasNoUnsignedWrap() &&
                all_of(I.users(), IsaPred<BranchInst>);
    return define(I, (Fits || usersIgnoreHighBits(I, To)) && In[0].isReg()
                         ? In[0]
                         : extend(In[0], To, 64, /*Signed=*/false));
  }
  if (!isa<SExtInst>(I))
    return define(I, In);

  std::vector<Instr> &Code = R.Blocks[Current].Code;
  if (auto *Loaded = dyn_cast<LoadInst>(Source);
      Loaded && usersIgnoreHighBits(*Loaded, From))
    for (Instr &Load : reverse(Code))
      if (Load.Origin == Source && Load.Op == Opcode::Load &&
          (!Load.ExtendTo || Load.ExtendTo == To)) {
        Load.ExtendTo = To;
        return define(I, In);
      }
  define(I, extend(In[0], From, To, /*Signed=*/true));
}

void Lowering::visitFreezeInst(FreezeInst &I) {
  define(I, operandsOf(I.getOperand(0)));
}

void Lowering::visitSelectInst(SelectInst &I) {
  if (I.getCondition()->getType()->isVectorTy())
    return visitInstruction(I);
  Value *A, *B;
  if (match(&I, m_LogicalAnd(m_Value(A), m_Value(B))))
    return define(I, binary(Instruction::And, operandOf(A), operandOf(B)));
  if (match(&I, m_LogicalOr(m_Value(A), m_Value(B))))
    return define(I, binary(Instruction::Or, operandOf(A), operandOf(B)));

  Operands Result = newRegisters(I.getType());
  Operands IfTrue = operandsOf(I.getTrueValue());
  Operands IfFalse = operandsOf(I.getFalseValue());
  define(I, Result);
  if (MD.Predicates != Predication::None) {
    Operand Condition = inRegister(operandOf(I.getCondition()));
    for (auto [To, Yes, No, P] :
         zip_equal(Result, IfTrue, IfFalse, parts(I.getType()))) {
      Operand Uses[] = {Condition, legal(Yes, P.Bits, P.File),
                        legal(No, P.Bits, P.File)};
      emit({Opcode::Select, To.reg(), Uses}).Width = P.Bits;
    }
    return;
  }

  uint64_t TrueWeight = 0, FalseWeight = 0;
  extractBranchWeights(I, TrueWeight, FalseWeight);
  unsigned Join = newBlock(frequency());
  for (auto [To, Yes] : zip_equal(Result, IfTrue))
    emit(Instr::move(To.reg(), Yes));
  sideExit(branchIf(I.getCondition()), Join,
           (TrueWeight + 1.0) / (TrueWeight + FalseWeight + 2.0));
  for (auto [To, No] : zip_equal(Result, IfFalse))
    emit(Instr::move(To.reg(), No));
  R.Blocks[std::exchange(Current, Join)].Next = Join;
}

/// How many parts of an aggregate come before the member at \p Indices.
static unsigned partsBefore(Type *Ty, ArrayRef<unsigned> Indices,
                            const DataLayout &DL) {
  unsigned Count = 0;
  for (unsigned Index : Indices) {
    for (unsigned Earlier = 0; Earlier != Index; ++Earlier)
      Count +=
          partsOf(ExtractValueInst::getIndexedType(Ty, Earlier), DL).size();
    Ty = ExtractValueInst::getIndexedType(Ty, Index);
  }
  return Count;
}

void Lowering::visitExtractValueInst(ExtractValueInst &I) {
  Operands Whole = operandsOf(I.getAggregateOperand());
  if (!Refusal.empty())
    return;
  unsigned First =
      partsBefore(I.getAggregateOperand()->getType(), I.getIndices(), DL);
  define(I, ArrayRef(Whole).slice(First, parts(I.getType()).size()));
}

void Lowering::visitInsertValueInst(InsertValueInst &I) {
  Operands Whole = operandsOf(I.getAggregateOperand());
  copy(operandsOf(I.getInsertedValueOperand()),
       Whole.begin() + partsBefore(I.getType(), I.getIndices(), DL));
  define(I, Whole);
}

void Lowering::visitInstruction(Instruction &I) {
  if (I.isTerminator() || I.isEHPad())
    return refuse("the instruction '" + Twine(I.getOpcodeName()) + "'");
  Instr Compute(Opcode::Compute, {}, {});
  auto IsWide = [&](Type *Ty) {
    return Ty->isSingleValueType() && !scalarWidth(Ty) && !isRegisterFloat(Ty);
  };
  bool Wide = IsWide(I.getType());
  for (const Use &U : I.operands()) {
    if (isEmbedded(U))
      continue;
    Wide |= IsWide(U->getType());
    for (auto [O, P] : zip(operandsOf(U), parts(U->getType())))
      Compute.Uses.push_back(inRegister(O, P.File));
  }
  Operands Result = newRegisters(I.getType());
  for (Operand O : Result)
    Compute.Defs.push_back(O.reg());
  Compute.Class = Wide ? OpClass::Complex : classOfScalar(I);
  Compute.Ordered =
      I.mayReadOrWriteMemory() || !isSafeToSpeculativelyExecute(&I);
  emit(std::move(Compute));
  define(I, Result);
}
