// To add a policy, derive from LevelPolicy here and name it in createPolicy.

#include "rbc/CompileTimeManager/LevelPolicy.h"
#include "rbc/CompileTimeManager/Solver.h"
#include "rbc/Plan/Names.h"
#include <cmath>

using namespace llvm;
using namespace rbc;

static double leastCost(const LevelTable &Table) {
  return Table.Costs[clampLevel(Table, NoOpt)];
}

namespace {

/// `level=N`.
class UniformPolicy : public LevelPolicy {
public:
  UniformPolicy(Level At, const double &AutoPrice)
      : At(At), AutoPrice(AutoPrice) {}

  double price(PricedStage, function_ref<double(double)>) override {
    return At == NoOpt ? HighestPrice : AutoPrice;
  }
  Verdict choose(const PlannedRegion &, size_t) override {
    return {At, "the level option"};
  }

private:
  Level At;
  const double &AutoPrice;
};

/// Takes the steps up in level that gain most for their cost.
class PredictivePolicy : public LevelPolicy {
public:
  PredictivePolicy(const BudgetAccount &Account, const double &AutoPrice)
      : Account(Account), AutoPrice(AutoPrice) {}

  double price(PricedStage, function_ref<double(double)> PriceWithin) override {
    return Account.isLimited() ? PriceWithin(Account.remaining()) : AutoPrice;
  }

  void start(ArrayRef<PlannedRegion> Units) override {
    Tables.assign(Units.begin(), Units.end());
    Levels.resize(Tables.size());
    Reserved = sum_of(map_range(Tables, leastCost));
    FirstSurplus = surplus();
  }

  Verdict choose(const PlannedRegion &Unit, size_t Index) override {
    if (!Account.isLimited())
      return {levelAtPrice(Unit, AutoPrice), "more would not pay"};
    // Predictions err, so what is left is shared out again as it shrinks.
    if (Index == 0 || (NextUpdate > 0 && surplus() < NextUpdate)) {
      copy(allocateWithin(ArrayRef(Tables).drop_front(Index),
                          Account.remaining())
               .Levels,
           Levels.begin() + Index);
      NextUpdate = (Index ? 0.7 : 0.9) * surplus() - 0.01 * FirstSurplus;
    }
    Reserved -= leastCost(Unit);
    return {Levels[Index], Unit.Weight == 0 && Levels[Index] <= LocalOpt
                               ? "it never ran in training"
                               : "the budget gains more elsewhere"};
  }

protected:
  /// What is left once the units to come have had their lowest levels.
  double surplus() const { return Account.remaining() - Reserved; }

  const BudgetAccount &Account;
  const double &AutoPrice;
  std::vector<LevelTable> Tables;
  double Reserved = 0, FirstSurplus = 0;

private:
  std::vector<Level> Levels;
  double NextUpdate = 0;
};

/// Under `budget=auto` it aims at what the predictive policy would spend.
class PivotPolicy : public PredictivePolicy {
public:
  PivotPolicy(PivotPoint Pivot, const BudgetAccount &Account,
              const double &AutoPrice)
      : PredictivePolicy(Account, AutoPrice), Pivot(Pivot) {}

  void start(ArrayRef<PlannedRegion> Units) override {
    PredictivePolicy::start(Units);
    double Most = -Reserved;
    Target = Account.isLimited() ? FirstSurplus : -Reserved;
    for (const PlannedRegion &Unit : Units) {
      Most += Unit.Costs[clampLevel(Unit, HighestLevel)];
      Blocks += Unit.Size.Blocks;
      if (!Account.isLimited())
        Target += Unit.Costs[levelAtPrice(Unit, AutoPrice)];
    }
    Controller.emplace(Pivot, Target > 0 ? Target / std::max(Most, 1e-9) : 0);
  }

  Verdict choose(const PlannedRegion &Unit, size_t) override {
    Level At =
        Controller->next(BlocksDone / Blocks,
                         Target > 0 ? (FirstSurplus - surplus()) / Target : 0);
    Reserved -= leastCost(Unit);
    BlocksDone += Unit.Size.Blocks;
    return {clampLevel(Unit, At), "the pivot controller"};
  }

private:
  PivotPoint Pivot;
  std::optional<PivotController> Controller;
  /// The controller steers the time above the lowest levels.
  double Target = 0;
  double Blocks = 0, BlocksDone = 0;
};

/// Gives the levels of a plan, and decides other regions at its price.
class ReplayPolicy : public LevelPolicy {
public:
  ReplayPolicy(const ModulePlan &Recorded, std::optional<Level> Uniform)
      : Prices(Recorded.Prices), Uniform(Uniform) {
    for (const RecordedRegion &R : Recorded.Regions)
      Levels.insert({{R.Function, R.Part}, {R.At, R.Generated.Price}});
  }

  double price(PricedStage Stage, function_ref<double(double)>) override {
    return Prices[Stage];
  }
  bool readsClock() const override { return false; }
  std::optional<double> backEndPrice(size_t Index) const override {
    return BackEndPrices.lookup(Index);
  }
  Verdict choose(const PlannedRegion &Unit, size_t Index) override {
    std::pair Key(portableName(Unit.Function), Unit.Part);
    if (auto It = Levels.lower_bound(Key);
        It != Levels.end() && It->first == Key) {
      auto [At, Price] = Levels.extract(It).mapped();
      BackEndPrices[Index] = Price;
      return {At, "it was asked for"};
    }
    return {Uniform.value_or(levelAtPrice(Unit, Prices[SplittingStage])),
            "the plan's price"};
  }

private:
  std::array<double, NumPricedStages> Prices;
  std::optional<Level> Uniform;
  /// By function and part. Functions without a name share a key.
  std::multimap<std::pair<std::string, unsigned>,
                std::pair<Level, std::optional<double>>>
      Levels;
  DenseMap<size_t, std::optional<double>> BackEndPrices;
};

} // namespace

std::unique_ptr<LevelPolicy> rbc::createPolicy(const Options &Opts,
                                               const Directions &Given,
                                               const BudgetAccount &Account,
                                               const double &AutoPrice) {
  if (Given.Replay)
    return std::make_unique<ReplayPolicy>(*Given.Replay, Opts.UniformLevel);
  if (Opts.UniformLevel)
    return std::make_unique<UniformPolicy>(*Opts.UniformLevel, AutoPrice);
  if (Opts.LevelPolicy == Policy::Pivot)
    return std::make_unique<PivotPolicy>(Opts.Pivot, Account, AutoPrice);
  return std::make_unique<PredictivePolicy>(Account, AutoPrice);
}

PivotController::PivotController(PivotPoint Pivot, double TargetShare)
    : Pivot(Pivot),
      Current(
          Level(std::clamp<double>(10 * TargetShare, NoOpt, HighestLevel))) {}

Level PivotController::next(double Code, double Time) {
  if (Code <= 0 || Time <= 0)
    return Current;
  // Before the pivot the target is cushioned: the less time has gone, the more
  // the slope may stray.
  double Target = Time > Pivot.Time
                      ? (1 - Pivot.Time) / (1 - Pivot.Code)
                      : Pivot.Time / Time * Pivot.Time / Pivot.Code;
  double Excess = Time / Code / Target - 1;
  unsigned Drop = Excess > 1   ? NumLevels
                  : Excess > 0 ? std::ceil(Excess * 4)
                               : 0;
  return Current = Level(Current - std::min<unsigned>(Drop, Current));
}
