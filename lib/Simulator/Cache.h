// A set-associative cache that evicts the least recently used line.

#ifndef RBC_LIB_SIMULATOR_CACHE_H
#define RBC_LIB_SIMULATOR_CACHE_H

#include "rbc/Machine/Description.h"
#include "llvm/Support/MathExtras.h"

namespace rbc::machine {

/// A line is known by its address divided by the line size. It lies in a slot,
/// whose number can index other tables.
class Cache {
public:
  static constexpr uint32_t Absent = ~0u;

  explicit Cache(const CacheShape &Shape)
      : LineShift(llvm::Log2_32(Shape.Line)), Ways(Shape.Ways),
        Sets(std::max(1u, Shape.Size / Shape.Line / Shape.Ways)),
        GroupMask((Sets & -Sets) - 1), Newest(GroupMask + 1, NoLine),
        Slots(size_t(Sets) * Ways) {}

  size_t numSlots() const { return Slots.size(); }
  unsigned lineShift() const { return LineShift; }
  uint64_t lineOf(uint64_t Address) const { return Address >> LineShift; }
  uint64_t addressOf(uint64_t Line) const { return Line << LineShift; }
  uint64_t addressIn(uint32_t Slot) const {
    return addressOf(Slots[Slot].Line);
  }

  uint32_t find(uint64_t Line) {
    uint32_t &Hint = Hints[hintOf(Line)];
    if (LLVM_LIKELY(Slots[Hint].Line == Line))
      return Hint;
    for (uint32_t Slot = firstSlot(Line), End = Slot + Ways; Slot != End;
         ++Slot)
      if (Slots[Slot].Line == Line)
        return Hint = Slot;
    return Absent;
  }
  void touch(uint32_t Slot) {
    Slots[Slot].LastUse = ++Uses;
    Newest[Slots[Slot].Line & GroupMask] = Slots[Slot].Line;
  }

  /// Touches or fills \p Line, and gives whether it was present.
  bool use(uint64_t Line) {
    if (LLVM_LIKELY(Newest[Line & GroupMask] == Line))
      return true;
    uint32_t Slot = find(Line);
    Slot == Absent ? fill(victimFor(Line), Line) : touch(Slot);
    return Slot != Absent;
  }

  /// Touches \p Count lines, as long as each is found without a search.
  /// Touching them all again afterwards leaves the same state.
  template <typename LineAtT>
  [[gnu::always_inline]] bool touchAll(unsigned Count, LineAtT LineAt) {
    uint64_t *Latest = Newest.data(), Mask = GroupMask;
    for (unsigned I = 0; I != Count; ++I) {
      uint64_t Line = LineAt(I);
      if (LLVM_LIKELY(Latest[Line & Mask] == Line))
        continue;
      Entry &Found = Slots[Hints[hintOf(Line)]];
      if (LLVM_UNLIKELY(Found.Line != Line))
        return false;
      Found.LastUse = ++Uses;
      Latest[Line & Mask] = Line;
    }
    return true;
  }

  /// The slot that \p Line will take.
  uint32_t victimFor(uint64_t Line) const {
    uint32_t First = firstSlot(Line), Oldest = First;
    uint64_t OldestUse = Slots[First].LastUse;
    for (uint32_t Slot = First + 1; Slot != First + Ways; ++Slot) {
      Oldest = Slots[Slot].LastUse < OldestUse ? Slot : Oldest;
      OldestUse = std::min(OldestUse, Slots[Slot].LastUse);
    }
    return Oldest;
  }
  void fill(uint32_t Slot, uint64_t Line) {
    Slots[Slot].Line = Line;
    touch(Slot);
    Hints[hintOf(Line)] = Slot;
  }

private:
  static constexpr unsigned HintBits = 12;
  static constexpr uint64_t NoLine = ~uint64_t(0);
  struct Entry {
    uint64_t Line = NoLine, LastUse = 0;
  };

  /// Arrays that lie a power of two apart get different hints.
  static size_t hintOf(uint64_t Line) {
    return (Line ^ (Line >> HintBits)) % (1 << HintBits);
  }
  uint32_t firstSlot(uint64_t Line) const {
    return (llvm::isPowerOf2_32(Sets) ? Line & (Sets - 1) : Line % Sets) * Ways;
  }

  uint32_t LineShift, Ways, Sets, GroupMask;
  uint64_t Uses = 0;
  /// The line that was used last in each group of sets, which needs no touch.
  /// If the number of sets is a power of two, a group has just one.
  std::vector<uint64_t> Newest;
  std::vector<Entry> Slots;
  /// The slot in which a line was last found, which saves searching its set.
  std::array<uint32_t, 1 << HintBits> Hints = {};
};

} // namespace rbc::machine

#endif
