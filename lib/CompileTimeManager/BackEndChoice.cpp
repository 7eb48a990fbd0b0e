// Chooses each optimised function's tier, and the blocks that FastISel gets.
// Under a budget, this takes up the error in the predictions so far.

#include "ModuleState.h"
#include "rbc/CodeGen/Selection.h"
#include "rbc/CompileTimeManager/Solver.h"
#include "rbc/Options/Tuning.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace rbc;

/// By tier: the share of run time that is lost to the passes that it lacks.
static constexpr double TierLoss[] = {1, 0.2, 0.02, 0};
static_assert(std::size(TierLoss) == NumTiers);

/// How many more instructions' time \p I takes after FastISel.
static double lossIn(const Instruction &I) {
  if (I.isIntDivRem() && isa<Constant>(I.getOperand(1)))
    return 15;
  // Rotations, and bytes that one load could fetch.
  if (match(&I, m_c_Or(m_Shl(m_Value(), m_Value()), m_Value())))
    return 2;
  if (I.getType()->isVectorTy())
    return 1;
  if (isa<SelectInst>(I) || match(&I, m_Mul(m_Value(), m_Constant())))
    return 0.5;
  return tuning::FastISelLoss;
}

namespace {

/// What each way through the back end would cost and lose. A price, in gain per
/// second, picks one. The function must not change meanwhile.
class BackEndChoice {
public:
  /// The tier may be that of any level from \p Least to \p Most.
  BackEndChoice(ModuleState &S, Function &F, Level Least, Level Most);

  double seconds(double Price) const { return choose(Price).Seconds; }
  void record(double Price) const;

private:
  struct Option {
    Tier Through;
    double Seconds, Loss;
    bool HasFastBlocks = false;
  };
  /// What FastISel would save and lose in it.
  struct Block {
    BasicBlock *Code;
    double Seconds, Loss;
    bool isFast(double Price) const { return Loss < Price * Seconds; }
  };
  Option choose(double Price) const;

  SmallVector<Option, 3> Options;
  std::vector<Block> Blocks;
  double AllBlockSeconds = 0;
};

} // namespace

BackEndChoice::BackEndChoice(ModuleState &S, Function &F, Level Least,
                             Level Most) {
  FunctionHeat Heats = S.heat(F);
  double Weight = 0, FastLoss = 0;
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
  for (unsigned L : seq_inclusive<unsigned>(Least, Most))
    if (Tier T = levelInfo(Level(L)).BackEnd;
        Options.empty() || Options.back().Through != T)
      Options.push_back(
          {T, S.Costs.backEnd(Level(L), Size),
           TierLoss[unsigned(T)] * Weight + (T < Tier::Lean ? FastLoss : 0)});
}

BackEndChoice::Option BackEndChoice::choose(double Price) const {
  double Saving = 0, Loss = 0;
  for (const Block &B : Blocks)
    if (B.isFast(Price)) {
      Saving += B.Seconds;
      Loss += B.Loss;
    }
  std::optional<Option> Best;
  for (Option O : Options) {
    if (O.Through >= Tier::Lean &&
        Saving >= tuning::LeastFastShare * AllBlockSeconds)
      O = {O.Through, std::max(O.Seconds - Saving, O.Seconds / 2),
           O.Loss + Loss, /*HasFastBlocks=*/true};
    if (!Best ||
        O.Loss + Price * O.Seconds < Best->Loss + Price * Best->Seconds)
      Best = O;
  }
  return *Best;
}

void BackEndChoice::record(double Price) const {
  Option Chosen = choose(Price);
  if (Options.size() > 1)
    recordTier(*Blocks.front().Code->getParent(), Chosen.Through);
  for (const Block &B : Blocks)
    if (Chosen.HasFastBlocks && B.isFast(Price))
      markFast(*B.Code);
}

/// Has no value if there is nothing to choose.
static std::optional<BackEndChoice> choiceFor(ModuleState &S, const Unit &U,
                                              bool InAnyTier) {
  Level At = U.BackEndLevel;
  if (At < (InAnyTier ? LocalOpt : GlobalOpt) || !S.weighsRegions() ||
      S.Passes.optimisesForSize() || S.Costs.targetsMachine() ||
      S.record(*U.Body).Needs.MinTier >= Tier::Lean)
    return std::nullopt;
  if (!InAnyTier)
    return BackEndChoice(S, *U.Body, At, At);
  LevelTable Table = S.table(*U.Body, U.Code);
  return BackEndChoice(S, *U.Body,
                       std::clamp(clampLevel(Table, NoOpt), LocalOpt, At),
                       std::max(At, clampLevel(Table, LoopOpt)));
}

double rbc::predictBackEnd(ModuleState &S, const Unit &U) {
  // The units to come may spend what FastISel will save.
  if (S.Account.isLimited())
    if (auto Choice = choiceFor(S, U, /*InAnyTier=*/false))
      return Choice->seconds(S.Result.Prices[SplittingStage]);
  bool NeedsAllocator = S.record(*U.Body).Needs.MinTier > Tier::Fast;
  return S.Costs.backEnd(
      std::max(U.BackEndLevel, NeedsAllocator ? LocalOpt : NoOpt), U.Code.Size);
}

void rbc::chooseBackEnds(ModuleState &S, MutableArrayRef<Unit> Units) {
  std::vector<BackEndChoice> Choices;
  SmallVector<PlannedRegion *> Entries;
  for (auto [U, Entry] : zip_equal(Units, S.Result.Regions)) {
    auto Choice =
        U.Body ? choiceFor(S, U, S.Account.isLimited()) : std::nullopt;
    if (U.Body && U.BackEndLevel != Entry.At)
      recordTier(*U.Body, levelInfo(U.BackEndLevel).BackEnd);
    if (Choice || !U.Body) {
      S.Account.charge(0, -U.PendingCodeGenCost);
      Entry.Predicted -= U.PendingCodeGenCost;
    }
    if (Choice) {
      Choices.push_back(std::move(*Choice));
      Entries.push_back(&Entry);
    }
  }
  double Price = S.settlePrice(SelectionStage, [&](double Seconds) {
    return bisectPrice([&](double Tried) {
             return sum_of(map_range(Choices, [&](const BackEndChoice &C) {
                      return C.seconds(Tried);
                    })) <= Seconds;
           })
        .High;
  });
  for (auto [Choice, Entry] : zip_equal(Choices, Entries)) {
    Choice.record(Price);
    double Seconds = Choice.seconds(Price);
    S.Account.charge(0, Seconds);
    Entry->Predicted += Seconds;
  }
}
