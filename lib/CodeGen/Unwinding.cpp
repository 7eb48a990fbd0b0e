#include "rbc/CodeGen/Unwinding.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/EHPersonalities.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace rbc;

static bool isCandidate(const Function *F) {
  return F && !F->isDeclaration() && !F->doesNotThrow() &&
         !F->isInterposable() && !F->isPresplitCoroutine() &&
         (!F->hasPersonalityFn() || canSimplifyInvokeNoUnwind(F));
}

void rbc::inferNoUnwind(Module &M) {
  DenseMap<const Function *, SmallVector<const Function *, 2>> Callers;
  SetVector<const Function *> Throwing;
  for (const Function &F : M) {
    if (!isCandidate(&F))
      continue;
    // A landing pad runs only once some other call has thrown.
    df_iterator_default_set<const BasicBlock *> Seen;
    for (const BasicBlock &BB : F)
      if (BB.isEHPad())
        Seen.insert(&BB);
    for (const BasicBlock *BB : depth_first_ext(&F, Seen))
      for (const Instruction &I : *BB) {
        auto *Call = dyn_cast<CallBase>(&I);
        if (Call ? Call->doesNotThrow() : !I.mayThrow())
          continue;
        if (Call && isCandidate(Call->getCalledFunction()))
          Callers[Call->getCalledFunction()].push_back(&F);
        else
          Throwing.insert(&F);
      }
  }
  for (size_t Next = 0; Next < Throwing.size(); ++Next)
    Throwing.insert_range(Callers.lookup(Throwing[Next]));
  for (Function &F : M)
    if (isCandidate(&F) && !Throwing.contains(&F))
      F.setDoesNotThrow();
}
