// Each routine becomes a host function of its own type, each of its registers a
// variable, and each instruction a few host instructions, in the same order.
//
// A call reads the argument registers and makes a host call; the callee writes
// its arguments to those registers again. So calls to and from the libraries,
// variable arguments, longjmp and exceptions need nothing of their own.
//
// A guard becomes a select, which leaves the host nothing to mispredict. A
// deferred instruction's tag holds what is needed to have its fault later: a
// load's address, or 0 for a divisor.

#include "Translator.h"
#include "AddressSpace.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include <set>

using namespace llvm;
using namespace rbc::machine;

/// No machine has this register. An access whose guard fails goes to its
/// variable.
static constexpr Reg Sink = FirstVirtual;

namespace {

class Translator {
public:
  Translator(const Routine &R, Module &Out, const Image &Loaded, Timing &Clock,
             uint64_t &StackTop)
      : R(R), Out(Out), DL(Out.getDataLayout()), Loaded(Loaded), Clock(Clock),
        StackTop(StackTop), B(Out.getContext()), Word(B.getInt64Ty()),
        Registers(Sink + 1) {}
  void run(StringRef Name);

  std::vector<std::pair<std::string, uint64_t>> Imports;

private:
  BasicBlock *newBlock() { return BasicBlock::Create(B.getContext(), "", F); }
  void startNewBlock();
  Value *variable(Type *Ty);
  Value *registerVariable(Reg X);
  Constant *pointerTo(uint64_t Address) {
    return ConstantExpr::getIntToPtr(B.getInt64(Address), B.getPtrTy());
  }
  template <typename T> Constant *pointerTo(T *Object) {
    return pointerTo(reinterpret_cast<uint64_t>(Object));
  }
  Constant *import(const Constant *C);

  Value *offset(Value *Base, int64_t Bytes) {
    return Bytes ? B.CreateAdd(Base, B.getInt64(Bytes)) : Base;
  }
  Value *argumentSlot(Operand Slot, bool HasFrame);
  Value *read(Operand O, Type *Ty);
  Value *read(Operand O) { return read(O, Word); }
  Value *toWord(Value *V);
  void write(Reg X, Value *V);
  /// \p V, unless the current instruction has a guard that fails.
  Value *ifRuns(Value *V, Value *Otherwise) {
    return Runs ? B.CreateSelect(Runs, V, Otherwise) : V;
  }
  Value *tagVariable(Operand Place);
  void moveTag(const Instr &I);
  void check(const Instr &I);
  Value *assemble(Type *Ty, function_ref<Value *(Type *)> NextPart);
  SmallVector<Value *, 2> takeApart(Value *V);
  void writeResult(Value *V);

  void enter();
  void leave(unsigned Length, bool IsTaken, Value *Target = nullptr);
  Value *binary(const Instr &I);
  Value *compare(const Instr &I);
  Value *address(const Instr &I);
  Instruction *replay(const Instr &I, ArrayRef<Operand> Uses);
  void compute(const Instr &I);
  BasicBlock *landingPad(const InvokeInst &Invoke, unsigned Target);
  void call(const Instr &I, unsigned Length);
  void leaveRoutine(const Instr &I);
  void translate(const Instr &I, unsigned Length);

  const Routine &R;
  Module &Out;
  const DataLayout &DL;
  const Image &Loaded;
  Timing &Clock;
  uint64_t &StackTop;

  IRBuilder<> B;
  Type *Word;
  Function *F = nullptr;
  std::vector<BasicBlock *> Blocks;
  std::vector<Value *> Registers;
  DenseMap<Type *, Value *> Scratch;
  /// The addresses that the current block has accessed so far.
  Value *Addresses = nullptr;
  unsigned Current = 0, NumAccesses = 0;
  /// Whether the current instruction's guard holds; null if it has none.
  Value *Runs = nullptr;
  /// For each register, and then each slot; empty if nothing is deferred.
  std::vector<Value *> Tags;
};

} // namespace

/// Keeps what the host's quick instruction selector cannot do in a block of its
/// own, so that the slow one does not get the code before it.
void Translator::startNewBlock() {
  BasicBlock *Next = newBlock();
  B.CreateBr(Next);
  B.SetInsertPoint(Next);
}

Value *Translator::variable(Type *Ty) {
  return new AllocaInst(Ty, 0, "", F->getEntryBlock().begin());
}

Value *Translator::registerVariable(Reg X) {
  return Registers[X] ? Registers[X] : Registers[X] = variable(Word);
}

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
  Imports.emplace_back(Name, Loaded.valueOf(*C));
  if (auto *Personality = dyn_cast<Function>(C))
    return Function::Create(Personality->getFunctionType(),
                            GlobalValue::ExternalLinkage, Name, Out);
  return Out.getOrInsertGlobal(Name, B.getPtrTy());
}

Value *Translator::read(Operand O, Type *Ty) {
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
  V = toWord(V);
  if (Runs)
    V = ifRuns(V, B.CreateLoad(V->getType(), registerVariable(X)));
  B.CreateStore(V, registerVariable(X));
}

Value *Translator::tagVariable(Operand Place) {
  Value *&Tag =
      Tags[Place.isSlot() ? FirstVirtual + Place.slot() : Place.reg()];
  return Tag ? Tag : Tag = variable(Word);
}

/// Spill code saves and restores a tag with its register.
void Translator::moveTag(const Instr &I) {
  if (Tags.empty() || I.Origin || !I.Uses[0].isSlot())
    return;
  bool IsLoad = I.Op == Opcode::Load;
  Operand From = I.Uses[IsLoad ? 0 : 2];
  if (From.isReg() || IsLoad)
    B.CreateStore(B.CreateLoad(Word, tagVariable(From)),
                  tagVariable(IsLoad ? Operand::reg(I.Defs[0]) : I.Uses[0]));
}

void Translator::check(const Instr &I) {
  Value *Tag = B.CreateLoad(Word, tagVariable(I.Uses[0]));
  if (isa<BinaryOperator>(I.Origin))
    B.CreateStore(B.CreateUDiv(B.getInt64(1), Tag), tagVariable(I.Uses[0]));
  else
    B.CreateAlignedLoad(B.getIntNTy(I.Width),
                        B.CreateIntToPtr(Tag, B.getPtrTy()), Align(1),
                        /*isVolatile=*/true);
}

static bool isScalar(Type *Ty) {
  return Ty->isPointerTy() || Ty->isFloatTy() || Ty->isDoubleTy() ||
         (Ty->isIntegerTy() && Ty->getIntegerBitWidth() <= 64);
}

/// Any value with several parts goes through memory.
Value *Translator::assemble(Type *Ty, function_ref<Value *(Type *)> NextPart) {
  if (isScalar(Ty))
    return NextPart(Ty);
  Value *&Memory = Scratch[Ty];
  if (!Memory)
    Memory = variable(Ty);
  for (const Part &P : partsOf(Ty, DL))
    B.CreateAlignedStore(NextPart(B.getIntNTy(alignTo(P.Bits, 8))),
                         B.CreatePtrAdd(Memory, B.getInt64(P.Offset)),
                         Align(1));
  return B.CreateLoad(Ty, Memory);
}

SmallVector<Value *, 2> Translator::takeApart(Value *V) {
  Type *Ty = V->getType();
  if (isScalar(Ty))
    return {V};
  if (Ty->isVoidTy())
    return {};
  Value *&Memory = Scratch[Ty];
  if (!Memory)
    Memory = variable(Ty);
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

void Translator::writeResult(Value *V) {
  unsigned Used[NumFiles] = {};
  for (auto [Piece, P] : zip_equal(takeApart(V), partsOf(V->getType(), DL)))
    write(makeReg(P.File, Used[P.File]++), Piece);
}

Value *Translator::argumentSlot(Operand Slot, bool HasFrame) {
  return B.CreateIntToPtr(offset(read(Slot), HasFrame ? 0 : -R.FrameSize),
                          B.getPtrTy());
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
  ArrayRef<Operand> Places = R.Parameters;
  for (Argument &A : F->args())
    for (Value *Piece : takeApart(&A)) {
      Operand Place = Places.consume_front();
      if (Place.isReg())
        write(Place.reg(), Piece);
      else
        B.CreateStore(toWord(Piece), argumentSlot(Place, /*HasFrame=*/false));
    }
}

void Translator::leave(unsigned Length, bool IsTaken, Value *Target) {
  Path &P = Clock.addPath(R, Current, Length, IsTaken);
  SmallVector<Value *, 3> Arguments = {pointerTo(&P), Addresses};
  SmallVector<Type *, 3> Types(2, B.getPtrTy());
  if (Target) {
    Arguments.push_back(Target);
    Types.push_back(Word);
  }
  B.CreateCall(FunctionType::get(B.getVoidTy(), Types, false),
               pointerTo(P.Leave), Arguments);
}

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
      B.CreateStore(toWord(B.CreateNot(Faults)),
                    tagVariable(Operand::reg(I.Defs[0])));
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
  if (I.Deferred)
    B.CreateStore(At, tagVariable(Operand::reg(I.Defs[0])));
  if (I.Silent)
    At = B.CreateCall(FunctionType::get(Word, {Word, Word}, false),
                      pointerTo(space::readableOrZeros),
                      {At, B.getInt64(I.Width / 8)});
  B.CreateStore(ifRuns(At, B.getInt64(space::Nullified)),
                B.CreateConstGEP1_32(Word, Addresses, NumAccesses++));
  return B.CreateIntToPtr(At, B.getPtrTy());
}

/// A copy of \p I's origin, not yet inserted, whose operands come from \p Uses.
Instruction *Translator::replay(const Instr &I, ArrayRef<Operand> Uses) {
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
      Copy->setOperand(U.getOperandNo(), assemble(U->getType(), NextPart));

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
       zip_equal(I.Defs, takeApart(B.Insert(replay(I, I.Uses)))))
    write(X, Piece);
}

BasicBlock *Translator::landingPad(const InvokeInst &Invoke, unsigned Target) {
  if (!F->hasPersonalityFn())
    F->setPersonalityFn(import(R.Source->getPersonalityFn()));
  IRBuilder<>::InsertPointGuard Guard(B);
  B.SetInsertPoint(newBlock());
  const LandingPadInst *Original = Invoke.getLandingPadInst();
  LandingPadInst *Pad = B.CreateLandingPad(Original->getType(), 0);
  Pad->setCleanup(Original->isCleanup());
  for (const Value *Clause : Original->operand_values())
    Pad->addClause(import(cast<Constant>(Clause)));
  writeResult(Pad);
  B.CreateBr(Blocks[Target]);
  return Pad->getParent();
}

void Translator::call(const Instr &I, unsigned Length) {
  Operand Callee = I.Uses[0];
  leave(Length, /*IsTaken=*/true, Callee.isReg() ? read(Callee) : nullptr);
  B.CreateStore(read(Operand::reg(StackPointer)), pointerTo(&StackTop));
  const auto *Origin = cast<CallBase>(I.Origin);
  if (isa<InvokeInst>(Origin) || I.Op == Opcode::TailCall)
    startNewBlock();

  // longjmp brings back the callee-saved registers as setjmp found them.
  bool ReturnsTwice = Origin->hasFnAttr(Attribute::ReturnsTwice);
  SmallVector<std::pair<Reg, Value *>> Kept;
  if (ReturnsTwice)
    for (Reg X : R.Saved)
      Kept.emplace_back(X, read(Operand::reg(X)));

  auto *Call = cast<CallBase>(replay(I, ArrayRef(I.Uses).drop_front()));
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
  writeResult(Call);
  B.CreateBr(Blocks[R.Blocks[Current].Next]);
}

void Translator::leaveRoutine(const Instr &I) {
  B.CreateStore(read(Operand::reg(StackPointer)), pointerTo(&StackTop));
  if (isa<ResumeInst>(I.Origin) && !F->hasPersonalityFn())
    F->setPersonalityFn(import(R.Source->getPersonalityFn()));
  ArrayRef<Operand> Results = ArrayRef(I.Uses).drop_front();
  Value *Result = nullptr;
  if (I.Origin->getNumOperands())
    Result = assemble(I.Origin->getOperand(0)->getType(), [&](Type *Ty) {
      return read(Results.consume_front(), Ty);
    });
  if (isa<ResumeInst>(I.Origin))
    B.CreateResume(Result);
  else
    B.CreateRet(Result);
}

/// \p Length counts the block's instructions up to and including \p I.
void Translator::translate(const Instr &I, unsigned Length) {
  Type *Ty = B.getIntNTy(I.Width);
  auto Extended = [&](Value *V) {
    return I.ExtendTo ? B.CreateSExt(V, B.getIntNTy(I.ExtendTo)) : V;
  };
  if (I.isAccess())
    moveTag(I);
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
    return check(I);
  case Opcode::Branch: {
    BasicBlock *NotTaken = newBlock(), *Taken = newBlock();
    NotTaken->moveAfter(B.GetInsertBlock());
    B.CreateCondBr(compare(I), Taken, NotTaken);
    B.SetInsertPoint(Taken);
    leave(Length, /*IsTaken=*/true);
    B.CreateBr(Blocks[I.Target]);
    return B.SetInsertPoint(NotTaken);
  }
  case Opcode::Jump:
    leave(Length, /*IsTaken=*/true);
    B.CreateBr(Blocks[I.Target]);
    return;
  case Opcode::JumpIndirect: {
    leave(Length, /*IsTaken=*/true, read(I.Uses[0]));
    startNewBlock();
    ArrayRef<Block::Case> Cases = R.Blocks[Current].Cases;
    SwitchInst *Switch =
        B.CreateSwitch(read(I.Uses[0]), Blocks[Cases[0].Target], Cases.size());
    for (const Block::Case &C : Cases.drop_front())
      Switch->addCase(B.getInt64(C.Label), Blocks[C.Target]);
    return;
  }
  case Opcode::Call:
  case Opcode::TailCall:
    return call(I, Length);
  case Opcode::Return:
    leave(Length, /*IsTaken=*/true);
    return leaveRoutine(I);
  case Opcode::Trap:
    B.CreateIntrinsic(Intrinsic::trap, {});
    B.CreateUnreachable();
    return;
  }
}

void Translator::run(StringRef Name) {
  const Function &Source = *R.Source;
  F = Function::Create(Source.getFunctionType(), GlobalValue::ExternalLinkage,
                       Name, Out);
  F->setCallingConv(Source.getCallingConv());
  F->setAttributes(Source.getAttributes().removeFnAttributes(B.getContext()));
  for (StringRef Kind :
       {"target-cpu", "target-features", "min-legal-vector-width"})
    if (Source.hasFnAttribute(Kind))
      F->addFnAttr(Source.getFnAttribute(Kind));
  if (Source.doesNotThrow())
    F->setDoesNotThrow();

  B.SetInsertPoint(newBlock());
  size_t MostAccesses = 0;
  for (const Block &Own : R.Blocks) {
    Blocks.push_back(newBlock());
    if (any_of(Own.Code, std::mem_fn(&Instr::Deferred)))
      Tags.resize(FirstVirtual + R.Slots.size());
    MostAccesses = std::max<size_t>(
        MostAccesses, count_if(Own.Code, std::mem_fn(&Instr::isAccess)));
  }
  Addresses = variable(ArrayType::get(Word, MostAccesses));
  enter();
  B.CreateBr(Blocks[0]);

  for (const Block &Own : R.Blocks) {
    B.SetInsertPoint(Blocks[Current]);
    NumAccesses = 0;
    for (auto [Position, I] : enumerate(Own.Code)) {
      if (I.isGuarded())
        Runs = B.CreateICmp(I.RunsIf == Guard::IfSet ? CmpInst::ICMP_NE
                                                     : CmpInst::ICMP_EQ,
                            read(I.Uses.back()), B.getInt64(0));
      translate(I, Position + 1);
      Runs = nullptr;
    }
    if (!B.GetInsertBlock()->getTerminator()) {
      leave(Own.Code.size(), /*IsTaken=*/false);
      B.CreateBr(Blocks[Own.Next]);
    }
    ++Current;
  }
}

std::vector<std::pair<std::string, uint64_t>>
rbc::machine::translate(const Routine &R, Module &Out, StringRef Name,
                        const Image &Loaded, Timing &Clock,
                        uint64_t &StackTop) {
  Translator T(R, Out, Loaded, Clock, StackTop);
  T.run(Name);
  return std::move(T.Imports);
}
