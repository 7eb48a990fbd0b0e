// Adds up what the paths have counted, at the end of a run.

#include "Timing.h"

using namespace llvm;
using namespace rbc::machine;

static void addTimes(MutableArrayRef<uint64_t> Sums, ArrayRef<uint64_t> Each,
                     uint64_t Times) {
  for (auto [Sum, One] : zip(Sums, Each))
    Sum += One * Times;
}

void Counts::add(const EventCounts &Other, uint64_t Times) {
  addTimes(Stalls, Other.Stalls, Times);
  addTimes(Events, Other.Events, Times);
}

void Counts::add(const Counts &Other, uint64_t Times) {
  add(static_cast<const EventCounts &>(Other), Times);
  Cycles += Other.Cycles * Times;
  Instructions += Other.Instructions * Times;
  UnitCycles.resize(std::max(UnitCycles.size(), Other.UnitCycles.size()));
  addTimes(UnitCycles, Other.UnitCycles, Times);
}

static void addTransition(const Transition &T, const Pipeline &From,
                          BlockStatistics &B) {
  B.Total.add(T.Each, T.Runs);
  B.Runs += T.Runs;
  uint32_t Previous = 0;
  for (auto [At, Sum] : zip(T.Issues, B.Code)) {
    Sum.Runs += T.Runs;
    Sum.Cycles += T.Runs * (At.Cycle - std::exchange(Previous, At.Cycle));
  }
  if (T.Runs > B.CommonestRuns) {
    B.CommonestRuns = T.Runs;
    B.CommonestState = From;
    B.CommonestLength = T.Issues.size();
  }
}

Statistics Timing::statistics() {
  flushMemos();
  for (Path &P : Paths) {
    auto Count = [&](uint32_t Address, uint64_t Mispredicts) {
      EventCounts &Counted = P.Block->Counted[Address - P.Block->Address];
      Counted.Events[Mispredict] += Mispredicts;
      Counted.Stalls[MispredictStall] += Mispredicts * MispredictPenalty;
    };
    for (Path::Branch Passed : P.NotTaken)
      Count(Passed.Address, Passed.Mispredicts);
    if (!P.IsTaken)
      continue;
    Count(P.Last, P.Mispredicts);
    P.Block->Counted[P.Code.size() - 1].Events[Prediction] +=
        P.PredictedReturns;
  }

  DenseMap<const BlockTiming *, SmallVector<const Transition *>> Taken;
  for (const Transition &T : Transitions)
    if (T.Runs)
      Taken[T.Along->Block].push_back(&T);

  Statistics Result;
  for (const BlockTiming &Timed : make_second_range(Blocks)) {
    if (!Taken.contains(&Timed))
      continue;
    BlockStatistics &B =
        Result.Blocks.emplace_back(BlockStatistics{Timed.In, Timed.Number});
    for (const EventCounts &Counted : Timed.Counted) {
      B.Total.add(Counted);
      B.Code.push_back({0, sum_of(Counted.Stalls)});
    }
    B.Total.Cycles = sum_of(B.Total.Stalls);
    for (const Transition *T : Taken[&Timed])
      addTransition(*T, States[T->From], B);
  }
  for (auto &[Name, Function] : Library)
    if (Function.Use.Calls)
      Result.Library[Name.str()] = Function.Use;
  return Result;
}
