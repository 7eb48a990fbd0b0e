#include "TargetExpansion.h"
#include "Layout.h"

using namespace llvm;
using namespace rbc::machine;

/// By level: the longest block that is copied.
static constexpr size_t MaxTargetLength[] = {0, 0, 0, 4, 12, 24, 80};
static_assert(std::size(MaxTargetLength) == rbc::NumLevels);
/// Blocks up to this length take copies, until the routine has grown to twice
/// its size plus ExtraGrowth.
static constexpr size_t MaxExpandedLength = 160;
static constexpr size_t ExtraGrowth = 64;
/// A loop that goes round more often gains little from a copy of its first
/// trip.
static constexpr double MaxProbabilityToPeel = 0.6;

/// Runs of \p B, per call, that get to its end.
static double flowThrough(const Block &B) {
  return B.Frequency * fallThroughProbability(B.Code);
}

/// Appends a copy of \p B's likely successor, if that fits in \p GrowthBudget.
static bool expandTarget(Routine &R, Block &B, double MinFrequency,
                         rbc::Level At, size_t &GrowthBudget) {
  if (B.Next == NoBlock || B.Code.empty() || B.endsWith(Opcode::Call) ||
      B.Interval)
    return false;
  preferFallingThrough(B);
  Block &Target = R.Blocks[B.Next];
  bool IsLoop =
      &Target == &B || Target.Interval ||
      any_of(successorEdges(Target), [&](auto Way) {
        return Way.first == B.Next && Way.second > MaxProbabilityToPeel;
      });
  size_t Cost = Target.Code.size() + Target.Cases.size() / 8;
  double Flow = flowThrough(B);
  // A copied call would need a jump to where the original returns.
  if (IsLoop || Target.Code.empty() || Target.endsWith(Opcode::Call) ||
      Flow < MinFrequency || Target.Code.size() > MaxTargetLength[At] ||
      B.Code.size() > MaxExpandedLength || Cost > GrowthBudget)
    return false;
  GrowthBudget -= Cost;
  unsigned NextIteration = 0, LastInOrder = 0;
  for (const Instr &I : B.Code) {
    NextIteration = std::max(NextIteration, I.Iteration + 1);
    LastInOrder = std::max(LastInOrder, I.SourceOrder);
  }
  for (const Instr &I : Target.Code) {
    Instr &Copy = B.Code.emplace_back(I);
    Copy.Iteration += NextIteration;
    Copy.SourceOrder += I.SourceOrder ? LastInOrder : 0;
  }
  B.Cases = Target.Cases;
  B.Next = Target.Next;
  Target.Frequency = std::max(0.0, Target.Frequency - Flow);
  return true;
}

void rbc::machine::expandTargets(Routine &R, double MinFrequency,
                                 Level OfFunction) {
  skipEmptyBlocks(R);
  size_t Size = 0;
  std::vector<std::pair<double, unsigned>> Hottest;
  for (auto [Number, B] : enumerate(R.Blocks)) {
    Size += B.Code.size();
    Hottest.emplace_back(-flowThrough(B), Number);
  }
  sort(Hottest);
  size_t GrowthBudget = Size + ExtraGrowth;
  for (unsigned Number : make_second_range(Hottest)) {
    Block &B = R.Blocks[Number];
    Level At = levelOf(B, OfFunction);
    while (MaxTargetLength[At] &&
           expandTarget(R, B, MinFrequency, At, GrowthBudget))
      ;
  }
}
