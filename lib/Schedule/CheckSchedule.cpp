#include "rbc/Machine/Listing.h"
#include "rbc/Schedule/Checkers.h"
#include <map>

using namespace llvm;
using namespace rbc::machine;

void rbc::machine::numberInstructions(Routine &R) {
  unsigned Id = 0;
  for (Block &B : R.Blocks)
    for (Instr &I : B.Code)
      I.Id = ++Id;
}

/// For each instruction, by Id, the Ids of the writers of what it reads. The
/// end of the block has Id 0, and so has the writer of a value from outside.
static std::map<unsigned, std::vector<unsigned>>
writersSeen(const Block &B, const Liveness &Live) {
  std::map<unsigned, std::vector<unsigned>> Seen;
  DenseMap<Reg, unsigned> Writer;
  for (const Instr &I : B.Code) {
    std::vector<unsigned> &Own = Seen[I.Id];
    for (Operand O : I.Uses)
      if (std::optional<Reg> X = O.readsRegister())
        Own.push_back(Writer.lookup(*X));
    for (Reg X : Live.into(I.Target))
      Own.push_back(Writer.lookup(X));
    for (Reg X : I.Defs)
      Writer[X] = I.Id;
  }
  std::vector<unsigned> &End = Seen[0];
  for (Reg X : Live.atEnd(B))
    End.push_back(Writer.lookup(X));
  return Seen;
}

/// Why \p Risen may not come before \p Passed, which it used to follow; or
/// null.
static const char *whyNotSwapped(const Instr &Risen, const Instr &Passed,
                                 const SchedulingContext &Context) {
  if (Risen.endsBlock())
    return "does not end its block";
  if (Risen.isExit() || Passed.isExit()) {
    if (Risen.hasEffect() && Passed.hasEffect())
      return "changes places with an exit or an effect";
    if (!Passed.isExit())
      return nullptr;
    if (Context.MD.Speculates == Speculation::None)
      return "is speculated on a machine without speculation";
    return Risen.MayFault && !Risen.Silent ? "is speculated and may fault"
                                           : nullptr;
  }
  auto UsesMemory = [](const Instr &I) { return I.isAccess() || I.Ordered; };
  if (!UsesMemory(Risen) || !UsesMemory(Passed))
    return nullptr;
  if (Risen.Ordered || Passed.Ordered ||
      ((Risen.hasEffect() || Passed.hasEffect()) &&
       Context.Memory.mayOverlap(Passed, Risen)))
    return "passes an access that it may depend on";
  return nullptr;
}

namespace {

/// Follows a block's cycles as the machine would.
class TimingChecker {
public:
  explicit TimingChecker(const Description &MD) : MD(MD) {}
  /// Why \p I cannot issue in its cycle; or null.
  const char *issue(const Instr &I);

private:
  const Description &MD;
  DenseMap<Reg, const Instr *> Writer;
  /// By unit and cycle.
  std::map<std::pair<unsigned, unsigned>, unsigned> Busy;
  unsigned Cycle = 0, Issued = 0;
};

} // namespace

const char *TimingChecker::issue(const Instr &I) {
  if (I.Cycle < Cycle)
    return "has an earlier cycle than the instruction before it";
  if (I.Cycle > Cycle)
    Issued = 0;
  Cycle = I.Cycle;
  for (auto [Position, O] : enumerate(I.Uses))
    if (std::optional<Reg> X = O.readsRegister())
      if (const Instr *Def = Writer.lookup(*X);
          Def && Def->Cycle + latency(*Def, I, Position, MD) > Cycle)
        return "issues before its operand is ready";
  for (Reg X : I.Defs)
    Writer[X] = &I;
  if (I.Silent && MD.Speculates != Speculation::General)
    return "is silent on a machine without such instructions";
  if (I.isFree())
    return nullptr;
  if (++Issued > MD.IssueWidth)
    return "exceeds the issue width";
  for (const Reservation &Uses : MD.operation(I.Class).Alternatives) {
    if (any_of(Uses, [&](UnitUse U) {
          return Busy[{U.Unit, Cycle + U.Cycle}] == MD.Units[U.Unit].Count;
        }))
      continue;
    for (UnitUse U : Uses)
      ++Busy[{U.Unit, Cycle + U.Cycle}];
    return nullptr;
  }
  return "finds no free unit";
}

Error rbc::machine::checkSchedule(const Routine &Before, const Routine &After,
                                  const SchedulingContext &Context) {
  for (auto [Number, Old, New] : enumerate(Before.Blocks, After.Blocks)) {
    auto Fail = [Number = Number](const Twine &Why) {
      return createStringError("bad schedule in b" + Twine(Number) + ": " +
                               Why);
    };
    auto OldWriters = writersSeen(Old, Context.Live);
    auto NewWriters = writersSeen(New, Context.Live);
    if (Old.Code.size() != New.Code.size() ||
        !equal(make_first_range(OldWriters), make_first_range(NewWriters)))
      return Fail("an instruction was lost or added");

    TimingChecker Timing(Context.MD);
    for (auto [Position, I] : enumerate(New.Code)) {
      const char *Why = OldWriters[I.Id] != NewWriters[I.Id]
                            ? "sees another value than before"
                            : Timing.issue(I);
      for (const Instr &Later : drop_begin(New.Code, Position))
        if (!Why && Later.Id < I.Id)
          Why = whyNotSwapped(I, Later, Context);
      if (Why)
        return Fail("'" + toString(I, After) + "' " + Why);
    }
    if (OldWriters[0] != NewWriters[0])
      return Fail("its successor sees another value than before");
  }
  return Error::success();
}
