#include "Weights.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ProfDataUtils.h"
#include <cmath>
#include <numeric>

using namespace llvm;

bool rbc::normalize(MutableArrayRef<double> Weights) {
  double Sum = std::accumulate(Weights.begin(), Weights.end(), 0.0);
  if (Sum == 0)
    return false;
  for (double &Weight : Weights)
    Weight /= Sum;
  return true;
}

bool rbc::readWeights(const Instruction &Terminator,
                      MutableArrayRef<double> Weights) {
  const MDNode *Node = Terminator.hasMetadataOtherThanDebugLoc()
                           ? getValidBranchWeightMDNode(Terminator)
                           : nullptr;
  if (!Node)
    return false;
  SmallVector<uint64_t> Integers;
  extractFromBranchWeightMD64(Node, Integers);
  copy(Integers, Weights.begin());
  return any_of(Integers, [](uint64_t Weight) { return Weight != 0; });
}

/// Whether \p Branch tests the guard of a static or thread-local variable.
static bool testsInitializationGuard(const BranchInst &Branch) {
  const auto *Compare = dyn_cast<ICmpInst>(Branch.getCondition());
  if (!Compare)
    return false;
  const Value *Flag = Compare->getOperand(0);
  if (const auto *Mask = dyn_cast<BinaryOperator>(Flag))
    Flag = Mask->getOperand(0);
  const Value *Address = getLoadStorePointerOperand(Flag);
  if (const auto *ThreadLocal = dyn_cast_or_null<IntrinsicInst>(Address);
      ThreadLocal &&
      ThreadLocal->getIntrinsicID() == Intrinsic::threadlocal_address)
    Address = ThreadLocal->getArgOperand(0);
  const auto *Guard = dyn_cast_or_null<GlobalVariable>(Address);
  return Guard && (Guard->getName().starts_with("_ZGV") ||
                   Guard->getName() == "__tls_guard");
}

bool rbc::hasMeasuredWeights(const Instruction &Terminator) {
  const MDNode *Node = Terminator.hasMetadataOtherThanDebugLoc()
                           ? getValidBranchWeightMDNode(Terminator)
                           : nullptr;
  if (!Node || hasBranchWeightOrigin(Node))
    return false;
  const auto *Branch = dyn_cast<BranchInst>(&Terminator);
  uint64_t First, Second;
  if (!Branch || Branch->isUnconditional() ||
      !extractBranchWeights(*Branch, First, Second) ||
      std::min(First, Second) != 1)
    return true;
  // Clang does not mark the weights that it makes up for guards and for the
  // checks of sanitizers.
  constexpr uint64_t Likely = (1 << 20) - 1, LikelyInThread = (1 << 10) - 1;
  uint64_t Larger = std::max(First, Second);
  if (Larger != Likely && Larger != LikelyInThread)
    return true;
  return !testsInitializationGuard(*Branch) &&
         !Branch->hasMetadata(LLVMContext::MD_nosanitize);
}

uint64_t rbc::toInteger(double Count) {
  // The very largest values mean "unknown" to LLVM.
  return std::round(std::min(Count, 0x1.ffp63));
}

void rbc::writeCounts(Instruction &Terminator, ArrayRef<double> Counts) {
  setFittedBranchWeights(Terminator, to_vector(map_range(Counts, toInteger)),
                         /*IsExpected=*/false, /*ElideAllZero=*/true);
}

bool rbc::isExpectation(const Value *V) {
  const auto *Call = dyn_cast<IntrinsicInst>(V);
  return Call && (Call->getIntrinsicID() == Intrinsic::expect ||
                  Call->getIntrinsicID() == Intrinsic::expect_with_probability);
}

bool rbc::canHaveWeights(const Instruction &Terminator) {
  return isa<BranchInst, SwitchInst, IndirectBrInst, InvokeInst, CallBrInst>(
             Terminator) &&
         Terminator.getNumSuccessors() > 1;
}

void rbc::dropHints(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (isExpectation(&I)) {
      I.replaceAllUsesWith(I.getOperand(0));
      I.eraseFromParent();
    }
  }
}
