// A call reads the argument registers and makes a host call; the callee writes
// its arguments to those registers again. So calls to and from the libraries,
// variable arguments, longjmp and exceptions need nothing of their own.

#include "AddressSpace.h"
#include "Process.h"
#include "Translator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace rbc::machine;

/// \p C, which is in an exception table, with its globals declared in Out.
Constant *Translator::import(const Constant *C) {
  if (C->isNullValue())
    return const_cast<Constant *>(C);
  if (auto *Filter = dyn_cast<ConstantArray>(C)) {
    SmallVector<Constant *> Types;
    for (const Value *Element : Filter->operand_values())
      Types.push_back(import(cast<Constant>(Element)));
    return ConstantArray::get(Filter->getType(), Types);
  }
  // The host knows a personality by its name.
  std::string Name = C->getName().str();
  if (GlobalValue *Known = Out.getNamedValue(Name))
    return Known;
  Imported.emplace_back(Name, Loaded.valueOf(*C));
  if (auto *Personality = dyn_cast<Function>(C))
    return Function::Create(Personality->getFunctionType(),
                            GlobalValue::ExternalLinkage, Name, Out);
  return Out.getOrInsertGlobal(Name, B.getPtrTy());
}

void Translator::importPersonality() {
  if (!F->hasPersonalityFn())
    F->setPersonalityFn(import(R.Source->getPersonalityFn()));
}

void Translator::writeResult(Value *V) {
  unsigned Used[NumFiles] = {};
  for (auto [Piece, P] :
       zip_equal(splitIntoParts(V), partsOf(V->getType(), DL)))
    write(makeReg(P.File, Used[P.File]++), Piece);
}

Value *Translator::argumentSlot(Operand Slot, bool HasFrame) {
  return B.CreateIntToPtr(offset(read(Slot), HasFrame ? 0 : -R.FrameSize),
                          B.getPtrTy());
}

/// Passes \p Hook the place of the host's frame, which a tail call keeps.
void Translator::reportFrame(void (*Hook)(Timing *, uint64_t), int64_t Offset) {
  if (!Opts.MeasuresFunctions)
    return;
  Value *Frame =
      B.CreateIntrinsic(B.getPtrTy(), Intrinsic::addressofreturnaddress, {});
  B.CreateCall(
      FunctionType::get(B.getVoidTy(), {B.getPtrTy(), Word}, false),
      pointerTo(Hook),
      {pointerTo(&Timer), offset(B.CreatePtrToInt(Frame, Word), Offset)});
}

/// No valid address, and a NaN.
static uint64_t poisonFor(Reg X) { return 0xfffbadc0ffc00000 + X; }

/// Each activation has its own copy of the registers. Poison makes code that
/// breaks the calling convention go wrong all the same.
void Translator::poisonRegisters(bool CalleeSaved) {
  for (Reg X : Used)
    if (Convention(MD).isCalleeSaved(X) == CalleeSaved)
      write(X, B.getInt64(poisonFor(X)));
}

[[noreturn]] static void reportClobber(const Routine *R) {
  process::fail("function '" + R->Source->getName() +
                "' does not restore a callee-saved register");
}

void Translator::checkCalleeSaved() {
  Value *Changed = nullptr;
  for (Reg X : Used)
    if (Convention(MD).isCalleeSaved(X)) {
      Value *Differs =
          B.CreateICmpNE(read(Operand::reg(X)), B.getInt64(poisonFor(X)));
      Changed = Changed ? B.CreateOr(Changed, Differs) : Differs;
    }
  if (!Changed)
    return;
  BasicBlock *Clobbered = newBlock(), *Restored = newBlock();
  B.CreateCondBr(Changed, Clobbered, Restored);
  B.SetInsertPoint(Clobbered);
  B.CreateCall(FunctionType::get(B.getVoidTy(), B.getPtrTy(), false),
               pointerTo(reportClobber), pointerTo(&R));
  B.CreateUnreachable();
  B.SetInsertPoint(Restored);
}

/// Goes on after a call has returned \p Result, or has thrown it.
void Translator::resume(Value *Result) {
  poisonRegisters(/*CalleeSaved=*/false);
  writeResult(Result);
  reportFrame(Timing::resumeFrame);
}

void Translator::enter() {
  write(StackPointer, B.CreateLoad(Word, pointerTo(&StackTop)));
  // The prologue stores these. Leftovers of the host would differ between runs.
  for (Reg X : R.Saved)
    write(X, B.getInt64(0));
  // So would those in a register whose first write has a guard.
  std::set<Reg> Kept;
  for (const Block &Own : R.Blocks)
    for (const Instr &I : Own.Code)
      if (I.mayKeepResults() && !I.Merges)
        Kept.insert(I.Defs.begin(), I.Defs.end());
  for (Reg X : Kept)
    write(X, B.getInt64(0));
  if (Opts.Verify)
    for (const Block &Own : R.Blocks)
      for (const Instr &I : Own.Code)
        Used.insert(I.Defs.begin(), I.Defs.end());
  Used.erase(StackPointer);
  Used.erase(ReturnAddress);
  poisonRegisters(/*CalleeSaved=*/true);
  if (MD.ReturnStackEntries) {
    write(ReturnAddress, B.CreateLoad(Word, pointerTo(&Timer.Link)));
    B.CreateStore(B.getInt64(0), pointerTo(&Timer.Link));
  }
  if (R.Source->hasFnAttribute(MeasuredAttribute))
    reportFrame(Timing::enterMeasured);
  ArrayRef<Operand> Places = R.Parameters;
  for (Argument &A : F->args())
    for (Value *Piece : splitIntoParts(&A)) {
      Operand Place = Places.consume_front();
      if (Place.isReg())
        write(Place.reg(), Piece);
      else
        B.CreateStore(toWord(Piece), argumentSlot(Place, /*HasFrame=*/false));
    }
}

BasicBlock *Translator::landingPad(const InvokeInst &Invoke, unsigned Target) {
  importPersonality();
  IRBuilder<>::InsertPointGuard Guard(B);
  B.SetInsertPoint(newBlock());
  const LandingPadInst *Original = Invoke.getLandingPadInst();
  LandingPadInst *Pad = B.CreateLandingPad(Original->getType(), 0);
  Pad->setCleanup(Original->isCleanup());
  for (const Value *Clause : Original->operand_values())
    Pad->addClause(import(cast<Constant>(Clause)));
  resume(Pad);
  B.CreateBr(Blocks[Target]);
  return Pad->getParent();
}

void Translator::call(const Instr &I, unsigned Length) {
  Operand Callee = I.Uses[0];
  if (I.Op == Opcode::TailCall && MD.ReturnStackEntries)
    B.CreateStore(read(Operand::reg(ReturnAddress)), pointerTo(&Timer.Link));
  leave(Length, /*IsTaken=*/true, Callee.isReg() ? read(Callee) : nullptr);
  B.CreateStore(read(Operand::reg(StackPointer)), pointerTo(&StackTop));
  const auto *Origin = cast<CallBase>(I.Origin);
  if (I.Op == Opcode::TailCall)
    checkCalleeSaved();
  if (isa<InvokeInst>(Origin) || I.Op == Opcode::TailCall)
    startNewBlock();

  // longjmp brings back the callee-saved registers as setjmp found them.
  bool ReturnsTwice = Origin->hasFnAttr(Attribute::ReturnsTwice);
  SmallVector<std::pair<Reg, Value *>> Kept;
  if (ReturnsTwice)
    for (Reg X : R.Saved)
      Kept.emplace_back(X, read(Operand::reg(X)));

  auto *Call = cast<CallBase>(cloneOrigin(I, ArrayRef(I.Uses).drop_front()));
  if (!isa<IntrinsicInst>(Origin)) {
    uint64_t Stub = Callee.isSymbol() ? Loaded.valueOf(*Callee.symbol()) : 0;
    Call->setCalledOperand(
        space::contains(Stub)
            ? B.CreateLoad(B.getPtrTy(),
                           pointerTo(Stub - space::Stubs + space::StubPointers))
            : read(Callee, B.getPtrTy()));
    Call->setAttributes(
        Call->getAttributes().removeFnAttributes(B.getContext()));
    if (ReturnsTwice)
      Call->addFnAttr(Attribute::ReturnsTwice);
  }
  if (isa<MemIntrinsic>(Origin)) {
    // The library's own function, which reports the bytes that it touches.
    Value *Arguments[] = {Call->getArgOperand(0),
                          toWord(Call->getArgOperand(1)),
                          toWord(Call->getArgOperand(2))};
    Call->deleteValue();
    Call = CallInst::Create(
        FunctionType::get(B.getVoidTy(),
                          {B.getPtrTy(), Arguments[1]->getType(), Word}, false),
        read(Callee, B.getPtrTy()), Arguments);
  }
  B.Insert(Call);
  if (auto *Invoke = dyn_cast<InvokeInst>(Call)) {
    Invoke->setNormalDest(newBlock());
    Invoke->setUnwindDest(landingPad(*cast<InvokeInst>(Origin), I.Target));
    B.SetInsertPoint(Invoke->getNormalDest());
  } else if (I.Op == Opcode::TailCall) {
    cast<CallInst>(Call)->setTailCallKind(CallInst::TCK_MustTail);
    B.CreateRet(Call->getType()->isVoidTy() ? nullptr : Call);
    return;
  } else {
    cast<CallInst>(Call)->setTailCallKind(CallInst::TCK_None);
  }
  for (auto [X, Old] : Kept)
    write(X, Old);
  resume(Call);
  B.CreateBr(Blocks[R.Blocks[Current].Next]);
}

void Translator::leaveRoutine(const Instr &I) {
  B.CreateStore(read(Operand::reg(StackPointer)), pointerTo(&StackTop));
  checkCalleeSaved();
  reportFrame(Timing::resumeFrame, /*Offset=*/1);
  if (isa<ResumeInst>(I.Origin))
    importPersonality();
  ArrayRef<Operand> Results = ArrayRef(I.Uses).drop_front();
  Value *Result = nullptr;
  if (I.Origin->getNumOperands())
    Result = joinParts(I.Origin->getOperand(0)->getType(), [&](Type *Ty) {
      return read(Results.consume_front(), Ty);
    });
  if (isa<ResumeInst>(I.Origin))
    B.CreateResume(Result);
  else
    B.CreateRet(Result);
}
