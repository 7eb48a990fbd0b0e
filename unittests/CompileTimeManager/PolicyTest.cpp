#include "rbc/CompileTimeManager/LevelPolicy.h"
#include "rbc/CompileTimeManager/Solver.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace rbc;

namespace {

class Levels : public testing::Test {
protected:
  LevelTable region(unsigned Instructions, double Heat, Level Least = NoOpt,
                    Level Most = SuperblockOpt) {
    WeightedCode Code;
    Code.Size = {1, Instructions / 5, Instructions};
    Code.ExpectedWeight = Code.WeightOfKind[OrdinaryCode] = Heat * Instructions;
    return Costs.table(Code, Least, Most, Instructions);
  }

  LLVMContext Context;
  Module M{"", Context};
  CostModel Costs{M, /*IsPresimplified=*/false};
};

} // namespace

static double total(ArrayRef<LevelTable> Regions, ArrayRef<Level> Chosen) {
  double Sum = 0;
  for (auto [Table, L] : zip(Regions, Chosen))
    Sum += Table.Costs[L];
  return Sum;
}

TEST_F(Levels, SpendNearlyAllAndNeverMore) {
  std::vector<LevelTable> Regions;
  for (unsigned I : seq(100U))
    Regions.push_back(region(50 + I * 37 % 400, 1000.0 / (1 + I * I)));
  double Least = total(Regions, std::vector(100, NoOpt));
  double Most = total(Regions, std::vector(100, LoopOpt));
  for (double Share : {0.1, 0.3, 0.6, 0.9}) {
    double Seconds = Least + Share * (Most - Least);
    double Spent = total(Regions, allocateWithin(Regions, Seconds).Levels);
    EXPECT_LE(Spent, Seconds * (1 + 1e-9));
    EXPECT_GE(Spent, 0.98 * Seconds);
  }
}

TEST_F(Levels, OneLargeRegionCannotOverrun) {
  std::vector<LevelTable> Regions = {region(100000, 100), region(100, 1)};
  double Seconds = total(Regions, {NoOpt, SuperblockOpt}) * 1.01;
  std::vector<Level> Chosen = allocateWithin(Regions, Seconds).Levels;
  EXPECT_EQ(Chosen[0], NoOpt);
  EXPECT_GE(Chosen[1], LoopOpt);
}

TEST_F(Levels, StayInTheirRangeUnderEveryPolicy) {
  PlannedRegion Unit;
  static_cast<LevelTable &>(Unit) = region(100, 1e6, LocalOpt, GlobalOpt);
  Unit.Size.Blocks = 20;
  const double AutoPrice = 1;
  for (double Seconds : {0.0, 1e6}) {
    BudgetAccount Account({Budget::Seconds, Seconds}, Costs, Plan());
    Options Predictive, Pivot;
    Pivot.LevelPolicy = Policy::Pivot;
    Directions None, Priced;
    Priced.Replay.emplace().Prices.fill(Seconds ? 0 : HighestPrice);
    for (auto [Opts, Given] : {std::pair(&Predictive, &None),
                               {&Pivot, &None},
                               {&Predictive, &Priced}}) {
      auto Chooser = createPolicy(*Opts, *Given, Account, AutoPrice);
      Chooser->start(Unit);
      EXPECT_EQ(Chooser->choose(Unit, 0).At, Seconds ? GlobalOpt : LocalOpt);
    }
  }
}

TEST(Pivot, FirstLevelFollowsTheTarget) {
  for (auto [Share, Wanted] :
       {std::pair{0.09, 0U}, {0.1, 1U}, {0.35, 3U}, {0.6, 6U}, {2.0, 6U}})
    EXPECT_EQ(PivotController({}, Share).next(0, 0), Wanted);
}

TEST(Pivot, DropsByHowFarTheSlopeIsOver) {
  // At 45% of the time the cushion doubles the slope of 90/20, to 9.
  for (auto [Over, Wanted] : {std::pair{-0.1, 6U},
                              {0.1, 5U},
                              {0.3, 4U},
                              {0.6, 3U},
                              {0.9, 2U},
                              {1.1, 0U}})
    EXPECT_EQ(PivotController({}, 1).next(0.45 / (9 * (1 + Over)), 0.45),
              Wanted)
        << Over;
}
