// LLVM has one switch for a whole function. But FastISel works from the end of
// a block, and at the first instruction that it does not know, it hands the
// rest to SelectionDAG. So a block that ends in such an instruction is
// SelectionDAG's.

#include "Selection.h"
#include "rbc/Plan/ProgramBudget.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Pass.h"
#include <cmath>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace rbc;

static constexpr StringLiteral FastMark = "rbc.fast";
static constexpr StringLiteral FastAttribute = "rbc-fast-blocks";

/// The seconds that SelectionDAG takes longer, for a block and an instruction.
static constexpr double BlockSeconds = 20e-6, InstructionSeconds = 7e-6;
/// FastISel costs the other blocks a little, so it must get this share.
static constexpr double LeastFastShare = 0.15;

/// How many more instructions' time \p I takes after FastISel.
static double lossIn(const Instruction &I) {
  if (I.isIntDivRem() && isa<Constant>(I.getOperand(1)))
    return 15;
  // FastISel calls the library, but for a short memcpy.
  if (auto *Call = dyn_cast<MemIntrinsic>(&I);
      Call && isa<Constant>(Call->getLength()))
    return isa<MemCpyInst>(Call) ? 2 : 10;
  // Rotations, and bytes that one load could fetch.
  if (match(&I, m_c_Or(m_Shl(m_Value(), m_Value()), m_Value())))
    return 2;
  if (I.getType()->isVectorTy())
    return 1;
  if (isa<SelectInst>(I) || match(&I, m_Mul(m_Value(), m_Constant())))
    return 0.5;
  return 0.035;
}

SelectorChoice::SelectorChoice(Function &F, const FunctionHeat &Heated) {
  for (BasicBlock &BB : F) {
    double Loss = 0, Seconds = BlockSeconds;
    for (const Instruction &I : BB)
      if (!isa<PHINode, AllocaInst, LifetimeIntrinsic>(I)) {
        Loss += lossIn(I);
        Seconds += InstructionSeconds;
      }
    Blocks.push_back({BB.getTerminator(), Seconds, Heated.total(BB) * Loss});
  }
}

double SelectorChoice::saving(double Price) const {
  double Saving = 0, Whole = 0;
  for (const Block &B : Blocks) {
    Whole += B.Seconds;
    Saving += B.isFast(Price) ? B.Seconds : 0;
  }
  return Saving < LeastFastShare * Whole ? 0 : Saving;
}

void SelectorChoice::markFastBlocks(double Price) const {
  if (saving(Price) == 0)
    return;
  Function &F = *Blocks.front().Terminator->getFunction();
  F.addFnAttr(FastAttribute);
  unsigned Kind = F.getContext().getMDKindID(FastMark);
  for (const Block &B : Blocks)
    if (B.isFast(Price))
      B.Terminator->setMetadata(Kind, MDNode::get(F.getContext(), {}));
}

double rbc::priceToSave(ArrayRef<SelectorChoice> Choices, double Seconds) {
  if (Seconds <= 0)
    return 0;
  double Low = 1 / HighestPrice, High = HighestPrice;
  while (High > 1.01 * Low) {
    double Middle = std::sqrt(Low * High), Saving = 0;
    for (const SelectorChoice &Choice : Choices)
      Saving += Choice.saving(Middle);
    (Saving < Seconds ? Low : High) = Middle;
  }
  return High;
}

bool rbc::hasFastBlocks(const Function &F) {
  return F.hasFnAttribute(FastAttribute);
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
  } else if (Branch ||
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
  SelectorSteering() : FunctionPass(ID) {}

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    // Its heuristics must see the branches, not the switches.
    Usage.addRequired<BranchProbabilityInfoWrapperPass>();
    Usage.setPreservesAll();
  }
  bool runOnFunction(Function &F) override {
    if (!hasFastBlocks(F))
      return false;
    unsigned Kind = F.getContext().getMDKindID(FastMark);
    for (BasicBlock &BB : F)
      if (Instruction *Terminator = BB.getTerminator();
          !Terminator->getMetadata(Kind) &&
          &*BB.getFirstNonPHIIt() != Terminator)
        leaveToSelectionDAG(*Terminator);
    return true;
  }
  StringRef getPassName() const override { return "rbc selector steering"; }

private:
  static inline char ID;
};

} // namespace

FunctionPass *rbc::createSelectorSteeringPass() { return new SelectorSteering; }
