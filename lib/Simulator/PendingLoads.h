// The scoreboard of the loads that have missed while the pipeline goes on.

#ifndef RBC_LIB_SIMULATOR_PENDINGLOADS_H
#define RBC_LIB_SIMULATOR_PENDINGLOADS_H

#include "MemorySystem.h"
#include "rbc/Machine/Registers.h"

namespace rbc::machine {

class PendingLoads {
public:
  /// Several registers share each bit.
  static uint64_t maskOf(Reg X) {
    return uint64_t(1) << (indexOf(X) + 37 * fileOf(X)) % 64;
  }
  /// Has the bit of each register whose value may not have arrived.
  uint64_t mask() const { return Mask; }

  /// \p X has been waited for, so it is not pending.
  void add(Reg X, uint64_t ReadyAt, uint64_t Now) {
    retire(Now);
    Loads[Size++] = {X, ReadyAt};
    Mask |= maskOf(X);
  }

  void wait(llvm::ArrayRef<uint16_t> Registers, uint64_t &Now,
            EventCounts &Counted) {
    for (const Load &L : llvm::ArrayRef(Loads.data(), Size))
      if (llvm::is_contained(Registers, L.Result))
        MemorySystem::waitUntil(L.ReadyAt, Now, Counted);
    retire(Now);
  }

  void waitForAll(uint64_t &Now, EventCounts &Counted) {
    for (Mask = 0; Size;)
      MemorySystem::waitUntil(Loads[--Size].ReadyAt, Now, Counted);
  }

private:
  struct Load {
    Reg Result;
    uint64_t ReadyAt;
  };

  void retire(uint64_t Now) {
    unsigned Kept = 0;
    Mask = 0;
    for (Load L : llvm::ArrayRef(Loads.data(), Size))
      if (L.ReadyAt > Now) {
        Loads[Kept++] = L;
        Mask |= maskOf(L.Result);
      }
    Size = Kept;
  }

  uint64_t Mask = 0;
  unsigned Size = 0;
  std::array<Load, FirstVirtual> Loads;
};

} // namespace rbc::machine

#endif
