#include "Sentinels.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SmallSet.h"

using namespace llvm;
using namespace rbc::machine;

bool rbc::machine::isDeferrable(const Instr &I) {
  // A Check would need the guard.
  bool OverwritesGuard =
      I.isGuarded() && is_contained(I.Defs, I.Uses.back().reg());
  return I.canTrap() && !I.hasEffect() && !OverwritesGuard;
}

/// The operands whose tags are certain to get to the result. A select passes on
/// only that of the value which it chooses.
static ArrayRef<Operand> tagSources(const Instr &I) {
  return I.Op == Opcode::Select ? I.sources().take_front() : I.sources();
}

/// Whether \p Later takes effect whenever \p First does.
static bool runsWith(const Instr &Later, const Instr &First) {
  return !Later.isGuarded() ||
         (First.isGuarded() && First.Iteration == Later.Iteration &&
          First.Paths.Hammock == Later.Paths.Hammock &&
          !(First.Paths.Mask & ~Later.Paths.Mask));
}

/// Does the work of hasSentinel(), and calls \p Passes with each instruction
/// that passes the tag on.
static bool followTag(const Instr &Deferring, ArrayRef<Instr> Rest,
                      function_ref<void(const Instr &)> Passes) {
  SmallSet<Reg, 8> Tagged(from_range, Deferring.Defs);
  auto IsTagged = [&](Operand O) {
    return O.isReg() && Tagged.contains(O.reg());
  };
  for (const Instr &I : Rest) {
    bool ReadsTag =
        (runsWith(I, Deferring) && any_of(tagSources(I), IsTagged)) ||
        (I.isGuarded() && IsTagged(I.Uses.back()));
    if (ReadsTag && I.reportsTags())
      return true;
    if (I.isExit() || I.Ordered)
      break;
    if (ReadsTag)
      Passes(I);
    for (Reg X : I.Defs)
      if (ReadsTag)
        Tagged.insert(X);
      else
        Tagged.erase(X);
  }
  return false;
}

bool rbc::machine::hasSentinel(const Instr &Deferring, ArrayRef<Instr> Rest) {
  return followTag(Deferring, Rest, [](const Instr &) {});
}

SmallDenseMap<unsigned, unsigned, 16>
rbc::machine::placeChecks(ArrayRef<Instr> Code, CheckPlace Where) {
  SmallDenseMap<unsigned, unsigned, 16> Places;
  BitVector IsChecked(Code.size());
  for (unsigned Position = 0; Position != Code.size(); ++Position) {
    const Instr &Deferring = Code[Position];
    unsigned Place = Position;
    auto Consider = [&](const Instr &I) {
      // In a predicated block, it may also pass on the tags of other paths.
      if (Where == CheckPlace::EndOfChain && !IsChecked[Place] &&
          !I.Defs.empty() && !I.isCopy() && !I.isGuarded() &&
          I.Paths.Hammock == NoBlock)
        Place = &I - Code.data();
    };
    if (isDeferrable(Deferring) &&
        !followTag(Deferring, Code.drop_front(Position + 1), Consider))
      IsChecked.set(Places[Position] = Place);
  }
  return Places;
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

/// The same for the writer of that operand, which can check its own instead.
static bool foldIntoWriter(Instr &I) {
  if (I.hasEffect() || I.isAccess() || I.Silent || I.isGuarded() ||
      I.sources().size() > CHAR_BIT)
    return false;
  for (auto [Position, O] : enumerate(tagSources(I)))
    I.CheckedOperands |= O.isReg() << Position;
  return true;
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
      return foldIntoWriter(I);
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
