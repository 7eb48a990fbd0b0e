// For each path through a hammock, runs its blocks on symbols, and then the
// predicated block with the branches' outcomes on that path.

#include "Checking.h"
#include "rbc/Machine/Listing.h"
#include "rbc/Schedule/Checkers.h"

using namespace llvm;
using namespace rbc::machine;

namespace {

/// What one path does.
struct PathRun {
  SymbolicState State;
  /// By Id: the values that an instruction read, and those live where it exits.
  std::map<unsigned, SymbolicState::Values> Seen;
  SmallVector<unsigned> Effects;
  /// By a branch's Id: the comparison that held.
  std::map<unsigned, CmpInst::Predicate> Outcomes;
  /// Whether a value is other than zero.
  std::map<SymbolicState::Value, bool> Truth;
};

class PredicationChecker {
public:
  PredicationChecker(const Routine &R, const Hammock &H,
                     const Block &Predicated, const SchedulingContext &Context)
      : R(R), H(H), Predicated(Predicated), Context(Context) {}
  /// Checks each way on from the block \p Number.
  Error follow(unsigned Number, PathRun Run) const;

private:
  SymbolicState::Values seenBy(const Instr &I, unsigned Target,
                               const SymbolicState &State) const {
    SymbolicState::Values Seen = State.read(I.operands());
    append_range(Seen, State.read(Context.Live.into(Target)));
    return Seen;
  }
  Error compare(PathRun Run) const;

  const Routine &R;
  const Hammock &H;
  const Block &Predicated;
  const SchedulingContext &Context;
};

} // namespace

Error PredicationChecker::follow(unsigned Number, PathRun Run) const {
  const Block &B = R.Blocks[Number];
  auto GoTo = [&](unsigned To, PathRun Next) {
    return To == H.Join ? compare(std::move(Next))
                        : follow(To, std::move(Next));
  };
  bool ExitsAtEnd = !H.isInternalEdge(B.Next);
  for (const Instr &I : B.Code) {
    bool Splits = I.isExit() && H.splitsAt(B);
    Run.Seen[I.Id] = seenBy(I,
                            Splits                     ? NoBlock
                            : I.isExit() && ExitsAtEnd ? B.Next
                                                       : I.Target,
                            Run.State);
    if (I.hasEffect() && !Splits)
      Run.Effects.push_back(I.Id);
    Run.State.execute(I);
  }
  if (!H.splitsAt(B))
    return GoTo(ExitsAtEnd ? B.Code.back().Target : B.Next, std::move(Run));

  const Instr &Branch = B.Code.back();
  for (bool IsTaken : {true, false}) {
    PathRun Next = Run;
    CmpInst::Predicate Held = Next.Outcomes[Branch.Id] =
        IsTaken ? Branch.Predicate
                : CmpInst::getInversePredicate(Branch.Predicate);
    if (CmpInst::isEquality(Held) && Branch.Width == 64 &&
        Branch.Uses[0].isReg() && Branch.Uses[1] == Operand()) {
      bool IsSet = Held == CmpInst::ICMP_NE;
      // No run takes a path on which one value is both.
      if (Next.Truth.emplace(Run.State.in(Branch.Uses[0].reg()), IsSet)
              .first->second != IsSet)
        continue;
    }
    if (Error E = GoTo(IsTaken ? Branch.Target : B.Next, std::move(Next)))
      return E;
  }
  return Error::success();
}

Error PredicationChecker::compare(PathRun Run) const {
  auto Fail = [&](const Twine &Why) {
    return createStringError("bad predication in b" + Twine(H.Blocks.front()) +
                             ": " + Why);
  };
  SymbolicState State;
  SmallVector<unsigned> Effects;
  // The labels must agree with the guards: all that runs shares a path.
  uint64_t Common = ~uint64_t(0);
  for (auto [Position, I] : enumerate(Predicated.Code)) {
    auto FailAt = [&, &I = I](const char *Why) {
      return Fail("'" + toString(I, R) + "' " + Why);
    };
    auto TruthOf = [&](Operand O) -> std::optional<bool> {
      auto Found = Run.Truth.find(State.in(O.reg()));
      return Found == Run.Truth.end() ? std::nullopt
                                      : std::optional(Found->second);
    };
    if (I.isGuarded() && !TruthOf(I.Uses.back()))
      return FailAt("has a guard that is no predicate");
    bool Runs =
        !I.isGuarded() || *TruthOf(I.Uses.back()) == (I.RunsIf == Guard::IfSet);
    if (I.Deferred) {
      auto Rest = ArrayRef(Predicated.Code).drop_front(Position);
      if (!isReportedBy(Rest, firstBarrier(Rest)))
        return FailAt("defers a fault that nothing reports in time");
    }
    if (I.Op == Opcode::Check) {
      if (Runs != bool(Run.Seen.count(I.Id - 1)))
        return FailAt("does not run on the paths of its instruction");
      continue;
    }
    auto Original = Run.Seen.find(I.Id);
    bool IsOnPath = Original != Run.Seen.end();
    if (IsOnPath && !Runs)
      return FailAt("does not run on its own path");
    if (IsOnPath && !SymbolicState::onlyCopies(I) &&
        Original->second != seenBy(I, I.Target, State))
      return FailAt("sees another value than before");
    if (Runs && !IsOnPath && (I.isGuarded() || I.hasEffect() || I.canTrap()))
      return FailAt("runs on a path that is not its own");
    if (IsOnPath && !(Common &= I.Paths.Mask))
      return FailAt("is labelled with the wrong paths");
    if (Runs && I.hasEffect())
      Effects.push_back(I.Id);

    // Two predicates may come from one branch, so each is known by its place.
    std::optional<bool> Computed;
    if (!I.Id)
      Computed = TruthOf(I.Uses[0]) == true || TruthOf(I.Uses[1]) == true;
    else if (I.Op == Opcode::Compare && !I.Origin)
      Computed = IsOnPath && Run.Outcomes[I.Id] == I.Predicate;
    if (Runs || !I.Merges)
      State.execute(I, Computed || !Runs ? Position + 1 : 0);
    if (Computed)
      Run.Truth[State.in(I.Defs[0])] = *Computed;
  }
  if (Effects != Run.Effects)
    return Fail("an effect was lost or moved");
  ArrayRef<Reg> Wanted = Context.Live.into(H.Join);
  if (State.read(Wanted) != Run.State.read(Wanted))
    return Fail("its successor sees another value than before");
  return Error::success();
}

Error rbc::machine::checkPredication(const Routine &R, const Hammock &H,
                                     const Block &Predicated,
                                     const SchedulingContext &Context) {
  return PredicationChecker(R, H, Predicated, Context)
      .follow(H.Blocks.front(), {});
}
