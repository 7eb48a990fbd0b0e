// Finds each register's live blocks by walking back from its uses.

#include "rbc/Schedule/Liveness.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;
using namespace rbc::machine;

namespace {
/// The point in a block that has Position instructions before it.
struct Point {
  unsigned Block, Position;
};
} // namespace

Liveness::Liveness(const Routine &R) : LiveIn(R.Blocks.size()) {
  std::vector<SmallVector<Point, 2>> NumPredecessors(R.Blocks.size());
  std::vector<SmallVector<Point, 1>> FirstDefs(R.NumRegs);
  std::vector<SmallVector<unsigned, 2>> ExposedIn(R.NumRegs);
  for (unsigned Number = 0; Number != R.Blocks.size(); ++Number) {
    const Block &B = R.Blocks[Number];
    auto IsDefined = [&](Reg X) {
      return !FirstDefs[X].empty() && FirstDefs[X].back().Block == Number;
    };
    Point After{Number, 0};
    for (const Instr &I : B.Code) {
      ++After.Position;
      for (Operand O : I.Uses)
        if (std::optional<Reg> X = O.readsRegister(); X && !IsDefined(*X))
          ExposedIn[*X].push_back(Number);
      for (Reg X : I.Defs) {
        if (IsDefined(X))
          continue;
        if (I.Merges)
          ExposedIn[X].push_back(Number);
        FirstDefs[X].push_back(After);
      }
      if (I.Target != NoBlock)
        NumPredecessors[I.Target].push_back(After);
    }
    for (const Block::Case &C : B.Cases)
      NumPredecessors[C.Target].push_back(After);
    if (B.Next != NoBlock)
      NumPredecessors[B.Next].push_back(After);
  }

  std::vector<unsigned> DefinedFrom(R.Blocks.size(), UINT_MAX);
  for (Reg X = 0; X != R.NumRegs; ++X) {
    for (Point Def : FirstDefs[X])
      DefinedFrom[Def.Block] = Def.Position;
    for (SmallVectorImpl<unsigned> &Work = ExposedIn[X]; !Work.empty();) {
      unsigned Number = Work.pop_back_val();
      if (!LiveIn[Number].empty() && LiveIn[Number].back() == X)
        continue;
      LiveIn[Number].push_back(X);
      for (Point From : NumPredecessors[Number])
        if (From.Position < DefinedFrom[From.Block])
          Work.push_back(From.Block);
    }
    for (Point Def : FirstDefs[X])
      DefinedFrom[Def.Block] = UINT_MAX;
  }
}

static std::vector<Reg> sorted(const DenseSet<Reg> &Registers) {
  std::vector<Reg> Result(Registers.begin(), Registers.end());
  sort(Result);
  return Result;
}

std::vector<Reg> Liveness::atEnd(const Block &B) const {
  if (B.Cases.empty())
    return into(B.Next);
  DenseSet<Reg> Live;
  for (const Block::Case &C : B.Cases)
    Live.insert_range(into(C.Target));
  return sorted(Live);
}

void Liveness::walkBackward(const Block &B,
                            function_ref<void(Reg, bool)> SetLive,
                            function_ref<void(const Instr &)> Visit) const {
  for (Reg X : atEnd(B))
    SetLive(X, true);
  for (const Instr &I : reverse(B.Code)) {
    for (Reg X : into(I.Target))
      SetLive(X, true);
    Visit(I);
    for (Reg X : I.Defs)
      SetLive(X, I.Merges);
    for (Operand O : I.Uses)
      if (std::optional<Reg> X = O.readsRegister())
        SetLive(*X, true);
  }
}

void Liveness::add(unsigned Number, const Block &B) {
  DenseSet<Reg> Live;
  walkBackward(
      B,
      [&](Reg X, bool IsLive) {
        if (IsLive)
          Live.insert(X);
        else
          Live.erase(X);
      },
      [](const Instr &) {});
  LiveIn.resize(Number + 1);
  LiveIn[Number] = sorted(Live);
}
