// A direct-mapped table of 2-bit counters. A branch enters it when it is taken,
// and one that is not in it is predicted to fall through.

#ifndef RBC_LIB_SIMULATOR_BRANCHTARGETBUFFER_H
#define RBC_LIB_SIMULATOR_BRANCHTARGETBUFFER_H

#include <cstdint>
#include <utility>
#include <vector>

namespace rbc::machine {

/// A branch is known by its address in instructions. Each function records an
/// outcome, and returns whether it was mispredicted.
class BranchTargetBuffer {
public:
  explicit BranchTargetBuffer(unsigned Size)
      : Mask(Size - 1), Entries(Size, ~0u), Targets(Size) {}

  bool notTaken(uint32_t Branch) {
    uint32_t &Entry = Entries[Branch & Mask];
    uint32_t Counter = Entry - Branch * States;
    // These counters follow the outcomes that the host, too, cannot predict. So
    // they are updated without a branch.
    Entry -= Counter - 1 < Highest;
    return Counter - WeaklyTaken <= Highest - WeaklyTaken;
  }

  bool taken(uint32_t Branch) {
    uint32_t &Entry = Entries[Branch & Mask];
    uint32_t Counter = Entry - Branch * States;
    uint32_t Next =
        Counter > Highest ? WeaklyTaken : Counter + (Counter != Highest);
    Entry = Branch * States + Next;
    return Counter - WeaklyTaken > Highest - WeaklyTaken;
  }

  /// An indirect jump or call is predicted to go where it last went.
  bool wentTo(uint32_t Branch, uint64_t Target) {
    bool IsNew = std::exchange(Entries[Branch & Mask], Branch * States) !=
                 Branch * States;
    return std::exchange(Targets[Branch & Mask], Target) != Target || IsNew;
  }

private:
  static constexpr uint32_t States = 4, WeaklyTaken = 2, Highest = 3;

  uint32_t Mask;
  /// The branch times States, plus its counter.
  std::vector<uint32_t> Entries;
  std::vector<uint64_t> Targets;
};

} // namespace rbc::machine

#endif
