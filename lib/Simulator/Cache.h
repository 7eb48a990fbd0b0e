// A set-associative cache that evicts the least recently used line.

#ifndef RBC_LIB_SIMULATOR_CACHE_H
#define RBC_LIB_SIMULATOR_CACHE_H

#include "rbc/Machine/Description.h"
#include "llvm/Support/MathExtras.h"

namespace rbc::machine {

/// A line is known by its address divided by the line size. It lies in a slot,
/// whose number can index other tables.
///
/// A direct-mapped table of hints finds most lines without a search of their
/// set. A hint also says which accesses have no work to do but to touch the
/// line.
class Cache {
public:
  static constexpr uint32_t Absent = ~0u;
  /// What a hint is enough for. Each includes those below it.
  enum Allows : uint32_t { Writing, Reading, Finding, NumAllows = 4 };
  /// Not a plain integer, so that the host's compiler knows that a touch
  /// changes nothing else.
  enum class Time : uint64_t {};

  explicit Cache(const CacheShape &Shape)
      : LineShift(llvm::Log2_32(Shape.Line)), Ways(Shape.Ways),
        Sets(std::max(1u, Shape.Size / Shape.Line / Shape.Ways)),
        Lines(size_t(Sets) * Ways, NoLine), LastUses(Lines.size()) {}
  Cache(const Cache &) = delete;

  size_t numSlots() const { return Lines.size(); }
  uint64_t lineOf(uint64_t Address) const { return Address >> LineShift; }
  uint64_t addressOf(uint64_t Line) const { return Line << LineShift; }
  uint64_t addressIn(uint32_t Slot) const { return addressOf(Lines[Slot]); }

  bool hasHint(uint64_t Line) const {
    return Hints[hintOf(Line)].Key / NumAllows == Line;
  }
  /// Sets aside the times for \p Count touches, and returns the first.
  uint64_t reserveTimes(uint64_t Count) {
    return std::exchange(NextTime, NextTime + Count);
  }
  /// Touches \p Line if it has a hint that allows the access.
  [[gnu::always_inline]] bool touchByHint(uint64_t Line, Allows Needed,
                                          uint64_t At) {
    const Hint &H = Hints[hintOf(Line)];
    if (LLVM_UNLIKELY(H.Key - NumAllows * Line > Needed))
      return false;
    *H.LastUse = Time(At);
    return true;
  }
  void setHint(uint32_t Slot, Allows What) {
    Hints[hintOf(Lines[Slot])] = {NumAllows * Lines[Slot] + What,
                                  &LastUses[Slot]};
  }

  uint32_t find(uint64_t Line) const {
    if (hasHint(Line))
      return Hints[hintOf(Line)].LastUse - LastUses.data();
    // Without an early exit, the host has no branch to mispredict.
    uint32_t Found = Absent;
    for (uint32_t Slot = firstSlot(Line), End = Slot + Ways; Slot != End;
         ++Slot)
      Found = Lines[Slot] == Line ? Slot : Found;
    return Found;
  }

  void touch(uint32_t Slot) { LastUses[Slot] = Time(NextTime++); }

  /// Touches or fills \p Line, and returns whether it was present.
  bool use(uint64_t Line) {
    return touchByHint(Line, Writing, NextTime++) || useBySearch(Line);
  }

  /// The slot that \p Line will take.
  uint32_t victimFor(uint64_t Line) const {
    uint32_t First = firstSlot(Line), Oldest = First;
    Time OldestUse = LastUses[First];
    for (uint32_t Slot = First + 1; Slot != First + Ways; ++Slot) {
      Oldest = LastUses[Slot] < OldestUse ? Slot : Oldest;
      OldestUse = std::min(OldestUse, LastUses[Slot]);
    }
    return Oldest;
  }

  void fill(uint32_t Slot, uint64_t Line) {
    if (hasHint(Lines[Slot]))
      Hints[hintOf(Lines[Slot])] = {};
    Lines[Slot] = Line;
    touch(Slot);
    setHint(Slot, Finding);
  }

private:
  static constexpr unsigned HintBits = 12;
  /// Neither this nor a quarter of it is the number of a line.
  static constexpr uint64_t NoLine = ~uint64_t(0);

  struct Hint {
    /// The line times NumAllows, plus what it allows.
    uint64_t Key = NoLine;
    Time *LastUse = nullptr;
  };

  /// Adds the next bits to the lowest, so that arrays that lie a power of two
  /// apart get different hints.
  static size_t hintOf(uint64_t Line) {
    constexpr unsigned Shift = 32 - HintBits;
    return uint32_t(Line) * (1u << Shift | 1u << (Shift - HintBits) | 1u) >>
           Shift;
  }

  uint32_t firstSlot(uint64_t Line) const {
    return (llvm::isPowerOf2_32(Sets) ? Line & (Sets - 1) : Line % Sets) * Ways;
  }

  [[gnu::noinline]] bool useBySearch(uint64_t Line) {
    uint32_t Slot = find(Line);
    bool IsPresent = Slot != Absent;
    IsPresent ? touch(Slot) : fill(Slot = victimFor(Line), Line);
    setHint(Slot, Writing);
    return IsPresent;
  }

  uint32_t LineShift, Ways, Sets;
  uint64_t NextTime = 1;
  /// By slot.
  std::vector<uint64_t> Lines;
  std::vector<Time> LastUses;
  std::array<Hint, 1 << HintBits> Hints;
};

} // namespace rbc::machine

#endif
