#include "Sentinels.h"
#include "llvm/ADT/SmallSet.h"

using namespace llvm;
using namespace rbc::machine;

bool rbc::machine::isDeferrable(const Instr &I) {
  // A Check would need the guard.
  bool OverwritesGuard =
      I.isGuarded() && is_contained(I.Defs, I.Uses.back().reg());
  return I.canTrap() && !I.hasEffect() && !OverwritesGuard;
}

/// Whether \p Later takes effect whenever \p First does.
static bool runsWith(const Instr &Later, const Instr &First) {
  return !Later.isGuarded() ||
         (First.isGuarded() && First.Iteration == Later.Iteration &&
          First.Paths.Hammock == Later.Paths.Hammock &&
          !(First.Paths.Mask & ~Later.Paths.Mask));
}

bool rbc::machine::hasSentinel(const Instr &Deferring, ArrayRef<Instr> Rest) {
  SmallSet<Reg, 8> Tagged(from_range, Deferring.Defs);
  auto IsTagged = [&](Operand O) {
    return O.isReg() && Tagged.contains(O.reg());
  };
  for (const Instr &I : Rest) {
    // A select passes on only the tag of the value that it chooses.
    ArrayRef<Operand> Read =
        I.Op == Opcode::Select ? I.sources().take_front() : I.sources();
    bool ReadsTag = (runsWith(I, Deferring) && any_of(Read, IsTagged)) ||
                    (I.isGuarded() && IsTagged(I.Uses.back()));
    if (ReadsTag && I.reportsTags())
      return true;
    if (I.isExit() || I.Ordered)
      break;
    for (Reg X : I.Defs)
      if (ReadsTag)
        Tagged.insert(X);
      else
        Tagged.erase(X);
  }
  return false;
}

/// Faults may change places with one another, but with nothing else.
static bool ordersFaults(const Instr &I) {
  return I.hasEffect() && I.Op != Opcode::Check;
}

/// Gives \p Check's work to \p I, if that is certain to read its operand.
static bool foldInto(Instr &I, const Instr &Check) {
  if (I.Op == Opcode::Check || I.Silent || I.TakenIfTagged || I.isGuarded())
    return false;
  for (auto [Position, O] : enumerate(I.sources().take_front(CHAR_BIT)))
    if (O == Check.Uses[0]) {
      I.CheckedOperands |= 1 << Position;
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
    if (foldInto(I, Check))
      return true;
    if (EndsSearch(I))
      break;
  }
  for (Instr &I : reverse(Code.take_front(Position))) {
    if (EndsSearch(I))
      break;
    if (foldInto(I, Check))
      return true;
  }
  return false;
}

bool rbc::machine::foldChecks(Block &B) {
  size_t Length = B.Code.size();
  for (size_t Position = Length; Position--;)
    if (const Instr &I = B.Code[Position];
        I.Op == Opcode::Check && !I.isGuarded() && fold(B.Code, Position))
      B.Code.erase(B.Code.begin() + Position);
  return B.Code.size() != Length;
}
