// Chooses each optimised function's tier, and the blocks that FastISel gets.
// Under a budget, this takes up the error in the predictions so far.

#include "ModuleState.h"
#include "rbc/CompileTimeManager/Solver.h"

using namespace llvm;
using namespace rbc;

/// Has no value if there is nothing to choose.
static std::optional<LevelRange> tiersFor(ModuleState &S, const Unit &U,
                                          bool InAnyTier) {
  Level At = U.BackEndLevel;
  if (At < (InAnyTier ? LocalOpt : GlobalOpt) || !S.weighsRegions() ||
      S.Passes.optimisesForSize() || S.Costs.targetsMachine() ||
      S.record(*U.Body).Needs.MinTier >= Tier::Lean)
    return std::nullopt;
  if (!InAnyTier)
    return LevelRange{At, At};
  LevelTable Table = S.table(*U.Body, U.Code);
  return LevelRange{std::clamp(clampLevel(Table, NoOpt), LocalOpt, At),
                    std::max(At, clampLevel(Table, LoopOpt))};
}

static BackEndChoice choiceFor(ModuleState &S, const Unit &U,
                               LevelRange Tiers) {
  return BackEndChoice(*U.Body, S.heat(*U.Body), S.Costs, Tiers);
}

double rbc::predictBackEnd(ModuleState &S, const Unit &U) {
  // The units to come may spend what FastISel will save.
  if (S.Account.isLimited())
    if (auto Tiers = tiersFor(S, U, /*InAnyTier=*/false))
      return choiceFor(S, U, *Tiers).seconds(S.Result.Prices[SplittingStage]);
  bool NeedsAllocator = S.record(*U.Body).Needs.MinTier > Tier::Fast;
  return S.Costs.backEnd(
      std::max(U.BackEndLevel, NeedsAllocator ? LocalOpt : NoOpt), U.Code.Size);
}

void rbc::chooseBackEnds(ModuleState &S, MutableArrayRef<Unit> Units) {
  std::vector<BackEndChoice> Choices;
  SmallVector<PlannedRegion *> Entries;
  for (auto [U, Entry] : zip_equal(Units, S.Result.Regions)) {
    if (U.Body)
      U.Tiers = tiersFor(S, U, S.Account.isLimited());
    if (U.Body && U.BackEndLevel != Entry.At)
      recordTier(*U.Body, levelInfo(U.BackEndLevel).BackEnd);
    if (U.Tiers || !U.Body) {
      S.Account.charge(0, -U.PendingCodeGenCost);
      Entry.Predicted -= U.PendingCodeGenCost;
    }
    if (U.Tiers) {
      Choices.push_back(choiceFor(S, U, *U.Tiers));
      Entries.push_back(&Entry);
    }
  }
  double Price = S.settlePrice(SelectionStage, [&](double Seconds) {
    return priceWithin(Choices, Seconds);
  });
  for (auto [Choice, Entry] : zip_equal(Choices, Entries)) {
    Choice.record(Price);
    double Seconds = Choice.seconds(Price);
    S.Account.charge(0, Seconds);
    Entry->Predicted += Seconds;
  }
}
