// What the rules ask about a function's size, its callers and its callees.

#include "Rules.h"
#include "rbc/Options/Tuning.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace rbc;

void rbc::forEachDefinedCallee(Function &F,
                               function_ref<void(Function &)> Visit) {
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (Function *Callee = Call->getCalledFunction();
          Callee && !Callee->isDeclaration())
        Visit(*Callee);
}

SmallVector<Function *> rbc::findOpaqueCallees(Function &F) {
  TargetLibraryInfoImpl KnownFunctions(F.getParent()->getTargetTriple());
  TargetLibraryInfo Library(KnownFunctions);
  SmallVector<Function *> Callees;
  for (BasicBlock *BB = &F.getEntryBlock();;) {
    for (Instruction &I : *BB) {
      auto *Call = dyn_cast<CallBase>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      LibFunc Ignored;
      if (Callee && Callee->isDeclaration() && !Callee->isIntrinsic() &&
          Call->mayWriteToMemory() && !Library.getLibFunc(*Callee, Ignored))
        Callees.push_back(Callee);
    }
    auto *Invoke = dyn_cast<InvokeInst>(BB->getTerminator());
    BB = Invoke ? Invoke->getNormalDest() : nullptr;
    if (!BB || !BB->getSinglePredecessor())
      return Callees;
  }
}

bool rbc::hasMoreInstructionsThan(const Function &F, unsigned Limit) {
  return hasNItemsOrMore(instructions(F), Limit + 1);
}

bool rbc::callsItself(const Function &F) {
  return any_of(F.users(), [&](const User *U) {
    auto *Call = dyn_cast<CallBase>(U);
    return Call && Call->getFunction() == &F && Call->getCalledOperand() == &F;
  });
}

bool rbc::isNeverInlined(const Function &F) {
  return F.hasFnAttribute(Attribute::NoInline) ||
         hasMoreInstructionsThan(F, F.hasLocalLinkage() && F.hasOneUse()
                                        ? tuning::NeverInlinedSize
                                        : tuning::MarginalInlineSize);
}

void rbc::simplifyUsers(Value &Used, RequirementMap &Result,
                        function_ref<bool(const Function &)> IsEmittedAsItIs) {
  SmallSetVector<Value *, 8> Work;
  Work.insert(&Used);
  for (size_t Next = 0; Next < Work.size(); ++Next)
    for (User *U : Work[Next]->users()) {
      auto *I = dyn_cast<Instruction>(U);
      Function *F = I ? I->getFunction() : nullptr;
      if (F)
        Result[F].require(Simplification::Host);
      auto *Holder = F ? F : cast<Constant>(U);
      auto *Global = dyn_cast<GlobalValue>(Holder);
      if ((!Global || Global->isDiscardableIfUnused()) &&
          !(F && IsEmittedAsItIs && IsEmittedAsItIs(*F)))
        Work.insert(Holder);
    }
}
