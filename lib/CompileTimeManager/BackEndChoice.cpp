#include "BackEndChoice.h"
#include "rbc/CodeGen/Selection.h"
#include "rbc/CompileTimeManager/Solver.h"
#include "rbc/Options/Tuning.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace rbc;

static_assert(std::size(tuning::TierLoss) == NumTiers);

/// How many more instructions' time \p I takes after FastISel.
static double lossIn(const Instruction &I) {
  if (I.isIntDivRem() && isa<Constant>(I.getOperand(1)))
    return tuning::DivisionLoss;
  // Rotations, and bytes that one load could fetch.
  if (match(&I, m_c_Or(m_Shl(m_Value(), m_Value()), m_Value())))
    return tuning::RotationLoss;
  if (I.getType()->isVectorTy())
    return tuning::VectorLoss;
  if (isa<SelectInst>(I) || match(&I, m_Mul(m_Value(), m_Constant())))
    return tuning::SelectOrProductLoss;
  return tuning::FastISelLoss;
}

BackEndChoice::BackEndChoice(Function &F, const FunctionHeat &Heats,
                             const CostModel &Costs, LevelRange Range) {
  double FastLoss = 0;
  CodeSize Size;
  for (BasicBlock &BB : F) {
    double Heat = Heats.expected(BB), Loss = 0,
           Seconds = tuning::DAGBlockSeconds;
    for (const Instruction &I : BB)
      if (!isa<PHINode, AllocaInst, LifetimeIntrinsic>(I)) {
        Weight += Heat;
        Loss += Heat * lossIn(I);
        Seconds += tuning::DAGInstructionSeconds;
      }
    Blocks.push_back({&BB, Seconds, Loss});
    AllBlockSeconds += Seconds;
    FastLoss += Loss;
    Size += CodeSize::of(BB);
  }
  for (unsigned L : seq_inclusive<unsigned>(Range.Least, Range.Most))
    if (Tier T = levelInfo(Level(L)).BackEnd;
        Options.empty() || Options.back().BackEndTier != T)
      Options.push_back({T, Costs.backEnd(Level(L), Size),
                         tuning::TierLoss[unsigned(T)] * Weight +
                             (T < Tier::Lean ? FastLoss : 0)});
}

BackEndChoice::Option BackEndChoice::choose(double Price) const {
  double Saving = 0, Loss = 0;
  for (const Block &B : Blocks)
    if (B.isFast(Price)) {
      Saving += B.Seconds;
      Loss += B.Loss;
    }
  std::optional<Option> Best;
  auto Consider = [&](const Option &O) {
    if (!Best ||
        O.Loss + Price * O.Seconds < Best->Loss + Price * Best->Seconds)
      Best = O;
  };
  for (const Option &O : Options) {
    Consider(O);
    if (O.BackEndTier >= Tier::Lean &&
        Saving >= tuning::LeastFastShare * AllBlockSeconds)
      Consider({O.BackEndTier, std::max(O.Seconds - Saving, O.Seconds / 2),
                O.Loss + Loss + tuning::MixedSelectorLoss * Weight,
                /*HasFastBlocks=*/true});
  }
  return *Best;
}

void BackEndChoice::record(double Price) const {
  Option Chosen = choose(Price);
  Function &F = *Blocks.front().Code->getParent();
  if (Options.size() > 1)
    recordTier(F, Chosen.BackEndTier);
  if (Chosen.BackEndTier < Tier::Host || Chosen.HasFastBlocks)
    silenceFrameSizeWarning(F);
  clearFastBlocks(F);
  for (const Block &B : Blocks)
    if (Chosen.HasFastBlocks && B.isFast(Price))
      markFast(*B.Code);
}

double rbc::totalSeconds(ArrayRef<BackEndChoice> Choices, double Price) {
  return sum_of(map_range(
      Choices, [&](const BackEndChoice &C) { return C.seconds(Price); }));
}

double rbc::priceWithin(ArrayRef<BackEndChoice> Choices, double Seconds) {
  return bisectPrice([&](double Tried) {
           return totalSeconds(Choices, Tried) <= Seconds;
         })
      .High;
}
