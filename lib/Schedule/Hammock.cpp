// Lays a hammock's blocks end to end, each under the predicate of its paths.
//
//        A                 A
//       / \                p = compare          Blocks that lie on the same
//      B   C      =>       (p) B                paths share a predicate. What
//       \ /                (!p) C               is harmless loses its guard, so
//        D                 D                    as not to wait for the compare.

#include "rbc/Schedule/Hammock.h"
#include "Layout.h"
#include "Sentinels.h"
#include "llvm/ADT/DenseSet.h"
#include <map>

using namespace llvm;
using namespace rbc::machine;

static constexpr unsigned MaxPaths = 64;
/// A load that is needed less often keeps its guard, which spares the cache.
static constexpr double MinShareToPromoteLoad = 0.3;

SmallDenseMap<unsigned, double, 16> rbc::machine::sharesOf(const Routine &R,
                                                           const Hammock &H) {
  SmallDenseMap<unsigned, double, 16> Shares = {{H.Blocks.front(), 1}};
  for (unsigned Number : H.Blocks)
    for (auto [To, Probability] : successorEdges(R.Blocks[Number]))
      if (double Flow = Shares[Number] * Probability; To != H.Blocks.front())
        Shares[To] += Flow;
  return Shares;
}

namespace {

struct Predicate {
  /// Holds 1 on the paths in question, and 0 on the others.
  Reg Value = 0;
  /// The quickest way to test for the same.
  Reg Tested = 0;
  Guard Sense = Guard::None;
};

class Predicator {
public:
  Predicator(Routine &R, const Hammock &H, ArrayRef<unsigned> Reads,
             const SchedulingContext &Context)
      : R(R), H(H), Reads(Reads), Context(Context), Shares(sharesOf(R, H)) {}
  std::optional<Block> run();

private:
  using Edge = std::pair<unsigned, unsigned>;

  bool numberPaths();
  Predicate predicateOf(unsigned Number);
  Instr &emit(Instr I, uint64_t Mask, Predicate Under);
  void split(const Block &B, unsigned Number, Predicate Under);
  bool mayPromote(const Instr &I, double Share) const;
  void emitPhiCopy(const Instr &Copy, uint64_t Mask, Predicate Under,
                   size_t First);
  void append(unsigned Number);
  void deferPromotedFaults();
  void removeUnusedPredicates(Reg FirstNew);

  Routine &R;
  const Hammock &H;
  ArrayRef<unsigned> Reads;
  const SchedulingContext &Context;
  SmallDenseMap<unsigned, double, 16> Shares;

  /// Each path has a bit.
  SmallDenseMap<unsigned, uint64_t, 16> BlockPaths;
  std::map<Edge, uint64_t> EdgePaths;
  std::map<uint64_t, Predicate> Predicates;
  /// For each phi input that has a value: that value, and the paths on which it
  /// has been replaced.
  SmallDenseMap<Reg, std::pair<Operand, uint64_t>, 8> PhiInputs;
  /// What depends on a guard.
  SmallDenseSet<Reg, 16> Conditional;
  /// The probability that no side exit so far was taken.
  double Reach = 1;
  Block Result;
};

} // namespace

bool Predicator::numberPaths() {
  SmallDenseMap<unsigned, unsigned, 16> Onward;
  auto PathsFrom = [&](unsigned To) {
    return To == H.Join ? 1 : H.isInternalEdge(To) ? Onward.lookup(To) : 0;
  };
  for (unsigned Number : reverse(H.Blocks))
    for (auto [To, Probability] : successorEdges(R.Blocks[Number]))
      if (unsigned More = PathsFrom(To); (Onward[Number] += More) > MaxPaths)
        return false;

  for (unsigned Path = 0; Path != Onward[H.Blocks.front()]; ++Path) {
    unsigned At = H.Blocks.front(), Rank = Path;
    do {
      BlockPaths[At] |= uint64_t(1) << Path;
      for (auto [To, Probability] : successorEdges(R.Blocks[At])) {
        if (Rank < PathsFrom(To)) {
          EdgePaths[{std::exchange(At, To), To}] |= uint64_t(1) << Path;
          break;
        }
        Rank -= PathsFrom(To);
      }
    } while (At != H.Join);
  }
  return true;
}

static void addGuard(Instr &I, Predicate Under) {
  I.RunsIf = Under.Sense;
  if (I.isGuarded())
    I.Uses.push_back(Operand::reg(Under.Tested));
}

Instr &Predicator::emit(Instr I, uint64_t Mask, Predicate Under) {
  I.Paths = {H.Blocks.front(), Mask};
  addGuard(I, Under);
  if (I.isGuarded())
    Conditional.insert_range(I.Defs);
  return Result.Code.emplace_back(std::move(I));
}

/// A block on a new set of paths runs if any edge into it does.
Predicate Predicator::predicateOf(unsigned Number) {
  if (auto Found = Predicates.find(BlockPaths[Number]);
      Found != Predicates.end())
    return Found->second;
  std::optional<Reg> Any;
  for (auto [Way, Mask] : EdgePaths) {
    if (Way.second != Number)
      continue;
    Reg Taken = Predicates.at(Mask).Value;
    if (Any) {
      Instr Or(Opcode::Binary, R.newReg(IntegerFile),
               {Operand::reg(*Any), Operand::reg(Taken)});
      Or.Operator = Instruction::Or;
      Taken = emit(Or, ~uint64_t(0), {}).Defs[0];
    }
    Any = Taken;
  }
  return Predicates[BlockPaths[Number]] = {*Any, *Any, Guard::IfSet};
}

/// Defines a predicate for each side of the branch that ends \p B.
void Predicator::split(const Block &B, unsigned Number, Predicate Under) {
  const Instr &Branch = B.Code.back();
  auto Define = [&](CmpInst::Predicate Holds) {
    Instr Compare(Opcode::Compare, R.newReg(IntegerFile), Branch.Uses);
    Compare.Predicate = Holds;
    Compare.Width = Branch.Width;
    Compare.Id = Branch.Id;
    Reg Value = emit(Compare, BlockPaths[Number], Under).Defs[0];
    return Predicate{Value, Value, Guard::IfSet};
  };
  Predicate Taken = Define(Branch.Predicate);
  Predicate NotTaken = Define(CmpInst::getInversePredicate(Branch.Predicate));
  if (Under.Sense == Guard::None) {
    // A guard can itself test a whole register against zero.
    if (CmpInst::isEquality(Branch.Predicate) && Branch.Width == 64 &&
        Branch.Uses[0].isReg() && Branch.Uses[1] == Operand()) {
      Taken.Tested = Branch.Uses[0].reg();
      if (Branch.Predicate == CmpInst::ICMP_EQ)
        Taken.Sense = Guard::IfClear;
    }
    NotTaken.Tested = Taken.Tested;
    NotTaken.Sense =
        Taken.Sense == Guard::IfSet ? Guard::IfClear : Guard::IfSet;
  }
  Predicates[EdgePaths[{Number, Branch.Target}]] = Taken;
  Predicates[EdgePaths[{Number, B.Next}]] = NotTaken;
}

bool Predicator::mayPromote(const Instr &I, double Share) const {
  Speculation Model = Context.speculation();
  if (I.hasEffect() || Model == Speculation::None ||
      (I.MayFault && Model < Speculation::General) ||
      (I.isAccess() && Share < MinShareToPromoteLoad) ||
      Context.Memory.isLikelyToMiss(I, Context.MD.DataCache.Size))
    return false;
  // It would wait for the predicate all the same.
  return none_of(I.Uses, [&](Operand O) {
    return O.isReg() && Conditional.contains(O.reg());
  });
}

/// The first copy to a phi's input needs no guard, since any other overwrites
/// it. A later one is saved if it changes nothing, or if what it copies was
/// computed, since \p First, for it alone.
void Predicator::emitPhiCopy(const Instr &Copy, uint64_t Mask, Predicate Under,
                             size_t First) {
  Reg Input = Copy.Defs[0];
  if (!PhiInputs.contains(Input) || Under.Sense == Guard::None) {
    PhiInputs[Input] = {Copy.Uses[0], 0};
    emit(Copy, Mask, {});
    return;
  }
  auto &[Held, Replaced] = PhiInputs[Input];
  if (Held == Copy.Uses[0] && !(Replaced & Mask) &&
      (Copy.isCopy() || Held.isImmediate()))
    return;
  Replaced |= Mask;
  Instr Merge = Copy;
  if (Copy.isCopy() && Reads[Copy.Uses[0].reg()] == 1) {
    auto Def = std::find_if(
        Result.Code.begin() + First, Result.Code.end(), [&](const Instr &I) {
          return equal(I.Defs, ArrayRef(Copy.Uses[0].reg()));
        });
    // A load could not move down to here past a store.
    if (Def != Result.Code.end() && Def->Op != Opcode::Compare &&
        !Def->Ordered &&
        (!(Def->isAccess() || Def->MayFault) ||
         std::none_of(Def, Result.Code.end(),
                      std::mem_fn(&Instr::hasEffect)))) {
      Merge = *Def;
      Merge.Uses.truncate(Merge.operands().size());
      Merge.Defs = {Input};
      Merge.Silent = false;
      Result.Code.erase(Def);
    }
  }
  emit(std::move(Merge), Mask, Under).Merges = true;
}

void Predicator::append(unsigned Number) {
  Block B = R.Blocks[Number];
  if (!H.isInternalEdge(B.Next))
    invertBranch(B);
  Predicate Under = predicateOf(Number);
  uint64_t Mask = BlockPaths[Number];
  size_t First = Result.Code.size();
  for (Instr &I : drop_end(B.Code, H.splitsAt(B))) {
    if (I.CopyDestination) {
      emitPhiCopy(I, Mask, Under, First);
    } else if (I.isCopy()) {
      if (Conditional.contains(I.Uses[0].reg()))
        Conditional.insert(I.Defs[0]);
      emit(I, Mask, {});
    } else if (Under.Sense != Guard::None && mayPromote(I, Shares[Number])) {
      emit(I, Mask, {}).Silent = I.MayFault;
    } else {
      double Leaving = I.Probability * Shares[Number];
      I.Probability = Reach > Leaving ? Leaving / Reach : Leaving > 0;
      Reach -= Leaving;
      emit(I, Mask, Under);
    }
  }
  if (H.splitsAt(B))
    split(B, Number, Under);
}

/// Under sentinel speculation, a fault is reported under the guard that its
/// instruction has lost.
void Predicator::deferPromotedFaults() {
  std::vector<Instr> Code = std::exchange(Result.Code, {});
  for (auto [Position, I] : enumerate(Code)) {
    Result.Code.emplace_back(I).Deferred = I.Silent;
    if (!I.Silent)
      continue;
    Instr Guarded = I;
    addGuard(Guarded, Predicates.at(I.Paths.Mask));
    if (!hasSentinel(Guarded, ArrayRef(Code).drop_front(Position + 1)))
      Result.Code.emplace_back(Instr::check(Guarded)).Id = I.Id + 1;
  }
}

void Predicator::removeUnusedPredicates(Reg FirstNew) {
  SmallDenseSet<Reg, 16> Read;
  auto IsUnused = [&](const Instr &I) {
    return !I.Defs.empty() && I.Defs[0] >= FirstNew &&
           !Read.contains(I.Defs[0]);
  };
  for (const Instr &I : reverse(Result.Code))
    for (Operand O : I.Uses)
      if (O.isReg() && !IsUnused(I))
        Read.insert(O.reg());
  erase_if(Result.Code, IsUnused);
}

std::optional<Block> Predicator::run() {
  if (!numberPaths())
    return std::nullopt;
  const Block &Head = R.Blocks[H.Blocks.front()];
  Result = {{}, H.Join, {}, Head.Frequency, Head.Origin};
  Predicates[BlockPaths[H.Blocks.front()]] = {};
  Reg FirstNew = R.NumRegs;
  for (unsigned Number : H.Blocks)
    append(Number);
  if (Context.speculation() == Speculation::Sentinel)
    deferPromotedFaults();
  removeUnusedPredicates(FirstNew);
  return std::move(Result);
}

std::optional<Block> rbc::machine::predicate(Routine &R, const Hammock &H,
                                             ArrayRef<unsigned> Reads,
                                             const SchedulingContext &Context) {
  return Predicator(R, H, Reads, Context).run();
}
