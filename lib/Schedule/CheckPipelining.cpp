// Runs a pipelined loop on symbols, beside as many plain trips: the prologue,
// the kernel twice, and from each exit on the way that exit's epilogue.

#include "Checking.h"
#include "rbc/Machine/Listing.h"
#include "rbc/Schedule/Checkers.h"

using namespace llvm;
using namespace rbc::machine;

namespace {

/// An iteration and an Id, which compare in the order of the source.
using Instance = std::pair<unsigned, unsigned>;

struct Progress {
  SymbolicState State;
  std::map<Instance, const Instr *> Done;
};

class PipeliningChecker {
public:
  PipeliningChecker(const Block &Trip, const Routine &R,
                    const PipelinedLoop &Written, const Loop &L,
                    const SchedulingContext &Context, AliasChecker &Aliases);
  Error run();

private:
  Instance instanceOf(const Instr &I) const {
    return {I.Iteration - Written.FirstIteration + Pass * Written.Copies, I.Id};
  }
  Error fail(const Instr &I, const char *Why) const {
    return createStringError("bad pipelining in b" + Twine(Written.Prologue) +
                             ": '" + toString(I, R) + "' " + Why);
  }
  Error step(const Instr &I, Progress &Run);
  Error leave(const Instr &Exit, Progress Run);

  const Block &Trip;
  const Routine &R;
  const PipelinedLoop &Written;
  const Loop &L;
  const SchedulingContext &Context;
  AliasChecker &Aliases;
  /// In the plain trips: the values of the operands, and those live at an exit.
  std::map<Instance, SymbolicState::Values> Read, LiveAtExit;
  /// By the Ids of two accesses, and the iterations between them.
  DenseMap<std::tuple<unsigned, unsigned, unsigned>, bool> Conflicts;
  unsigned Pass = 0;
};

} // namespace

PipeliningChecker::PipeliningChecker(const Block &Trip, const Routine &R,
                                     const PipelinedLoop &Written,
                                     const Loop &L,
                                     const SchedulingContext &Context,
                                     AliasChecker &Aliases)
    : Trip(Trip), R(R), Written(Written), L(L), Context(Context),
      Aliases(Aliases) {
  SymbolicState State;
  unsigned Trips =
      Written.EndIteration - Written.FirstIteration + Written.Copies;
  for (unsigned Iteration = 0; Iteration != Trips; ++Iteration)
    for (const Instr &I : Trip.Code) {
      Read[{Iteration, I.Id}] = State.read(I.Uses);
      if (I.isExit())
        LiveAtExit[{Iteration, I.Id}] = State.read(Context.Live.into(I.Target));
      State.execute(I, Iteration);
    }
}

Error PipeliningChecker::step(const Instr &I, Progress &Run) {
  if (I.isCopy()) {
    Run.State.execute(I);
    return Error::success();
  }
  Instance Own = instanceOf(I);
  if (!Read.count(Own) || !Run.Done.emplace(Own, &I).second)
    return fail(I, "was added");
  if (Read[Own] != Run.State.read(I.Uses))
    return fail(I, "sees another value than before");
  Run.State.execute(I, Own.first);

  for (auto [Later, Hoisted] :
       make_range(Run.Done.upper_bound(Own), Run.Done.end())) {
    // The exit's epilogue runs it.
    if (Hoisted->isExit() && !I.isExit())
      continue;
    auto MayOverlap = [&, Second = Later.second,
                       Apart = Later.first - Own.first] {
      auto [Known, IsNew] = Conflicts.try_emplace({I.Id, Second, Apart});
      if (IsNew)
        Known->second = Aliases.conflicts(Trip.Code[I.Id - 1],
                                          Trip.Code[Second - 1], L, Apart);
      return Known->second;
    };
    if (const char *Why = whyIllegalToSwap(*Hoisted, I, Context.MD, MayOverlap))
      return fail(*Hoisted, Why);
  }
  return Error::success();
}

Error PipeliningChecker::leave(const Instr &Exit, Progress Run) {
  Instance Taken = instanceOf(Exit);
  const Block &Epilogue = R.Blocks[Exit.Target];
  for (const Instr &I : Epilogue.Code) {
    if (!I.isCopy() && (I.isExit() || Taken < instanceOf(I)))
      return fail(I, "runs after the loop has ended");
    if (Error E = step(I, Run))
      return E;
  }
  for (Instance X : make_first_range(Read)) {
    const Instr &I = Trip.Code[X.second - 1];
    bool MustRun = I.hasEffect() || (I.MayFault && Context.speculation() ==
                                                       Speculation::Sentinel);
    if (X < Taken && MustRun && !Run.Done.count(X))
      return fail(I, "was lost");
  }
  if (Epilogue.Next != Trip.Code[Exit.Id - 1].Target ||
      LiveAtExit[Taken] != Run.State.read(Context.Live.into(Epilogue.Next)))
    return fail(Exit, "hands on another value than before");
  return Error::success();
}

Error PipeliningChecker::run() {
  for (ArrayRef<Instr> Rest = Trip.Code; !Rest.empty();
       Rest = Rest.drop_front())
    if (Rest.front().Deferred && !isReportedBy(Rest, firstBarrier(Rest)))
      return fail(Rest.front(), "defers a fault that nothing reports in time");

  const Block &Prologue = R.Blocks[Written.Prologue];
  const Block &Kernel = R.Blocks[Prologue.Next];
  Progress Run;
  auto Walk = [&](const Block &B) -> Error {
    for (const Instr &I : B.Code) {
      if (Error E = step(I, Run))
        return E;
      if (I.isExit())
        if (Error E = leave(I, Run))
          return E;
    }
    return Error::success();
  };
  if (Error E = Walk(Prologue))
    return E;
  TimingChecker Timing(Context.MD, /*IsKernel=*/true);
  for (; Pass != 2; ++Pass) {
    if (Error E = Walk(Kernel))
      return E;
    for (const Instr &I : Kernel.Code)
      if (const char *Why = Timing.issue(I, I.Cycle + Pass * Written.Copies *
                                                          Kernel.Interval))
        return fail(I, Why);
  }
  return Error::success();
}

Error rbc::machine::checkPipelining(const Block &Trip, const Routine &R,
                                    const PipelinedLoop &Written, const Loop &L,
                                    const SchedulingContext &Context,
                                    AliasChecker &Aliases) {
  return PipeliningChecker(Trip, R, Written, L, Context, Aliases).run();
}
