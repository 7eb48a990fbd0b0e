#include "rbc/CompileTimeManager/Solver.h"
#include "llvm/ADT/Sequence.h"
#include <cmath>

using namespace llvm;
using namespace rbc;

Level rbc::levelAtPrice(const LevelTable &Table, double Price) {
  Level Best = NoOpt;
  double Least = HUGE_VAL;
  for (unsigned L : seq(NumLevels))
    // Out of range the sum is infinite or not a number, and never least.
    if (double Sum = Table.RunTimes[L] + Price * Table.Costs[L]; Sum < Least) {
      Least = Sum;
      Best = Level(L);
    }
  return Best;
}

Level rbc::clampLevel(const LevelTable &Table, Level Wanted) {
  for (unsigned Distance : seq(NumLevels))
    for (unsigned L : {Wanted - Distance, Wanted + Distance})
      if (L < NumLevels && std::isfinite(Table.Costs[L]))
        return Level(L);
  return Wanted;
}

PriceRange rbc::bisectPrice(function_ref<bool(double)> Fits) {
  constexpr double LowestPrice = 1e-9, Precision = 1.001;
  PriceRange Range{LowestPrice, HighestPrice};
  while (Range.High > Precision * Range.Low) {
    double Middle = std::sqrt(Range.Low * Range.High);
    (Fits(Middle) ? Range.High : Range.Low) = Middle;
  }
  return Range;
}

Allocation rbc::allocateWithin(ArrayRef<LevelTable> Tables, double Seconds) {
  auto CostAt = [&](double Price) {
    return sum_of(map_range(Tables, [&](const LevelTable &Table) {
      return Table.Costs[levelAtPrice(Table, Price)];
    }));
  };
  Allocation Result;
  Result.Price =
      bisectPrice([&](double Price) { return CostAt(Price) <= Seconds; }).High;
  for (const LevelTable &Table : Tables)
    Result.Levels.push_back(levelAtPrice(Table, Result.Price));

  // One large step may leave much unspent. Smaller ones take that up, best gain
  // per cost first.
  struct Step {
    size_t Index;
    Level To;
    double GainPerCost;
  };
  std::vector<Step> Steps;
  for (auto [Index, Table, From] : enumerate(Tables, Result.Levels))
    for (unsigned To : seq(From + 1, NumLevels))
      if (double Gain = Table.RunTimes[From] - Table.RunTimes[To]; Gain > 0)
        Steps.push_back(
            {Index, Level(To),
             Gain / std::max(Table.Costs[To] - Table.Costs[From], 1e-9)});
  stable_sort(Steps, [](const Step &A, const Step &B) {
    return A.GainPerCost > B.GainPerCost;
  });
  double Left = Seconds - CostAt(Result.Price);
  for (auto [Index, To, GainPerCost] : Steps) {
    const LevelTable &Table = Tables[Index];
    Level &Reached = Result.Levels[Index];
    double Cost = Table.Costs[To] - Table.Costs[Reached];
    if (Table.RunTimes[To] < Table.RunTimes[Reached] && Cost <= Left) {
      Left -= Cost;
      Reached = To;
    }
  }
  return Result;
}
