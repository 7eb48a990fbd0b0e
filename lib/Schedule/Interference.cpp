#include "Interference.h"
#include "llvm/ADT/SparseSet.h"

using namespace llvm;
using namespace rbc::machine;

/// Even code that never ran takes room, and may run on other input.
static constexpr double MinWeight = 0.01;
/// 800 MB of graph: some 14,000 values that are live at once.
static constexpr uint64_t MaxPairs = 100'000'000;

namespace {

class RangeFinder {
public:
  RangeFinder(const Routine &R, const Liveness &Live, const Convention &Calls)
      : Ranges(R.NumRegs), Live(Live), Calls(Calls) {
    Current.setUniverse(R.NumRegs);
  }
  void walk(const Block &B);

  std::vector<LiveRange> Ranges;
  uint64_t Pairs = 0;

private:
  void separate(Reg A, Reg B);
  void crossCall(const Block &B, double Weight);

  const Liveness &Live;
  const Convention &Calls;
  SparseSet<Reg, Reg, identity, unsigned> Current;
};

} // namespace

void RangeFinder::separate(Reg A, Reg B) {
  if (A == B || fileOf(A) != fileOf(B))
    return;
  ++Pairs;
  for (auto [One, Other] : {std::pair(A, B), std::pair(B, A)}) {
    if (isVirtual(Other))
      Ranges[One].Neighbours.push_back(Other);
    else
      Ranges[One].Forbidden.set(indexOf(Other));
  }
}

void RangeFinder::crossCall(const Block &B, double Weight) {
  const Instr &Call = B.Code.back();
  for (Reg X : Live.into(B.Next))
    Ranges[X].SaveCost += 2 * Weight;
  // No code runs between a throw or a longjmp and where it lands, and a longjmp
  // may come after the slot of a saved register has been written again.
  bool ReturnsTwice =
      cast<CallBase>(Call.Origin)->hasFnAttr(Attribute::ReturnsTwice);
  for (unsigned Landing : {Call.Target, ReturnsTwice ? B.Next : NoBlock})
    for (Reg X : Live.into(Landing))
      for (unsigned I = 0; !Calls.isCalleeSaved(makeReg(fileOf(X), I)); ++I)
        Ranges[X].Forbidden.set(I);
}

/// The values that are written and read only under guards, and only in \p B,
/// with their writers. Two on disjoint paths may share a register.
static DenseMap<Reg, const Instr *> guardedLocalValues(const Block &B,
                                                       const Liveness &Live) {
  DenseMap<Reg, const Instr *> Writer;
  if (none_of(B.Code, std::mem_fn(&Instr::isGuarded)))
    return Writer;
  auto Release = [&](Reg X) { Writer[X] = nullptr; };
  for (const Instr &I : B.Code) {
    for (auto [Position, O] : enumerate(I.Uses)) {
      if (!O.isReg())
        continue;
      const Instr *Def = Writer.lookup(O.reg());
      if (!Def || !I.isGuarded() || Position + 1 == I.Uses.size() ||
          I.Iteration != Def->Iteration ||
          I.Paths.Hammock != Def->Paths.Hammock ||
          I.Paths.Mask & ~Def->Paths.Mask)
        Release(O.reg());
    }
    for (Reg X : I.Defs)
      if (!Writer.try_emplace(X, &I).second || !I.mayKeepResults() || I.Merges)
        Release(X);
    for_each(Live.into(I.Target), Release);
  }
  for_each(Live.atEnd(B), Release);
  return Writer;
}

void RangeFinder::walk(const Block &B) {
  DenseMap<Reg, const Instr *> BlockLocal = guardedLocalValues(B, Live);
  SmallVector<double, 64> Weights;
  double Reach = B.Frequency;
  for (const Instr &I : B.Code) {
    Weights.push_back(Reach + MinWeight);
    Reach *= 1 - I.Probability;
  }
  if (B.endsWith(Opcode::Call))
    crossCall(B, Weights.back());

  Current.clear();
  for (Reg X : Live.atEnd(B))
    Current.insert(X);
  for (auto [I, Weight] : zip_equal(reverse(B.Code), reverse(Weights))) {
    for (Reg X : Live.into(I.Target))
      Current.insert(X);
    if (I.isCopy()) {
      // The two hold the same value here, so they may share a register.
      Reg From = I.Uses[0].reg(), To = I.Defs[0];
      Current.erase(From);
      Ranges[From].CopyHints.push_back({To, Weight});
      Ranges[To].CopyHints.push_back({From, Weight});
    }
    for (Reg Def : I.Defs)
      Current.insert(Def);
    for (Reg Def : I.Defs) {
      Ranges[Def].SpillCost += Weight;
      Current.erase(Def);
      bool IsBlockLocal = BlockLocal.lookup(Def);
      for (Reg X : Current)
        if (const Instr *Other = IsBlockLocal ? BlockLocal.lookup(X) : nullptr;
            !Other || !areDisjoint(I, *Other))
          separate(Def, X);
    }
    if (I.Merges)
      Current.insert(I.Defs[0]);
    for (Operand O : I.Uses)
      if (O.isReg()) {
        Ranges[O.reg()].SpillCost += Weight;
        Current.insert(O.reg());
      }
  }
}

Expected<std::vector<LiveRange>>
rbc::machine::findLiveRanges(const Routine &R, const Liveness &Live,
                             const Convention &Calls) {
  RangeFinder Finder(R, Live, Calls);
  for (const Block &B : R.Blocks) {
    Finder.walk(B);
    if (Finder.Pairs > MaxPairs)
      return createStringError("too many values are live at once");
  }
  std::vector<const LiveRange *> SeenFrom(R.NumRegs);
  for (LiveRange &Range : Finder.Ranges)
    erase_if(Range.Neighbours, [&](Reg X) {
      return std::exchange(SeenFrom[X], &Range) == &Range;
    });
  return std::move(Finder.Ranges);
}
