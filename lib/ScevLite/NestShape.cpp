#include "NestShape.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace rbc;

uint64_t rbc::strideOf(const Expr *Address, const Loop &L) {
  const Expr *E = Address;
  for (; E->isAffine() && E->Scope != &L && E->variesIn(L); E = E->start())
    if (E->step()->variesIn(L))
      return CacheLineSize;
  if (!E->variesIn(L))
    return 0;
  if (!E->isAffine() || !E->step()->isConstant())
    return CacheLineSize;
  return std::min(AbsoluteValue(E->step()->signedBits()), CacheLineSize);
}

bool rbc::isShort(const Loop &L, ScevLite &SL, uint64_t Trips) {
  if (SL.getMaxTripCount(L).value_or(UINT64_MAX) <= Trips)
    return true;
  BasicBlock *Exiting = L.getExitingBlock();
  SmallVector<uint32_t, 2> Weights;
  if (!Exiting || !extractBranchWeights(*Exiting->getTerminator(), Weights) ||
      Weights.size() != 2)
    return false;
  bool Leaves = L.contains(Exiting->getTerminator()->getSuccessor(0));
  return Weights[!Leaves] < Trips * Weights[Leaves];
}

bool rbc::hasPragma(const Loop &L) {
  MDNode *ID = L.getLoopID();
  return ID &&
         any_of(drop_begin(ID->operands()), [&](const MDOperand &Property) {
           return !isa<DILocation>(Property) &&
                  Property !=
                      findOptionMDForLoopID(ID, "llvm.loop.mustprogress") &&
                  // -fno-unroll-loops puts this on every loop.
                  Property !=
                      findOptionMDForLoopID(ID, "llvm.loop.unroll.disable");
         });
}

bool rbc::hasOneEntryAndExit(const Loop &L) {
  auto Branches = [](const BasicBlock *BB) {
    return BB && isa<BranchInst>(BB->getTerminator());
  };
  return Branches(L.getExitingBlock()) && Branches(L.getLoopPredecessor()) &&
         L.getHeader()->hasNPredecessors(2);
}

bool rbc::isPureOrSimpleAccess(const Instruction &I) {
  if (isa<LoadInst, StoreInst>(I))
    return !I.isVolatile() && !I.isAtomic();
  if (const auto *Call = dyn_cast<CallInst>(&I);
      Call && (!isa<IntrinsicInst>(Call) || Call->isConvergent()))
    return false;
  return !I.mayReadOrWriteMemory() && !I.mayHaveSideEffects() &&
         !isa<AllocaInst>(I) && (!I.isTerminator() || isa<BranchInst>(I));
}
