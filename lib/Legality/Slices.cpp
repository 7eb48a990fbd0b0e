// To simplify a huge function takes far too long, and the start of one is often
// enough to show that a reference survives. A slice is a copy of the code that
// leads to some references. Where the original goes on, the slice returns.
//
// That is sound only for a reference that has a lasting effect. For any other,
// only a machine-made function is sliced, and a value that the rest of the
// original uses is taken to be needed.

#include "KnownSymbols.h"
#include "Rules.h"
#include "rbc/Options/Tuning.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/EHPersonalities.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace rbc;

/// A slice must be so many times smaller than its function.
static constexpr unsigned LeastShrinkage = 4;

/// The last instruction to be copied from each block.
using BlockEnds = MapVector<BasicBlock *, Instruction *>;

/// Whether no code after \p I can make it dead.
static bool hasLastingEffect(const Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return I.isVolatile() ||
         (Callee && Callee->isDeclaration() && !Callee->isIntrinsic() &&
          !isInCLibrary(*Callee) && !Call->returnDoesNotAlias() &&
          Call->mayWriteToMemory());
}

/// Returns none unless each of \p Values has one.
static SmallVector<Instruction *>
findFirstUsers(Function &F, ArrayRef<Value *> Values, bool MustLast) {
  DenseSet<Value *> Unseen(from_range, Values);
  SmallVector<Instruction *> Users;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *BB)
      for (Value *Operand : I.operand_values())
        if (Unseen.contains(Operand) && (!MustLast || hasLastingEffect(I))) {
          Unseen.erase(Operand);
          Users.push_back(&I);
        }
  if (!Unseen.empty())
    Users.clear();
  return Users;
}

/// Of a loop around a target, only the first iteration counts.
static BlockEnds findCodeBefore(Function &F, ArrayRef<Instruction *> Targets) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  BlockEnds Ends;
  for (Instruction *Target : reverse(Targets)) {
    BasicBlock *Home = Target->getParent();
    size_t Next = Ends.size();
    Ends.try_emplace(Home,
                     isa<PHINode>(Target) || Home->getTerminatingMustTailCall()
                         ? Home->getTerminator()
                         : Target);
    for (; Next < Ends.size(); ++Next) {
      BasicBlock *BB = Ends.begin()[Next].first;
      Loop *L = Loops.isLoopHeader(BB) ? Loops.getLoopFor(BB) : nullptr;
      for (BasicBlock *From : predecessors(BB))
        if (Dominators.isReachableFromEntry(From) &&
            !(L && L->contains(From) && L->contains(Home)))
          Ends[From] = From->getTerminator();
    }
  }
  return Ends;
}

static auto copiedPart(BasicBlock &BB, const BlockEnds &Ends) {
  return make_range(BB.begin(), std::next(Ends.lookup(&BB)->getIterator()));
}

/// Leaves the operands as they are.
static void copyBlocks(Function &F, const BlockEnds &Ends, Function &Slice,
                       BasicBlock &Exit, ValueToValueMapTy &Copies) {
  for (BasicBlock &BB : F) {
    Copies[&BB] = &Exit;
    if (!Ends.contains(&BB))
      continue;
    auto *Copy = BasicBlock::Create(F.getContext(), "", &Slice, &Exit);
    Copies[&BB] = Copy;
    for (Instruction &I : copiedPart(BB, Ends)) {
      Instruction *New = I.clone();
      New->insertInto(Copy, Copy->end());
      New->setMetadata(LLVMContext::MD_prof, nullptr);
      Copies[&I] = New;
    }
    if (!Copy->getTerminator())
      BranchInst::Create(&Exit, Copy);
    for (PHINode &Phi : Copy->phis())
      Phi.removeIncomingValueIf([&](unsigned Index) {
        Instruction *End = Ends.lookup(Phi.getIncomingBlock(Index));
        return !End || !End->isTerminator();
      });
  }
}

static void keepValuesInUse(const BlockEnds &Ends, ValueToValueMapTy &Copies) {
  auto NeedsIt = [&](const User *U) {
    return !Copies.count(U) || isa<BranchInst, SwitchInst>(U);
  };
  for (BasicBlock *BB : make_first_range(Ends))
    for (Instruction &I : copiedPart(*BB, Ends))
      if (!isa<AllocaInst>(I) && !I.isTerminator() &&
          !I.getType()->isTokenTy() && any_of(I.users(), NeedsIt)) {
        auto *Copy = cast<Instruction>(Copies[&I]);
        IRBuilder<>(&**Copy->getInsertionPointAfterDef())
            .CreateIntrinsic(Intrinsic::fake_use, {Copy});
      }
}

Function *rbc::sliceUpTo(Function &F, ArrayRef<Value *> References) {
  if (any_of(F, std::mem_fn(&BasicBlock::hasAddressTaken)) ||
      (F.hasPersonalityFn() &&
       isScopedEHPersonality(classifyEHPersonality(F.getPersonalityFn()))))
    return nullptr;
  bool IsHandwritten = !hasMoreInstructionsThan(F, tuning::MaxHandwrittenSize);
  BlockEnds Ends =
      findCodeBefore(F, findFirstUsers(F, References, IsHandwritten));
  size_t Size = 0;
  for (BasicBlock *BB : make_first_range(Ends))
    Size += range_size(copiedPart(*BB, Ends));
  if (!Size || !hasMoreInstructionsThan(F, Size * LeastShrinkage))
    return nullptr;

  // It is exported, so that no pass deletes it.
  Function &Slice =
      *Function::Create(F.getFunctionType(), GlobalValue::ExternalLinkage,
                        F.getName() + ".slice", F.getParent());
  Slice.copyAttributesFrom(&F);
  Slice.removeFnAttr(Attribute::NoReturn);
  auto *Exit = BasicBlock::Create(F.getContext(), "", &Slice);
  IRBuilder<> Builder(Exit);
  if (F.getReturnType()->isVoidTy())
    Builder.CreateRetVoid();
  else
    Builder.CreateRet(
        Builder.CreateFreeze(PoisonValue::get(F.getReturnType())));
  Slice.setAttributes(Slice.getAttributes().removeAttributesAtIndex(
      F.getContext(), AttributeList::ReturnIndex));

  ValueToValueMapTy Copies;
  for (auto [Parameter, Copy] : zip(F.args(), Slice.args()))
    Copies[&Parameter] = &Copy;
  copyBlocks(F, Ends, Slice, *Exit, Copies);
  stripDebugInfo(Slice);
  for (Instruction &I : instructions(Slice))
    RemapInstruction(&I, Copies,
                     RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
  if (!IsHandwritten)
    keepValuesInUse(Ends, Copies);
  for (BasicBlock &BB : Slice)
    if (auto *Invoke = dyn_cast<InvokeInst>(BB.getTerminator());
        Invoke && Invoke->getUnwindDest() == Exit)
      changeToCall(Invoke);
  return &Slice;
}
