#include "rbc/CompileTimeManager/BackEndChoice.h"
#include "CostModel.h"
#include "rbc/CodeGen/Selection.h"
#include "rbc/CompileTimeManager/ProgramBudget.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include <cmath>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace rbc;

/// By tier: the share of run time that is lost to the passes that it lacks.
static constexpr double TierLoss[NumTiers] = {1, 0.2, 0.02, 0};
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

BackEndChoice::BackEndChoice(Function &F, const FunctionHeat &Heated,
                             Level Least, Level Most) {
  double Weight = 0, FastLoss = 0;
  CodeSize Size;
  for (BasicBlock &BB : F) {
    double Heat = Heated.total(BB), Loss = 0, Seconds = BlockSeconds;
    for (const Instruction &I : BB)
      if (!isa<PHINode, AllocaInst, LifetimeIntrinsic>(I)) {
        Weight += Heat;
        Loss += Heat * lossIn(I);
        Seconds += InstructionSeconds;
      }
    Blocks.push_back({&BB, Seconds, Loss});
    FastLoss += Loss;
    Size += CodeSize::of(BB);
  }
  for (unsigned L : seq_inclusive<unsigned>(Least, Most))
    if (Tier T = levelInfo(Level(L)).BackEnd;
        Ways.empty() || Ways.back().Through != T)
      Ways.push_back(
          {T, cost::backEnd(Level(L), Size),
           TierLoss[unsigned(T)] * Weight + (T < Tier::Lean ? FastLoss : 0)});
}

BackEndChoice::Way BackEndChoice::choose(double Price) const {
  double Whole = 0, Saving = 0, Loss = 0;
  for (const Block &B : Blocks) {
    Whole += B.Seconds;
    Saving += B.isFast(Price) ? B.Seconds : 0;
    Loss += B.isFast(Price) ? B.Loss : 0;
  }
  std::optional<Way> Best;
  for (Way W : Ways) {
    if (W.Through >= Tier::Lean && Saving >= LeastFastShare * Whole)
      W = {W.Through, std::max(W.Seconds - Saving, W.Seconds / 2),
           W.Loss + Loss, /*HasFastBlocks=*/true};
    if (!Best ||
        W.Loss + Price * W.Seconds < Best->Loss + Price * Best->Seconds)
      Best = W;
  }
  return *Best;
}

void BackEndChoice::record(double Price) const {
  Way Chosen = choose(Price);
  if (Ways.size() > 1)
    recordTier(*Blocks.front().Code->getParent(), Chosen.Through);
  for (const Block &B : Blocks)
    if (Chosen.HasFastBlocks && B.isFast(Price))
      markFast(*B.Code);
}

double rbc::priceWithin(ArrayRef<BackEndChoice> Choices, double Seconds) {
  auto Fits = [&](double Price) {
    return sum_of(map_range(Choices, [&](const BackEndChoice &Choice) {
             return Choice.seconds(Price);
           })) <= Seconds;
  };
  if (Fits(0))
    return 0;
  double Low = 1 / HighestPrice, High = HighestPrice;
  while (High > 1.01 * Low) {
    double Middle = std::sqrt(Low * High);
    (Fits(Middle) ? High : Low) = Middle;
  }
  return High;
}
