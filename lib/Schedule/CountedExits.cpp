//   exit if i + 1 == n                exit if i + 1 == n
//   load [a + (i + 1)*8]              exit to the old code if n - (i + 1) <= 7
//   exit if i + 2 == n        =>      p = a + i*8
//   load [a + (i + 2)*8]              load [p + 8]
//   ...                               load [p + 16]
//   exit if i + 8 == n                ...
//
// The sums then have no readers left, which frees two slots in each iteration.

#include "CountedExits.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace rbc::machine;

static constexpr size_t MinExits = 4;
/// Keeps the sums of steps far from overflowing.
static constexpr unsigned MaxStepBits = 16;

namespace {

/// Base + Step, in the low Width bits.
struct Counter {
  Reg Base;
  int64_t Step = 0;
  unsigned Width = 64;
};

/// What is known of the values in one trip.
class Counters {
public:
  explicit Counters(const Block &Trip);

  std::optional<Counter> of(Operand O, unsigned Width) const {
    if (!O.isReg() || Writes.lookup(O.reg()) != 1)
      return std::nullopt;
    Counter Found = Sums.lookup_or(O.reg(), Counter{O.reg()});
    return Found.Width >= Width ? std::optional(Found) : std::nullopt;
  }
  bool isInvariant(Operand O) const {
    return !O.isReg() || !Writes.contains(O.reg());
  }

private:
  DenseMap<Reg, unsigned> Writes;
  DenseMap<Reg, Counter> Sums;
};

} // namespace

static bool addsConstant(const Instr &I) {
  const auto *Or = dyn_cast_or_null<PossiblyDisjointInst>(I.Origin);
  return I.Op == Opcode::Binary && !I.isGuarded() && I.Uses[1].isImmediate() &&
         isIntN(MaxStepBits, SignExtend64(I.Uses[1].immediate(), I.Width)) &&
         (I.Operator == Instruction::Add ||
          (I.Operator == Instruction::Or && Or && Or->isDisjoint()));
}

Counters::Counters(const Block &Trip) {
  for (const Instr &I : Trip.Code)
    for (Reg X : I.Defs)
      ++Writes[X];
  for (const Instr &I : Trip.Code)
    if (auto From = addsConstant(I) ? of(I.Uses[0], I.Width) : std::nullopt)
      Sums[I.Defs[0]] = {
          From->Base, From->Step + SignExtend64(I.Uses[1].immediate(), I.Width),
          I.Width};
}

/// Whether a counter that has not met \p Predicate yet, and moves up or down,
/// can only meet it at its bound or beyond.
static bool stopsAtBound(CmpInst::Predicate Predicate, bool Up) {
  return Predicate == CmpInst::ICMP_EQ ||
         (Up ? ICmpInst::isGT(Predicate) || ICmpInst::isGE(Predicate)
             : ICmpInst::isLT(Predicate) || ICmpInst::isLE(Predicate));
}

/// The positions of the exit at \p First and of the later ones that make the
/// same test of the same counter, each a step further.
static SmallVector<size_t, 8> exitsLike(size_t First, const Block &Trip,
                                        const Counters &Values, int64_t &Span) {
  const Instr &Model = Trip.Code[First];
  auto CounterOf = [&](const Instr &I) {
    return I.Op == Opcode::Branch && !I.isGuarded() &&
                   I.Predicate == Model.Predicate && I.Width == Model.Width &&
                   I.Uses[1] == Model.Uses[1] && Values.isInvariant(I.Uses[1])
               ? Values.of(I.Uses[0], I.Width)
               : std::nullopt;
  };
  std::optional<Counter> Start = CounterOf(Model);
  if (!Start)
    return {};
  SmallVector<size_t, 8> Found = {First};
  Span = 0;
  for (size_t Position = First + 1; Position != Trip.Code.size(); ++Position) {
    std::optional<Counter> Next = CounterOf(Trip.Code[Position]);
    if (!Next || Next->Base != Start->Base)
      continue;
    int64_t Gone = Next->Step - Start->Step;
    if (Gone * Span >= 0 && std::abs(Gone) > std::abs(Span) &&
        isIntN(Model.Width, Gone) && stopsAtBound(Model.Predicate, Gone > 0)) {
      Found.push_back(Position);
      Span = Gone;
    }
  }
  return Found;
}

/// Lets the accesses of one array share the sum of its base and the counter.
static void shareAddresses(Routine &R, Block &Trip, const Description &MD) {
  Counters Values(Trip);
  struct Sum {
    Operand Array;
    Reg Index;
    unsigned Shift;
    Reg Result;
  };
  SmallVector<Sum> Sums;
  for (Instr &I : std::exchange(Trip.Code, {})) {
    std::optional<Counter> Index = I.isAccess() && Values.isInvariant(I.Uses[0])
                                       ? Values.of(I.Uses[1], 64)
                                       : std::nullopt;
    if (Index && Index->Step &&
        isIntN(MD.OffsetBits, Index->Step * (1 << I.Shift))) {
      auto *Found = find_if(Sums, [&](const Sum &S) {
        return S.Array == I.Uses[0] && S.Index == Index->Base &&
               S.Shift == I.Shift;
      });
      if (Found == Sums.end()) {
        Found = &Sums.emplace_back(
            Sum{I.Uses[0], Index->Base, I.Shift, R.newReg(IntegerFile)});
        Trip.Code
            .emplace_back(Instr(I.Shift ? Opcode::ShiftAdd : Opcode::Binary,
                                Found->Result,
                                {I.Uses[0], Operand::reg(Index->Base)}))
            .Shift = I.Shift;
      }
      I.Uses[0] = Operand::reg(Found->Result);
      I.Uses[1] = {};
      I.Offset = Index->Step * (1 << std::exchange(I.Shift, 0));
    }
    Trip.Code.push_back(std::move(I));
  }
}

static void removeUnread(Block &Trip, const Liveness &Live) {
  DenseSet<Reg> Read(from_range, Live.into(Trip.Next));
  std::vector<Instr> Kept;
  for (Instr &I : reverse(Trip.Code)) {
    if (!I.hasEffect() && !I.MayFault &&
        none_of(I.Defs, [&](Reg X) { return Read.contains(X); }))
      continue;
    Read.insert_range(Live.into(I.Target));
    for (Operand O : I.Uses)
      if (O.isReg())
        Read.insert(O.reg());
    Kept.push_back(std::move(I));
  }
  Trip.Code.assign(Kept.rbegin(), Kept.rend());
}

std::optional<Block>
rbc::machine::mergeCountedExits(Routine &R, ArrayRef<unsigned> Blocks,
                                Block Trip, const SchedulingContext &Context) {
  Counters Values(Trip);
  // The first exit must end a block, so that the old code can go on after it.
  size_t End = 0;
  for (auto [Number, Next] : zip(Blocks, drop_begin(Blocks))) {
    End += R.Blocks[Number].Code.size();
    if (!R.Blocks[Number].endsWith(Opcode::Branch))
      continue;
    int64_t Span = 0;
    SmallVector<size_t, 8> Exits = exitsLike(End - 1, Trip, Values, Span);
    if (Exits.size() < MinExits ||
        !isIntN(Context.MD.OperandBits, std::abs(Span)))
      continue;

    const Instr &First = Trip.Code[End - 1];
    Instr Left(Opcode::Binary, R.newReg(IntegerFile),
               {First.Uses[Span > 0], First.Uses[Span < 0]});
    Left.Operator = Instruction::Sub;
    Instr Near(
        Opcode::Branch, {},
        {Operand::reg(Left.Defs[0]), Operand::immediate(std::abs(Span))});
    Near.Predicate = CmpInst::ICMP_ULE;
    Near.Target = Next;
    Near.Width = Left.Width = First.Width;
    for (size_t Position : reverse(drop_begin(Exits))) {
      Near.Probability +=
          (1 - Near.Probability) * Trip.Code[Position].Probability;
      Trip.Code.erase(Trip.Code.begin() + Position);
    }
    Trip.Code.insert(Trip.Code.begin() + End, {Left, Near});
    shareAddresses(R, Trip, Context.MD);
    removeUnread(Trip, Context.Live);
    return Trip;
  }
  return std::nullopt;
}
