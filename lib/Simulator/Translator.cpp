#include "Translator.h"

using namespace llvm;
using namespace rbc::machine;

/// Keeps what the host's quick instruction selector cannot do in a block of its
/// own, so that the slow one does not get the code before it.
void Translator::startNewBlock() {
  BasicBlock *Next = newBlock();
  B.CreateBr(Next);
  B.SetInsertPoint(Next);
}

void Translator::leave(unsigned Length, bool IsTaken, Value *Target) {
  Path &P = Timer.addPath(R, Current, Length, IsTaken);
  SmallVector<Value *, 3> Arguments = {pointerTo(&P), Addresses};
  SmallVector<Type *, 3> Types(2, B.getPtrTy());
  if (Target) {
    Arguments.push_back(Target);
    Types.push_back(Word);
  }
  B.CreateCall(FunctionType::get(B.getVoidTy(), Types, false),
               pointerTo(P.Leave), Arguments);
}

/// \p Length counts the block's instructions up to and including \p I.
void Translator::translateExit(const Instr &I, unsigned Length) {
  switch (I.Op) {
  case Opcode::Branch: {
    BasicBlock *NotTaken = newBlock(), *Taken = newBlock();
    NotTaken->moveAfter(B.GetInsertBlock());
    Value *IsTaken = compare(I);
    if (ResultTag)
      IsTaken = B.CreateOr(IsTaken, B.CreateIsNotNull(ResultTag));
    B.CreateCondBr(IsTaken, Taken, NotTaken);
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
    leave(Length, /*IsTaken=*/true,
          MD.ReturnStackEntries ? read(I.Uses[0]) : nullptr);
    return leaveRoutine(I);
  case Opcode::Trap:
    B.CreateIntrinsic(Intrinsic::trap, {});
    B.CreateUnreachable();
    return;
  default:
    llvm_unreachable("an operation is no exit");
  }
}

void Translator::translateBlock() {
  const Block &Own = R.Blocks[Current];
  B.SetInsertPoint(Blocks[Current]);
  NumAccesses = 0;
  if (!Tags.empty())
    Tagged = TaggedOnEntry[Current];
  for (auto [Position, I] : enumerate(Own.Code)) {
    if (I.isGuarded())
      Runs = B.CreateICmp(I.RunsIf == Guard::IfSet ? CmpInst::ICMP_NE
                                                   : CmpInst::ICMP_EQ,
                          read(I.Uses.back()), B.getInt64(0));
    readTags(I);
    if (I.isExit())
      translateExit(I, Position + 1);
    else
      translateOperation(I);
    Runs = ResultTag = GuardTag = nullptr;
  }
  if (!B.GetInsertBlock()->getTerminator()) {
    leave(Own.Code.size(), /*IsTaken=*/false);
    B.CreateBr(Blocks[Own.Next]);
  }
}

Translator::Imports Translator::run(StringRef Name) {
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
    MostAccesses = std::max<size_t>(
        MostAccesses, count_if(Own.Code, std::mem_fn(&Instr::isAccess)));
  }
  Addresses = variable(ArrayType::get(Word, MostAccesses));
  findTaggedPlaces();
  enter();
  B.CreateBr(Blocks[0]);
  for (; Current != R.Blocks.size(); ++Current)
    translateBlock();
  return std::move(Imported);
}
