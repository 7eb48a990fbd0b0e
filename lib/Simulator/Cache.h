// A set-associative cache that evicts the least recently used line.

#ifndef RBC_LIB_SIMULATOR_CACHE_H
#define RBC_LIB_SIMULATOR_CACHE_H

#include "rbc/Machine/Description.h"
#include "llvm/Support/MathExtras.h"

namespace rbc::machine {

class Cache {
public:
  explicit Cache(const CacheShape &Shape)
      : LineShift(llvm::Log2_32(Shape.Line)), OlderWays(Shape.Ways - 1),
        SetMask(std::max(1u, Shape.Size / Shape.Line / Shape.Ways) - 1),
        Newest(SetMask + 1, Empty), Older((SetMask + 1) * OlderWays, Empty) {}

  uint64_t lineOf(uint64_t Address) const { return Address >> LineShift; }
  /// The usual case: a hit that changes nothing.
  bool isNewest(uint64_t Line) const { return Newest[Line & SetMask] == Line; }

  /// Gives whether \p Line was present.
  bool access(uint64_t Line) {
    uint64_t Set = Line & SetMask;
    uint64_t Displaced = std::exchange(Newest[Set], Line);
    uint64_t *Ways = Older.data() + Set * OlderWays;
    bool Found = Displaced == Line;
    // The host cannot predict which way has the line, so it seldom branches.
    for (unsigned Way = 0, End = OlderWays; Way != End; ++Way) {
      if (Way % WaysAtOnce == WaysAtOnce - 1 && Found)
        break;
      uint64_t Held = Ways[Way];
      Ways[Way] = Displaced + (Held - Displaced) * Found;
      Found |= Held == Line;
      Displaced = Held;
    }
    return Found;
  }

private:
  static constexpr uint64_t Empty = ~uint64_t(0);
  static constexpr unsigned WaysAtOnce = 4;

  unsigned LineShift, OlderWays;
  uint64_t SetMask;
  std::vector<uint64_t> Newest, Older;
};

} // namespace rbc::machine

#endif
