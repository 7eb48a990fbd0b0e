// The caches, their misses in flight, and the prefetcher.

#ifndef RBC_LIB_SIMULATOR_MEMORYSYSTEM_H
#define RBC_LIB_SIMULATOR_MEMORYSYSTEM_H

#include "Cache.h"
#include "rbc/Simulator/Statistics.h"

namespace rbc::machine {

/// Each function takes the current cycle, advances it by the cycles for which
/// the pipeline stops, and adds those and its events to a tally.
class MemorySystem {
public:
  explicit MemorySystem(const Description &MD);

  /// Whether a hit in the data cache does more than mark its line as used.
  bool tracksHits() const {
    return MD.OutstandingMisses || MD.Prefetches != Prefetcher::None ||
           MD.DataCache.WriteBack || MD.Level2Cache.Size;
  }

  void fetch(uint64_t Address, uint64_t &Now, Tally &Counted) {
    uint64_t Line = Instructions.lineOf(Address);
    if (uint32_t Slot = Instructions.find(Line);
        LLVM_LIKELY(Slot != Cache::Absent))
      Instructions.touch(Slot);
    else
      missInstruction(Line, Now, Counted);
  }

  /// \p Site tells the accessing instructions apart. Gives the cycle in which
  /// the line arrives, which is later than \p Now only if the pipeline goes on
  /// under a miss.
  [[gnu::always_inline]] uint64_t access(uint64_t Address, bool IsWrite,
                                         uint32_t Site, uint64_t &Now,
                                         Tally &Counted) {
    uint64_t Line = Data.lineOf(Address);
    uint32_t Slot = Data.find(Line);
    bool IsNew = Slot == Cache::Absent;
    if (LLVM_UNLIKELY(IsNew))
      Slot = missData(Line, Now, Counted);
    Data.touch(Slot);
    LineState &State = DataStates[Slot];
    State.IsDirty |= IsWrite && TracksDirty;
    uint64_t Arrival = State.Arrival;
    if (LLVM_UNLIKELY(State.IsPrefetched)) {
      State.IsPrefetched = false;
      IsNew = true;
      ++Counted.Events[UsefulPrefetch];
    }
    if (Prefetches == Prefetcher::Stride)
      followStride(Address, Site, Now, Counted);
    else if (Prefetches == Prefetcher::NextLine && IsNew)
      prefetch(Line + MD.PrefetchDistance, Now, Counted);
    if (LLVM_UNLIKELY(Arrival > Now) && !MD.OutstandingMisses)
      waitUntil(Arrival, Now, Counted);
    return Arrival;
  }

  static void waitUntil(uint64_t Cycle, uint64_t &Now, Tally &Counted) {
    if (Cycle > Now)
      Counted.Stalls[DataMissStall] += Cycle - std::exchange(Now, Cycle);
  }

  Cache Instructions, Data;

private:
  struct LineState {
    uint64_t Arrival = 0;
    /// The second holds until the program first uses the line.
    bool IsDirty = false, IsPrefetched = false;
  };
  struct Stream {
    uint64_t Address = 0;
    int64_t Stride = 0;
  };
  static constexpr unsigned NumStreams = 256;

  /// An instruction prefetches when it enters a line by the same stride that it
  /// last took.
  void followStride(uint64_t Address, uint32_t Site, uint64_t &Now,
                    Tally &Counted) {
    Stream &S = Streams[Site % NumStreams];
    Stream Last = std::exchange(S, {Address, int64_t(Address - S.Address)});
    if (LLVM_UNLIKELY((S.Stride == Last.Stride) &
                      ((Address ^ Last.Address) >= LineBytes)))
      prefetchAlong(S, Now, Counted);
  }
  void prefetchAlong(Stream S, uint64_t &Now, Tally &Counted);
  void prefetch(uint64_t Line, uint64_t &Now, Tally &Counted);
  void missInstruction(uint64_t Line, uint64_t &Now, Tally &Counted);
  uint32_t missData(uint64_t Line, uint64_t &Now, Tally &Counted);
  uint32_t fillData(uint64_t Line, uint64_t &Now, Tally &Counted);
  /// Gives whether the second level had the line.
  bool useLevel2(uint64_t Address, bool IsWrite, uint64_t &Now, Tally &Counted);
  /// The cycles that the second level adds to a miss in the first.
  unsigned readLevel2(uint64_t Address, uint64_t &Now, Tally &Counted);

  const Description &MD;
  Prefetcher Prefetches;
  unsigned LineBytes;
  bool TracksDirty;
  Cache Level2;
  /// By slot.
  std::vector<LineState> DataStates;
  std::vector<bool> Level2Dirty;
  /// For each miss that may be outstanding: when its line arrives.
  llvm::SmallVector<uint64_t, 8> Misses;
  std::array<Stream, NumStreams> Streams;
};

} // namespace rbc::machine

#endif
