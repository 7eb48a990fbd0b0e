// Finds each register's live blocks by walking back from its uses.

#include "rbc/Schedule/Liveness.h"

using namespace llvm;
using namespace rbc::machine;

namespace {
/// The point in a block that has Position instructions before it.
struct Point {
  unsigned Block, Position;
};
} // namespace

Liveness::Liveness(const Routine &R) : LiveIn(R.Blocks.size()) {
  std::vector<SmallVector<Point, 2>> Entrances(R.Blocks.size());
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
        Entrances[I.Target].push_back(After);
    }
    for (const Block::Case &C : B.Cases)
      Entrances[C.Target].push_back(After);
    if (B.Next != NoBlock)
      Entrances[B.Next].push_back(After);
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
      for (Point From : Entrances[Number])
        if (From.Position < DefinedFrom[From.Block])
          Work.push_back(From.Block);
    }
    for (Point Def : FirstDefs[X])
      DefinedFrom[Def.Block] = UINT_MAX;
  }
}

std::vector<Reg> Liveness::atEnd(const Block &B) const {
  std::vector<Reg> Live = into(B.Next).vec();
  for (const Block::Case &C : B.Cases)
    append_range(Live, into(C.Target));
  sort(Live);
  Live.erase(llvm::unique(Live), Live.end());
  return Live;
}
