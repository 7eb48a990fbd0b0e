// The vertical loop: each unit in turn gets its level and all of its passes, so
// that a policy can see what they took before it chooses the next.

#include "ModuleState.h"
#include "rbc/CodeGen/AssignmentTracking.h"
#include "rbc/CompileTimeManager/Solver.h"
#include "rbc/Steering/Steering.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/TimeProfiler.h"
#include <cmath>

using namespace llvm;
using namespace rbc;

static void assignLevel(ModuleState &S, const Unit &U, PlannedRegion &Entry,
                        size_t Index) {
  Function &F = *U.Body;
  const Requirements &Needs = S.record(F).Needs;
  auto [At, Reason] = S.Policy->choose(Entry, Index);
  Requirements Least = S.leastLevel(F, U.Code, S.Account.isLimited());
  Entry.At = std::max(At, Needs.MinLevel);
  Entry.Reason =
      Entry.At == Least.MinLevel && Entry.At != NoOpt ? Least.Reason : Reason;
  S.Steer.recordRegion(F, Entry);
  if (Level Asked =
          Steering::level(F, S.FAM, Entry, Needs.MinLevel, Needs.Reason);
      std::exchange(Entry.At, Asked) != Asked)
    Entry.Reason = "it was asked for";
}

/// Fills in what a later budget for the whole program needs to know.
static void recordAlternatives(ModuleState &S, const Unit &U,
                               PlannedRegion &Entry) {
  Level Auto = levelAtPrice(S.table(*U.Body, U.Code, 0, /*HasBudget=*/false),
                            S.AutoPrice);
  Entry.Costs = S.table(*U.Body, U.Code, 0, /*HasBudget=*/true).Costs;
  if (std::isfinite(Entry.Costs[Entry.At]))
    S.AutoExtraCost += Entry.Costs[Auto] - Entry.Costs[Entry.At];
}

static void optimise(ModuleState &S, Unit &U, PlannedRegion &Entry) {
  Function &F = *U.Body;
  TimeTraceScope Trace("rbc region", [&] {
    return formatv("{0} at level {1}", F.getName(), unsigned(Entry.At)).str();
  });
  // Only a plan shows the time, and the clock is a system call.
  auto Clock = [&] { return S.Steer.isEnabled() ? cpuSeconds() : 0; };
  double Start = Clock();
  const FunctionRecord &Record = S.record(F);
  if (Record.Needs.NeedsJumps && Entry.At < GlobalOpt)
    S.Passes.run("tailcallelim", F, S.FAM);
  S.Passes.runLevel(Entry.At,
                    {Record.Simplified, S.Costs.vectorisesAtJumpLevel(U.Code),
                     U.Code.HasFloatingPointKernel},
                    F, S.MAM);
  // SelectionDAG would delete the same stores, and not tell the debugger.
  if (Entry.At >= GlobalOpt && Entry.At < LoopOpt && hasTrackedLocals(F))
    S.Passes.run("dse", F, S.FAM);
  if (Record.Needs.NeedsJumps)
    exposeTailCalls(F);
  S.FAM.clear(F, F.getName());
  Entry.Spent = Clock() - Start;

  if (Entry.At >= GlobalOpt)
    Entry.Optimised = CodeSize::of(F);
  // A described machine's rates already allow for the growth of superblocks.
  if (Entry.At >= GlobalOpt && !S.Costs.targetsMachine())
    U.Code.Size = Entry.Optimised;
  U.BackEndLevel = Entry.At;
  U.PendingCodeGenCost = predictBackEnd(S, U);
  double Done = S.Costs.passes(Entry.At, Entry.Size, U.Code.Size);
  S.Account.charge(Done, U.PendingCodeGenCost);
  Entry.Predicted = Done + U.PendingCodeGenCost;
}

void rbc::optimiseUnits(ModuleState &S, MutableArrayRef<Unit> Units) {
  S.Policy->start(S.Result.Regions);
  bool HasAliasFacts = false;
  for (auto [Index, U, Entry] : enumerate(Units, S.Result.Regions)) {
    assignLevel(S, U, Entry, Index);
    if (S.Steer.isEnabled())
      recordAlternatives(S, U, Entry);
    // Not before outlining, which lets the addresses of statics escape.
    if (Entry.At >= JumpOpt && !std::exchange(HasAliasFacts, true))
      S.Passes.run(RequireAliasFacts, S.M, S.MAM);
    optimise(S, U, Entry);
  }
}
