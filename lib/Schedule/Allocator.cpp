// Register allocation by optimistic graph colouring.
//
//   merge the two ends of each copy that do not interfere, hottest first
//   repeat:
//     take ranges off the graph, those with few neighbours first
//     put them back, each in its cheapest free register
//     spill those that found none
//
// A range that lives across a call takes a callee-saved register or is saved
// around the call, whichever runs fewer instructions.

#include "rbc/Schedule/Allocator.h"
#include "Interference.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/IR/Function.h"
#include <cmath>
#include <numeric>
#include <queue>

using namespace llvm;
using namespace rbc::machine;

static constexpr Reg Unassigned = ~0u;
/// Each call of the routine stores a callee-saved register and loads it back.
static constexpr double CalleeSaveCost = 2;

/// Replaces each register, and drops the copies that this leaves idle.
static void rename(Routine &R, function_ref<Reg(Reg)> NewName) {
  for (Block &B : R.Blocks) {
    for (Instr &I : B.Code) {
      for (Reg &Def : I.Defs)
        Def = NewName(Def);
      for (Operand &O : I.Uses)
        if (O.isReg())
          O = Operand::reg(NewName(O.reg()));
    }
    erase_if(B.Code, std::mem_fn(&Instr::copiesToItself));
  }
}

static void coalesce(Routine &R, std::vector<LiveRange> Ranges) {
  struct Copy {
    double Weight;
    Reg A, B;
  };
  std::vector<Copy> Copies;
  for (Reg A = FirstVirtual; A != R.NumRegs; ++A)
    for (auto [B, Weight] : Ranges[A].CopyHints)
      if (A < B)
        Copies.push_back({Weight, A, B});
  stable_sort(Copies, [](auto &X, auto &Y) { return X.Weight > Y.Weight; });

  IntEqClasses Merged(R.NumRegs);
  for (const Copy &C : Copies) {
    Reg Small = Merged.findLeader(C.A), Large = Merged.findLeader(C.B);
    if (Ranges[Small].Neighbours.size() > Ranges[Large].Neighbours.size())
      std::swap(Small, Large);
    if (Small == Large || any_of(Ranges[Small].Neighbours, [&](Reg X) {
          return Merged.findLeader(X) == Large;
        }))
      continue;
    SmallVector<Reg, 0> Both = std::move(Ranges[Large].Neighbours);
    append_range(Both, Ranges[Small].Neighbours);
    Ranges[Merged.join(Small, Large)].Neighbours = std::move(Both);
  }
  rename(R, [&](Reg X) { return Merged.findLeader(X); });
}

namespace {

/// One attempt to colour the graph.
class Colouring {
public:
  /// Registers from \p FirstTemporary on were made by spilling.
  Colouring(ArrayRef<LiveRange> Ranges, const Convention &Calls,
            Reg FirstTemporary);

  /// By register; Unassigned for those to spill.
  std::vector<Reg> Assignment;
  std::vector<Reg> Spilled;

private:
  double spillCost(Reg X) const {
    return X < FirstTemporary ? Ranges[X].SpillCost : HUGE_VAL;
  }
  std::vector<Reg> simplify() const;
  void select(Reg X);

  ArrayRef<LiveRange> Ranges;
  const Convention &Calls;
  Reg FirstTemporary;
  RegisterSet Used[NumFiles];
  /// Ties go round, which leaves the second scheduling pass more freedom.
  unsigned NextChoice[NumFiles] = {};
};

} // namespace

/// The order of removal. Ranges that are costly to spill go last, so that they
/// choose their registers first.
std::vector<Reg> Colouring::simplify() const {
  std::vector<int> Excess(Ranges.size());
  std::vector<bool> Removed(Ranges.size());
  std::priority_queue<std::pair<double, Reg>> Easy;
  std::vector<std::pair<double, Reg>> Hard;
  for (Reg X = FirstVirtual; X != Ranges.size(); ++X) {
    if (!Ranges[X].SpillCost)
      continue;
    size_t Degree = Ranges[X].Neighbours.size() + Ranges[X].Forbidden.count();
    Excess[X] = int(Degree) - int(Calls.numAllocatable(fileOf(X)));
    if (Excess[X] < 0)
      Easy.push({-spillCost(X), X});
    else
      Hard.push_back({spillCost(X) / Degree, X});
  }
  sort(Hard, std::greater());

  std::vector<Reg> Order;
  while (!Easy.empty() || !Hard.empty()) {
    Reg X = Easy.empty() ? Hard.back().second : Easy.top().second;
    Easy.empty() ? Hard.pop_back() : Easy.pop();
    if (Removed[X])
      continue;
    Removed[X] = true;
    Order.push_back(X);
    for (Reg Other : Ranges[X].Neighbours)
      if (Excess[Other]-- == 0)
        Easy.push({-spillCost(Other), Other});
  }
  return Order;
}

void Colouring::select(Reg X) {
  const LiveRange &Range = Ranges[X];
  RegFile File = fileOf(X);
  RegisterSet Taken = Range.Forbidden;
  for (Reg Other : Range.Neighbours)
    if (Assignment[Other] != Unassigned)
      Taken.set(indexOf(Assignment[Other]));
  unsigned Size = Calls.numAllocatable(File);
  SmallVector<double, 64> Cost(Size, 0);
  for (auto [Other, Weight] : Range.CopyHints)
    if (Assignment[Other] != Unassigned)
      Cost[indexOf(Assignment[Other])] -= Weight;

  std::optional<unsigned> Best;
  for (unsigned Step = 0, Index = NextChoice[File]; Step != Size; ++Step) {
    Index = Index + 1 == Size ? 0 : Index + 1;
    if (Taken[Index])
      continue;
    if (!Calls.isCalleeSaved(makeReg(File, Index)))
      Cost[Index] += Range.SaveCost;
    else if (!Used[File][Index])
      Cost[Index] += CalleeSaveCost;
    // Others may be asked to arrive or leave in an argument register.
    if (Index < Calls.numArguments(File))
      Cost[Index] += 1e-6;
    if (!Best || Cost[Index] < Cost[*Best])
      Best = Index;
  }
  if (!Best || Cost[*Best] > spillCost(X))
    return Spilled.push_back(X);
  Assignment[X] = makeReg(File, *Best);
  Used[File].set(NextChoice[File] = *Best);
}

Colouring::Colouring(ArrayRef<LiveRange> Ranges, const Convention &Calls,
                     Reg FirstTemporary)
    : Assignment(Ranges.size(), Unassigned), Ranges(Ranges), Calls(Calls),
      FirstTemporary(FirstTemporary) {
  std::iota(Assignment.begin(), Assignment.begin() + FirstVirtual, 0);
  std::vector<Reg> Order = simplify();
  for (Reg X : reverse(Order))
    select(X);
}

/// Loads each of \p Spilled before its uses, and stores it after its
/// definitions. A copy to or from one becomes the store or load itself.
static void spill(Routine &R, ArrayRef<Reg> Spilled) {
  DenseMap<Reg, unsigned> SlotOf;
  for (Reg X : Spilled)
    SlotOf[X] = R.newSlot();
  for (Block &B : R.Blocks) {
    size_t Length = B.Code.size();
    for (Instr &I : std::exchange(B.Code, {})) {
      if (I.isCopy()) {
        Reg From = I.Uses[0].reg(), To = I.Defs[0];
        if (SlotOf.contains(From) != SlotOf.contains(To)) {
          Instr &Access = B.Code.emplace_back(
              SlotOf.contains(To) ? Instr::storeSlot(I.Uses[0], SlotOf[To])
                                  : Instr::loadSlot(To, SlotOf[From]));
          Access.Id = I.Id;
          continue;
        }
      }
      for (Operand O : I.Uses)
        if (O.isReg() && SlotOf.contains(O.reg())) {
          Reg Temporary = R.newReg(fileOf(O.reg()));
          B.Code.push_back(Instr::loadSlot(Temporary, SlotOf[O.reg()]));
          replace(I.Uses, O, Operand::reg(Temporary));
        }
      SmallVector<Instr, 1> Stores;
      for (Reg &Def : I.Defs)
        if (SlotOf.contains(Def)) {
          unsigned Slot = SlotOf[Def];
          Def = R.newReg(fileOf(Def));
          if (I.Merges)
            B.Code.push_back(Instr::loadSlot(Def, Slot));
          Stores.push_back(Instr::storeSlot(Operand::reg(Def), Slot));
        }
      B.Code.push_back(std::move(I));
      append_range(B.Code, Stores);
    }
    // A modulo schedule has no room for more.
    if (B.Code.size() != Length)
      B.Interval = 0;
  }
}

static void saveAroundCalls(Routine &R, const Liveness &Live,
                            function_ref<bool(Reg)> IsClobbered) {
  DenseMap<Reg, unsigned> SlotOf;
  for (Block &B : R.Blocks) {
    if (!B.endsWith(Opcode::Call))
      continue;
    for (Reg X : make_filter_range(Live.into(B.Next), IsClobbered)) {
      auto [Slot, IsNew] = SlotOf.try_emplace(X);
      if (IsNew)
        Slot->second = R.newSlot();
      B.Code.insert(B.Code.end() - 1,
                    Instr::storeSlot(Operand::reg(X), Slot->second));
      std::vector<Instr> &After = R.Blocks[B.Next].Code;
      After.insert(After.begin(), Instr::loadSlot(X, Slot->second));
    }
  }
}

Error rbc::machine::allocateRegisters(Routine &R, const Description &MD) {
  Convention Calls(MD);
  Reg FirstTemporary = R.NumRegs;
  // A longjmp goes back to where a value was live that has since been dead.
  for (bool MayCoalesce = !R.Source->callsFunctionThatReturnsTwice();;
       MayCoalesce = false) {
    Liveness Live(R);
    Expected<std::vector<LiveRange>> Ranges = findLiveRanges(R, Live, Calls);
    if (!Ranges)
      return Ranges.takeError();
    if (MayCoalesce) {
      coalesce(R, std::move(*Ranges));
      continue;
    }
    Colouring Attempt(*Ranges, Calls, FirstTemporary);
    if (Attempt.Spilled.empty()) {
      saveAroundCalls(R, Live, [&](Reg X) {
        return isVirtual(X) && !Calls.isCalleeSaved(Attempt.Assignment[X]);
      });
      rename(R, [&](Reg X) { return Attempt.Assignment[X]; });
      R.NumRegs = FirstVirtual;
      return Error::success();
    }
    erase_if(Attempt.Spilled, [&](Reg X) { return X >= FirstTemporary; });
    if (Attempt.Spilled.empty())
      return createStringError(
          "an instruction needs more registers than the machine has");
    spill(R, Attempt.Spilled);
  }
}
