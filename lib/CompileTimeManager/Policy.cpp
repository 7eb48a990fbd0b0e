#include "rbc/CompileTimeManager/Policy.h"
#include "CostModel.h"
#include "rbc/Options/Levels.h"
#include <cmath>

using namespace llvm;
using namespace rbc;

/// At the elbow, 1% of the host's optimiser time buys this many per cent of the
/// run time.
static constexpr double ElbowExchange = 0.4;
/// For the same code, the host takes this many times as long as level 4.
static constexpr double HostOverLoopLevel = 1.54;
/// The instructions that a call of an inline function runs at level 0.
static constexpr double InlineCallLength = 25;
/// What the fast register allocator adds to code that is in SSA form.
static constexpr double SpilledSlowdown = 0.7;

double rbc::costOf(const Candidate &C, Level L) {
  if (L == NoOpt)
    return cost::level(L, C.Size);
  double Bulk = cost::bulk(C.HotterSize + C.Size.Instructions);
  if (C.IsClean)
    return Bulk * cost::level(L, C.Size);
  CodeSize Cleaned = C.Size;
  Cleaned.Locals = 0;
  return Bulk * (cost::cleanup(C.Size) + cost::level(L, Cleaned));
}

double rbc::runTimeOf(const Candidate &C, Level L) {
  const LevelInfo &Info = levelInfo(L);
  double Weight = C.Weight + C.UntrainedWeight;
  double Time = (Weight - C.CountedLoopWeight) * Info.Slowdown +
                C.CountedLoopWeight * Info.CountedLoopSlowdown;
  if (L == NoOpt)
    Time += InlineCallLength * C.InlineCallWeight +
            (C.IsClean ? SpilledSlowdown * Weight : 0);
  return Time;
}

double rbc::elbowPrice() {
  CodeSize Typical = {1000, 20000, 100000, 0, 12000};
  return ElbowExchange * Typical.Instructions /
         (HostOverLoopLevel * cost::level(LoopOpt, Typical));
}

namespace {

struct Step {
  unsigned Candidate;
  Level From, To;
  double Cost, GainPerCost;
};

} // namespace

/// Lists each candidate's steps from its floor upwards. A step skips the levels
/// that a higher one beats, so gain per cost falls from each step to the next.
static std::vector<Step> listSteps(ArrayRef<Candidate> Candidates,
                                   double Price) {
  std::vector<Step> Steps;
  for (auto [Index, C] : enumerate(Candidates)) {
    double Costs[NumLevels], RunTimes[NumLevels];
    for (unsigned L = C.Floor; L < NumLevels; ++L) {
      Costs[L] = costOf(C, Level(L));
      RunTimes[L] = runTimeOf(C, Level(L));
    }
    for (Level From = C.Floor; From < C.Ceiling; From = Steps.back().To) {
      Step Best{unsigned(Index), From, From, 0, -1};
      for (unsigned To = From + 1; To <= C.Ceiling; ++To) {
        double Cost = Costs[To] - Costs[From];
        double Ratio = (RunTimes[From] - RunTimes[To]) / std::max(Cost, 1e-9);
        if (Ratio > Best.GainPerCost)
          Best = {unsigned(Index), From, Level(To), Cost, Ratio};
      }
      if (Best.GainPerCost <= 0 || Best.GainPerCost < Price)
        break;
      Steps.push_back(Best);
    }
  }
  return Steps;
}

static Allocation atFloors(ArrayRef<Candidate> Candidates) {
  Allocation Result;
  for (const Candidate &C : Candidates)
    Result.Levels.push_back(C.Floor);
  return Result;
}

Allocation rbc::allocateAtPrice(ArrayRef<Candidate> Candidates, double Price) {
  Allocation Result = atFloors(Candidates);
  Result.Price = Price;
  for (const Step &S : listSteps(Candidates, Price))
    Result.Levels[S.Candidate] = S.To;
  return Result;
}

Allocation rbc::allocateWithin(ArrayRef<Candidate> Candidates, double Seconds) {
  Allocation Result = atFloors(Candidates);
  for (const Candidate &C : Candidates)
    Seconds -= costOf(C, C.Floor);
  std::vector<Step> Steps = listSteps(Candidates, 0);
  stable_sort(Steps, [](const Step &A, const Step &B) {
    return A.GainPerCost > B.GainPerCost;
  });

  double Wanted = 0, Available = Seconds;
  // Below the floor, no step reaches the price.
  Result.Price = Steps.empty() ? 0 : 2 * Steps.front().GainPerCost;
  for (const Step &S : Steps) {
    // The price is where the budget would end if steps could be split.
    if (Wanted <= Available)
      Result.Price = S.GainPerCost;
    Wanted += S.Cost;
    Level &Reached = Result.Levels[S.Candidate];
    if (Reached != S.From)
      continue;
    // A step that does not fit may have skipped a level that does.
    const Candidate &C = Candidates[S.Candidate];
    for (unsigned To = S.To; To > S.From; --To)
      if (double Cost = costOf(C, Level(To)) - costOf(C, S.From);
          Cost <= Seconds) {
        Seconds -= Cost;
        Reached = Level(To);
        break;
      }
  }
  return Result;
}

PivotController::PivotController(PivotPoint Pivot, double TargetShare)
    : Pivot(Pivot),
      Current(
          Level(std::clamp<double>(10 * TargetShare, NoOpt, SuperblockOpt))) {}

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
