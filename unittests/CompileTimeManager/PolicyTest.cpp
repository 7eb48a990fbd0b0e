#include "rbc/CompileTimeManager/Policy.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace rbc;

static Candidate region(unsigned Instructions, double Heat) {
  Candidate C;
  C.Size.Functions = 1;
  C.Size.Blocks = Instructions / 5;
  C.Size.Instructions = Instructions;
  C.Weight = Heat * Instructions;
  return C;
}

static double total(ArrayRef<Candidate> Regions, ArrayRef<Level> Levels) {
  double Sum = 0;
  for (auto [C, L] : zip(Regions, Levels))
    Sum += costOf(C, L);
  return Sum;
}

TEST(Predictive, SpendsNearlyAllAndNeverMore) {
  std::vector<Candidate> Regions;
  for (unsigned I : seq(100U))
    Regions.push_back(region(50 + I * 37 % 400, 1000.0 / (1 + I * I)));
  double Floor = total(Regions, std::vector(100, NoOpt));
  double Ceiling = total(Regions, std::vector(100, LoopOpt));
  for (double Share : {0.1, 0.3, 0.6, 0.9}) {
    double Seconds = Floor + Share * (Ceiling - Floor);
    double Spent = total(Regions, allocateWithin(Regions, Seconds).Levels);
    EXPECT_LE(Spent, Seconds * (1 + 1e-9));
    EXPECT_GE(Spent, 0.98 * Seconds);
  }
}

TEST(Predictive, OneLargeRegionCannotOverrun) {
  std::vector<Candidate> Regions = {region(100000, 100), region(100, 1)};
  double Seconds = total(Regions, {NoOpt, SuperblockOpt}) * 1.01;
  std::vector<Level> Levels = allocateWithin(Regions, Seconds).Levels;
  EXPECT_EQ(Levels[0], NoOpt);
  EXPECT_GE(Levels[1], LoopOpt);
}

TEST(Predictive, KeepsFloorsWhateverTheBudget) {
  Candidate C = region(100, 0);
  C.Floor = GlobalOpt;
  EXPECT_EQ(allocateWithin(C, 0).Levels[0], GlobalOpt);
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
