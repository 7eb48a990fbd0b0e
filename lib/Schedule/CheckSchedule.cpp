#include "Checking.h"
#include "rbc/Machine/Listing.h"
#include "rbc/Schedule/Checkers.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;
using namespace rbc::machine;

void rbc::machine::numberInstructions(Routine &R) {
  unsigned Count = 0;
  for (Block &B : R.Blocks)
    for (Instr &I : B.Code)
      I.Id = 2 * Count++ + 1;
}

using Writers = SmallVector<unsigned, 1>;

/// For each instruction, by Id, the Ids of those whose results each of its
/// reads may see. The end of the block has Id 0.
static std::map<unsigned, std::vector<Writers>>
writersSeen(const Block &B, const Liveness &Live) {
  std::map<unsigned, std::vector<Writers>> Seen;
  DenseMap<Reg, SmallVector<const Instr *, 1>> Candidates;
  // A guarded reader cannot see what was written under a disjoint guard.
  auto Read = [&](Reg X, const Instr *GuardedReader = nullptr) {
    Writers Ids;
    for (const Instr *Writer : Candidates[X])
      if (!GuardedReader || !Writer->mayKeepResults() ||
          !areDisjoint(*Writer, *GuardedReader))
        Ids.push_back(Writer->Id);
    sort(Ids);
    return Ids;
  };
  for (const Instr &I : B.Code) {
    std::vector<Writers> &Own = Seen[I.Id];
    for (Operand O : I.operands())
      if (std::optional<Reg> X = O.readsRegister())
        Own.push_back(Read(*X, I.isGuarded() ? &I : nullptr));
    if (I.isGuarded())
      Own.push_back(Read(I.Uses.back().reg()));
    for (Reg X : Live.into(I.Target))
      Own.push_back(Read(X));
    for (Reg X : I.Defs) {
      if (I.mayKeepResults())
        Own.push_back(Read(X, &I));
      else
        Candidates[X].clear();
      Candidates[X].push_back(&I);
    }
  }
  std::vector<Writers> &End = Seen[0];
  for (Reg X : Live.atEnd(B))
    End.push_back(Read(X));
  return Seen;
}

const char *rbc::machine::whyIllegalToSwap(const Instr &Hoisted,
                                           const Instr &Passed,
                                           const Description &MD,
                                           function_ref<bool()> MayOverlap) {
  bool IsExact = MD.Speculates == Speculation::Sentinel;
  if (Hoisted.endsBlock())
    return "does not end its block";
  if (Hoisted.isExit() || Passed.isExit()) {
    if (Hoisted.hasEffect() && Passed.hasEffect())
      return "changes places with an exit or an effect";
    if (!Passed.isExit())
      return IsExact && Passed.canTrap() ? "leaves a fault behind" : nullptr;
    if (MD.Speculates == Speculation::None)
      return "is speculated on a machine without speculation";
    return Hoisted.canTrap() ? "is speculated and may fault" : nullptr;
  }
  auto IsObservable = [&](const Instr &I) {
    return !I.Early &&
           (I.isAccess() || I.hasEffect() || (IsExact && I.MayFault));
  };
  if (!IsObservable(Hoisted) || !IsObservable(Passed))
    return nullptr;
  if (Hoisted.Ordered || Passed.Ordered ||
      (Hoisted.isAccess() && Passed.isAccess() &&
       (Hoisted.hasEffect() || Passed.hasEffect()) && MayOverlap()))
    return "passes an access that it may depend on";
  return nullptr;
}

bool rbc::machine::isReportedBy(ArrayRef<Instr> Code, unsigned Deadline) {
  const Instr &Deferring = Code.front();
  DenseSet<Reg> Tagged(from_range, Deferring.Defs);
  for (const Instr &I : Code.drop_front()) {
    bool Reads = any_of(I.sources(), [&](Operand O) {
      return O.isReg() && Tagged.contains(O.reg());
    });
    if (Reads && I.reportsTags())
      return true;
    if (I.Id == Deadline)
      break;
    if (Reads)
      Tagged.insert_range(I.Defs);
    else if (!I.mayKeepResults())
      for (Reg X : I.Defs)
        Tagged.erase(X);
  }
  return false;
}

unsigned rbc::machine::firstBarrier(ArrayRef<Instr> Code) {
  for (const Instr &I : Code)
    if (I.isExit() || I.Ordered)
      return I.Id;
  return 0;
}

const char *TimingChecker::issue(const Instr &I, unsigned At) {
  if (At < Cycle)
    return "has an earlier cycle than the instruction before it";
  if (At > Cycle)
    Issued = 0;
  Cycle = At;
  for (auto [Position, O] : enumerate(I.Uses))
    if (std::optional<Reg> X = O.readsRegister())
      if (auto [Def, Since] = Writer.lookup(*X);
          Def && !areDisjoint(*Def, I) &&
          Since + latency(*Def, I, Position, MD) > Cycle)
        return "issues before its operand is ready";
  for (Reg X : I.Defs)
    Writer[X] = {&I, Cycle};
  if (I.Silent && MD.Speculates != (I.Deferred ? Speculation::Sentinel
                                               : Speculation::General))
    return "is silent on a machine without such instructions";
  if (I.isGuarded() && MD.Predicates != Predication::Full)
    return "has a guard on a machine without full predication";
  if (I.isFree())
    return nullptr;
  if (++Issued > MD.IssueWidth)
    return "exceeds the issue width";
  ArrayRef<Reservation> Alternatives = MD.operation(I.Class).Alternatives;
  for (const Reservation &Uses :
       IsKernel ? Alternatives.slice(I.Alternative, 1) : Alternatives) {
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

static size_t positionOf(unsigned Id, const Block &B) {
  return find_if(B.Code, [&](const Instr &I) { return I.Id == Id; }) -
         B.Code.begin();
}

/// \p Old with the checks that \p New has added, each after its instruction.
static Block withChecks(const Block &Old, const Block &New) {
  Block Expected = Old;
  for (const Instr &I : New.Code) {
    if (I.Op != Opcode::Check || I.Id % 2)
      continue;
    size_t Home = positionOf(I.Id - 1, Expected);
    if (Home != Expected.Code.size())
      Expected.Code
          .insert(Expected.Code.begin() + Home + 1,
                  Instr::check(Expected.Code[Home]))
          ->Id = I.Id;
  }
  return Expected;
}

/// Whether the first instruction of \p New has a fault that was exact in \p Old
/// and may now go unreported.
static bool losesFault(ArrayRef<Instr> New, const Block &Old) {
  if (!New.front().Deferred)
    return false;
  auto Home = ArrayRef(Old.Code).drop_front(positionOf(New.front().Id, Old));
  return !Home.front().Deferred && !isReportedBy(New, firstBarrier(Home));
}

Error rbc::machine::checkSchedule(const Routine &Before, const Routine &After,
                                  unsigned Number, const Liveness &Live,
                                  const Description &MD,
                                  AliasChecker &Aliases) {
  const Block &Old = Before.Blocks[Number], &New = After.Blocks[Number];
  auto Fail = [&](const Twine &Why) {
    return createStringError("bad schedule in b" + Twine(Number) + ": " + Why);
  };
  Block Expected = withChecks(Old, New);
  auto OldWriters = writersSeen(Expected, Live);
  auto NewWriters = writersSeen(New, Live);
  if (Expected.Code.size() != New.Code.size() ||
      !equal(make_first_range(OldWriters), make_first_range(NewWriters)))
    return Fail("an instruction was lost or added");

  TimingChecker Timing(MD, /*IsKernel=*/false);
  for (auto [Position, I] : enumerate(New.Code)) {
    // A kernel's cycles were checked when it was made.
    const char *Why = OldWriters[I.Id] != NewWriters[I.Id]
                          ? "sees another value than before"
                      : New.Interval ? nullptr
                                     : Timing.issue(I, I.Cycle);
    for (const Instr &Later : drop_begin(New.Code, Position))
      if (!Why && Later.Id < I.Id)
        Why = whyIllegalToSwap(
            I, Later, MD, [&, &I = I] { return Aliases.conflicts(Later, I); });
    if (!Why && losesFault(ArrayRef(New.Code).drop_front(Position), Old))
      Why = "defers a fault that nothing reports in time";
    if (Why)
      return Fail("'" + toString(I, After) + "' " + Why);
  }
  if (OldWriters[0] != NewWriters[0])
    return Fail("its successor sees another value than before");
  return Error::success();
}
