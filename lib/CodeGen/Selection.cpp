// LLVM has one switch for a whole function. But FastISel works from the end of
// a block, and at the first instruction that it does not know, it hands the
// rest to SelectionDAG. So a block that ends in such an instruction is
// SelectionDAG's.

#include "rbc/CodeGen/Selection.h"
#include "FastISelPreparation.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Pass.h"

using namespace llvm;
using namespace rbc;

static constexpr StringLiteral FastMark = "rbc.fast";
static constexpr StringLiteral FastAttribute = "rbc-fast-blocks";

void rbc::markFast(BasicBlock &BB) {
  if (!hasFastBlocks(*BB.getParent()))
    BB.getParent()->addFnAttr(FastAttribute);
  BB.getTerminator()->setMetadata(FastMark, MDNode::get(BB.getContext(), {}));
}

bool rbc::hasFastBlocks(const Function &F) {
  return F.hasFnAttribute(FastAttribute);
}

void rbc::clearFastBlocks(Function &F) {
  if (!hasFastBlocks(F))
    return;
  F.removeFnAttr(FastAttribute);
  for (BasicBlock &BB : F)
    BB.getTerminator()->setMetadata(FastMark, nullptr);
}

static void leaveToSelectionDAG(Instruction &Terminator) {
  IRBuilder<> Builder(&Terminator);
  auto *Branch = dyn_cast<BranchInst>(&Terminator);
  if (Branch && Branch->isConditional()) {
    // The edges keep their order, and so their probabilities.
    SwitchInst *Switch =
        Builder.CreateSwitch(Branch->getCondition(), Branch->getSuccessor(0));
    Switch->addCase(Builder.getFalse(), Branch->getSuccessor(1));
    Switch->copyMetadata(*Branch);
    Branch->eraseFromParent();
  } else if (Branch || isa<UnreachableInst>(Terminator) ||
             (isa<ReturnInst>(Terminator) &&
              !Terminator.getParent()->getTerminatingMustTailCall())) {
    // FastISel knows no operand bundles, and this call makes no code.
    Builder.CreateAssumption(Builder.getTrue(),
                             OperandBundleDef("ignore", ArrayRef<Value *>()));
  }
}

namespace {

class SelectorSteering : public FunctionPass {
public:
  explicit SelectorSteering(bool AllFast)
      : FunctionPass(ID), AllFast(AllFast) {}

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    // Its heuristics must see the branches, not the switches.
    if (!AllFast)
      Usage.addRequired<BranchProbabilityInfoWrapperPass>();
    Usage.setPreservesAll();
  }
  bool runOnFunction(Function &F) override {
    if (!AllFast && !hasFastBlocks(F))
      return false;
    prepareForFastISel(F);
    unsigned Kind = F.getContext().getMDKindID(FastMark);
    for (BasicBlock &BB : F)
      if (Instruction *Terminator = BB.getTerminator();
          (!(AllFast || Terminator->getMetadata(Kind)) ||
           any_of(BB, needsSelectionDAG)) &&
          &*BB.getFirstNonPHIIt() != Terminator)
        leaveToSelectionDAG(*Terminator);
    return true;
  }
  StringRef getPassName() const override { return "rbc selector steering"; }

private:
  static inline char ID;
  bool AllFast;
};

} // namespace

FunctionPass *rbc::createSelectorSteeringPass(bool AllFast) {
  return new SelectorSteering(AllFast);
}
