#include "Sentinels.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace rbc::machine;

/// Faults may change places with one another, but with nothing else.
static bool ordersFaults(const Instr &I) {
  return I.hasEffect() && I.Op != Opcode::Check;
}

/// Gives \p Check's work to \p I, if that is certain to read its operand.
static bool takeOver(Instr &I, const Instr &Check) {
  if (I.Op == Opcode::Check || I.Silent || I.isGuarded())
    return false;
  for (auto [Width, O] : zip(I.Checks, I.sources()))
    if (O == Check.Uses[0]) {
      Width = Check.Width;
      return true;
    }
  return false;
}

static bool fold(MutableArrayRef<Instr> Code, size_t Position) {
  const Instr &Check = Code[Position];
  auto EndsSearch = [&](const Instr &I) {
    return ordersFaults(I) || is_contained(I.Defs, Check.Uses[0].reg());
  };
  // A reader checks before it acts, so the search goes one further forward.
  for (Instr &I : Code.drop_front(Position + 1)) {
    if (takeOver(I, Check))
      return true;
    if (EndsSearch(I))
      break;
  }
  for (Instr &I : reverse(Code.take_front(Position))) {
    if (EndsSearch(I))
      break;
    if (takeOver(I, Check))
      return true;
  }
  return false;
}

bool rbc::machine::foldChecks(Block &B) {
  size_t Length = B.Code.size();
  for (size_t Position = Length; Position--;)
    if (const Instr &I = B.Code[Position]; I.Op == Opcode::Check &&
                                           !isa<BinaryOperator>(I.Origin) &&
                                           fold(B.Code, Position))
      B.Code.erase(B.Code.begin() + Position);
  return B.Code.size() != Length;
}
