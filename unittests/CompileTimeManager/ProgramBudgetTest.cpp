#include "rbc/CompileTimeManager/ProgramBudget.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace rbc;

/// A module of \p Count regions that cost nothing at level 0, and that have one
/// step up.
static ModulePlan summary(unsigned Count, double Cost, double GainPerCost) {
  ModulePlan M;
  M.Time.Started = 0.1;
  for (unsigned I : seq(Count)) {
    RecordedRegion &R = M.Regions.emplace_back();
    R.Costs.fill(Cost);
    R.Costs[NoOpt] = 0;
    R.RunTimes[NoOpt] = Cost * GainPerCost * (1 + 0.01 * I);
  }
  return M;
}

static std::vector<double> share(ArrayRef<ModulePlan> Modules, double Seconds) {
  return shareBudget(Modules, {Budget::Seconds, Seconds}).Amounts;
}

TEST(ProgramBudget, GoesWhereItGainsMost) {
  std::vector Amounts =
      share({summary(100, 0.01, 1), summary(100, 0.01, 50)}, 1);
  EXPECT_NEAR(Amounts[0], 0.1, 1e-6);
  EXPECT_NEAR(Amounts[1], 0.9, 1e-6);
}

TEST(ProgramBudget, PassesOverAStepThatDoesNotFit) {
  std::vector Amounts = share({summary(1, 2, 50), summary(100, 0.01, 1)}, 1);
  EXPECT_NEAR(Amounts[0], 0.1, 1e-6);
  EXPECT_NEAR(Amounts[1], 0.9, 1e-6);
}

TEST(ProgramBudget, SharesAddUpWhateverTheBudget) {
  ModulePlan Modules[] = {summary(1, 2, 50), summary(7, 0.3, 3),
                          summary(0, 0, 0)};
  for (double Seconds : {0.05, 0.3, 0.5, 1.0, 2.2, 2.4, 3.5, 4.4, 10.0})
    EXPECT_NEAR(sum_of(share(Modules, Seconds)), Seconds, 1e-9);
  EXPECT_NEAR(shareBudget(Modules, {Budget::Seconds, 0}).MinAmount, 0.3, 1e-9);
}
