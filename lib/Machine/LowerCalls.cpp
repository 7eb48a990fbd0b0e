// Lowers calls, returns and intrinsics. A call ends its block, and returns to
// a block that nothing else enters.

#include "Lowering.h"

using namespace llvm;
using namespace rbc::machine;

Operand Lowering::nextArgument(RegFile File, Taken &Used) {
  if (Used[File] == Calls.numArguments(File))
    return Operand::slot(R.newSlot());
  return Operand::reg(makeReg(File, Used[File]++));
}

Operands Lowering::resultRegisters(Type *Ty) {
  Taken Used = {};
  Operands Result;
  for (const Part &P : parts(Ty))
    if (Result.emplace_back(nextArgument(P.File, Used)).isSlot())
      refuse("a result that needs more than " +
             Twine(Calls.numArguments(P.File)) + " registers");
  return Result;
}

void Lowering::pass(Operand Value, Operand In, RegFile File) {
  if (In.isReg())
    emit(Instr::move(In.reg(), Value)).CopyDestination = In.reg();
  else
    emit(Instr::storeSlot(legal(Value, 64, File), In.slot())).Origin = nullptr;
}

Operand Lowering::receive(Operand From, RegFile File) {
  Reg To = R.newReg(File);
  emit(From.isReg() ? Instr::move(To, From) : Instr::loadSlot(To, From.slot()))
      .Origin = nullptr;
  return Operand::reg(To);
}

void Lowering::receiveResult(const Value &V) {
  Operands Result = resultRegisters(V.getType());
  for (Operand &O : Result)
    O = receive(O, fileOf(O.reg()));
  define(V, Result);
}

void Lowering::receiveArguments() {
  Taken Used = {};
  for (const Argument &A : F.args()) {
    Operands Result;
    for (const Part &P : parts(A.getType()))
      Result.push_back(receive(
          R.Parameters.emplace_back(nextArgument(P.File, Used)), P.File));
    define(A, Result);
  }
}

/// Whether all that follows \p Call is to return its result, if there is one.
static bool isReturnedAtOnce(const CallBase &Call) {
  const BasicBlock *BB = Call.getParent();
  const Instruction *Next = Call.getNextNode();
  // A block that only this one enters would be left without a predecessor.
  if (const BasicBlock *To = BB->getSingleSuccessor();
      isa_and_nonnull<BranchInst>(Next) && To && !To->getUniquePredecessor())
    Next = &*To->getFirstNonPHIIt();
  auto *Return = dyn_cast_or_null<ReturnInst>(Next);
  if (!Return || !Return->getReturnValue())
    return Return;
  const Value *Result = Return->getReturnValue();
  if (Return->getParent() != BB)
    Result = Result->DoPHITranslation(Return->getParent(), BB);
  return Result == &Call;
}

/// Only a callee with the caller's own signature can take over its frame.
bool Lowering::canTailCall(const CallBase &Call) {
  if (Call.isMustTailCall() && F.isVarArg())
    refuse("a musttail call that passes on variable arguments");
  if (Call.isMustTailCall() || !Call.isTailCall() || !isReturnedAtOnce(Call))
    return Call.isMustTailCall();
  auto HasPlainArguments = [](const AttributeList &Attributes) {
    return !Attributes.hasAttrSomewhere(Attribute::ByVal) &&
           !Attributes.hasAttrSomewhere(Attribute::StructRet);
  };
  auto Agree = [&](Attribute::AttrKind Kind) {
    return Call.getAttributes().hasRetAttr(Kind) == F.hasRetAttribute(Kind);
  };
  return Call.getFunctionType() == F.getFunctionType() && !F.isVarArg() &&
         Call.getCallingConv() == F.getCallingConv() &&
         !isa<IntrinsicInst>(Call) &&
         !Call.hasFnAttr(Attribute::ReturnsTwice) &&
         HasPlainArguments(Call.getAttributes()) &&
         HasPlainArguments(F.getAttributes()) && Agree(Attribute::ZExt) &&
         Agree(Attribute::SExt);
}

void Lowering::emitCall(const CallBase &Call) {
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  bool IsTail = canTailCall(Call);
  Instr I(IsTail ? Opcode::TailCall : Opcode::Call, {},
          operandOf(Call.getCalledOperand()));
  if (IsTail && !I.Uses[0].isSymbol()) {
    Operand Target = Operand::reg(Calls.tailCallTarget());
    pass(std::exchange(I.Uses[0], Target), Target, IntegerFile);
  } else if (!I.Uses[0].isSymbol()) {
    I.Uses[0] = inRegister(I.Uses[0]);
  }
  if (Invoke) {
    emitPhiCopies(*Invoke->getUnwindDest());
    I.Target = BlockOf[Invoke->getUnwindDest()->getNumber()];
  }

  Taken Used = {};
  for (const Use &U : Call.args())
    if (!isEmbedded(U))
      for (auto [O, P] : zip(operandsOf(U), parts(U->getType())))
        pass(O, I.Uses.emplace_back(nextArgument(P.File, Used)), P.File);
  if (IsTail) {
    emit(std::move(I));
    Current = NoBlock;
    return;
  }

  // The result comes first, and then whatever else an exception arrives in.
  Operands Written = resultRegisters(Call.getType());
  if (Invoke)
    append_range(Written,
                 resultRegisters(Invoke->getLandingPadInst()->getType()));
  for (Operand O : Written)
    if (!is_contained(I.Defs, O.reg()))
      I.Defs.push_back(O.reg());
  emit(std::move(I));
  continueInNewBlock(frequency());
  receiveResult(Call);
}

void Lowering::visitCallBase(CallBase &Call) {
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  if (isa<CallBrInst>(Call))
    return refuse("'asm goto'");
  if (Call.hasOperandBundles())
    return refuse("a call with operand bundles");
  if (Invoke && (Call.isInlineAsm() || Call.getIntrinsicID() ||
                 !Invoke->getUnwindDest()->isLandingPad()))
    return refuse("this kind of exception handling");
  if (Call.isInlineAsm())
    return visitInstruction(Call);
  emitCall(Call);
  if (Invoke)
    goTo(*Invoke->getNormalDest());
}

void Lowering::emitReturn(const Value *Result) {
  Instr I(Opcode::Return, {}, Operand::reg(ReturnAddress));
  if (Result)
    for (auto [O, In] :
         zip(operandsOf(Result), resultRegisters(Result->getType())))
      pass(O, I.Uses.emplace_back(In), fileOf(In.reg()));
  emit(std::move(I));
}

void Lowering::visitIntrinsicInst(IntrinsicInst &I) {
  if (auto *Memory = dyn_cast<MemIntrinsic>(&I)) {
    if (!expandMemoryIntrinsic(*Memory))
      emitCall(I);
    return;
  }
  if (StringRef Name = mathFunctionFor(I);
      !Name.empty() && MD.LibraryCycles.contains(Name))
    return emitCall(I);
  auto Argument = [&](unsigned N) { return operandOf(I.getArgOperand(N)); };
  Type *Ty = I.getType();
  switch (I.getIntrinsicID()) {
  case Intrinsic::annotation:
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::ptr_annotation:
  case Intrinsic::strip_invariant_group:
  case Intrinsic::threadlocal_address:
    return define(I, operandsOf(I.getArgOperand(0)));
  case Intrinsic::invariant_start:
    return define(I, Operand());
  case Intrinsic::donothing:
  case Intrinsic::fake_use:
  case Intrinsic::prefetch:
    return;
  case Intrinsic::eh_sjlj_longjmp:
  case Intrinsic::eh_sjlj_setjmp:
  case Intrinsic::instrprof_increment:
  case Intrinsic::localescape:
    return refuse("'" + I.getCalledFunction()->getName() + "'");
  case Intrinsic::fmuladd:
    // It must round as the native program does.
    if ((Ty->isFloatTy() || Ty->isDoubleTy()) &&
        !F.getFnAttribute("target-features")
             .getValueAsString()
             .contains("+fma")) {
      unsigned Width = Ty->getScalarSizeInBits();
      Operand Product =
          binary(Instruction::FMul, Argument(0), Argument(1), Width);
      return define(I, binary(Instruction::FAdd, Product, Argument(2), Width));
    }
    break;
  default:
    if (I.isAssumeLikeIntrinsic() && Ty->isVoidTy())
      return;
  }
  visitInstruction(I);
}
