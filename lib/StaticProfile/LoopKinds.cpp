#include "LoopKinds.h"
#include "rbc/Options/Tuning.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace rbc;
using namespace rbc::tuning;

BitVector rbc::findCycles(const Function &F) {
  BitVector InCycle(F.getMaxBlockNumber());
  if (F.getMaxBlockNumber() > 1)
    for (auto SCC = scc_begin(&F); !SCC.isAtEnd(); ++SCC)
      if (SCC.hasCycle())
        for (const BasicBlock *BB : *SCC)
          InCycle.set(BB->getNumber());
  return InCycle;
}

bool rbc::isTight(const Loop &L) {
  return L.isInnermost() && L.getNumBlocks() <= MaxTightLoopBlocks &&
         all_of(L.blocks(), [](const BasicBlock *BB) {
           return all_of(*BB, [](const Instruction &I) {
             return !isa<CallBase>(I) || isa<IntrinsicInst>(I) ||
                    !I.mayWriteToMemory();
           });
         });
}

/// What \p V adds a loop-invariant step to, in each iteration of \p L.
static const PHINode *inductionOf(const Value *V, const Loop &L) {
  for (unsigned Depth = 0; Depth < 3; ++Depth) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I || !L.contains(I))
      return nullptr;
    if (auto *Phi = dyn_cast<PHINode>(I)) {
      bool Steps = Phi->getParent() == L.getHeader() &&
                   all_of(Phi->incoming_values(), [&](const Value *Next) {
                     return L.isLoopInvariant(Next) ||
                            (isa<GetElementPtrInst, BinaryOperator>(Next) &&
                             cast<User>(Next)->getOperand(0) == Phi);
                   });
      return Steps ? Phi : nullptr;
    }
    if (!isa<CastInst, GetElementPtrInst, BinaryOperator>(I))
      return nullptr;
    V = I->getOperand(0);
  }
  return nullptr;
}

bool rbc::isCountable(const Loop &L) {
  SmallVector<BasicBlock *, 4> Exiting;
  L.getExitingBlocks(Exiting);
  unsigned OtherExits = 0;
  bool HasBound = false;
  for (const BasicBlock *BB : Exiting) {
    auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
    auto *Test = Branch ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
    const PHINode *Counter = nullptr;
    for (unsigned Side : {0, 1})
      if (Test && !Counter &&
          (Counter = inductionOf(Test->getOperand(Side), L)))
        // A loop with constant bounds may unroll, whatever its other exits.
        if (isa<Constant>(Test->getOperand(1 - Side)) &&
            any_of(Counter->incoming_values(), IsaPred<Constant>))
          return true;
    HasBound |= bool(Counter);
    OtherExits += !Counter;
  }
  return HasBound && !OtherExits;
}
