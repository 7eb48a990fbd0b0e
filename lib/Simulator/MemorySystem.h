// The caches, their misses in flight, and the prefetcher.

#ifndef RBC_LIB_SIMULATOR_MEMORYSYSTEM_H
#define RBC_LIB_SIMULATOR_MEMORYSYSTEM_H

#include "Cache.h"
#include "rbc/Simulator/Statistics.h"

namespace rbc::machine {

enum class MemoryKind {
  /// The time of an access does not matter, nor its order among the fetches: a
  /// hit only marks its line as used, and a miss costs its penalty.
  Simple,
  General,
  /// Even a hit trains the prefetcher.
  WithStrides,
};

/// Each function takes the current cycle, advances it by the cycles for which
/// the pipeline stops, and adds those and its events to the counts.
class MemorySystem {
public:
  explicit MemorySystem(const Description &MD);

  MemoryKind kind() const { return Kind; }

  /// Does the work of access() for a simple machine.
  void accessSimply(uint64_t Address, uint64_t &Now, EventCounts &Counted) {
    if (LLVM_LIKELY(Data.use(Data.lineOf(Address))))
      return;
    ++Counted.Events[DataMiss];
    waitUntil(Now + MD.DataCache.Penalty, Now, Counted);
  }

  void fetch(uint64_t Address, uint64_t &Now, EventCounts &Counted) {
    if (uint64_t Line = Instructions.lineOf(Address);
        LLVM_UNLIKELY(!Instructions.use(Line)))
      missInstruction(Line, Now, Counted);
  }

  /// \p Site tells the accessing instructions apart. Returns the cycle in which
  /// the line arrives, which is later than \p Now only if the pipeline goes on
  /// under a miss.
  [[gnu::always_inline]] uint64_t access(uint64_t Address, bool IsWrite,
                                         uint32_t Site, uint64_t &Now,
                                         EventCounts &Counted) {
    uint64_t Line = Data.lineOf(Address);
    uint32_t Slot = Data.find(Line);
    bool IsNew = Slot == Cache::Absent;
    if (LLVM_UNLIKELY(IsNew))
      Slot = missData(Line, Now, Counted);
    Data.touch(Slot);
    LineState &State = DataStates[Slot];
    State.IsDirty |= IsWrite && TracksDirty;
    uint64_t Arrival = State.Arrival;
    if (Arrival <= Now)
      allowHint(Slot);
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

  /// Does the work of access() if the line has a hint, and nothing is to be
  /// prefetched. Otherwise it returns false, and the access must be made again.
  /// \p Time is from Cache::reserveTimes().
  template <MemoryKind Caches>
  [[gnu::always_inline]] bool accessByHint(uint64_t Address,
                                           Cache::Allows Needed, uint32_t Site,
                                           uint64_t Time) {
    if (!Data.touchByHint(
            Data.lineOf(Address),
            Caches == MemoryKind::Simple ? Cache::Writing : Needed, Time))
      return false;
    if (Caches != MemoryKind::WithStrides)
      return true;
    Stream &Last = Streams[Site % NumStreams], Next = Last.after(Address);
    if (LLVM_UNLIKELY(continues(Last, Next)) && !Data.hasHint(lineAhead(Next)))
      return false;
    Last = Next;
    return true;
  }

  static void waitUntil(uint64_t Cycle, uint64_t &Now, EventCounts &Counted) {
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

    Stream after(uint64_t Next) const {
      return {Next, int64_t(Next - Address)};
    }
  };
  static constexpr unsigned NumStreams = 256;

  /// For a line that has arrived and been used. The first write must be seen.
  void allowHint(uint32_t Slot) {
    Data.setHint(Slot, DataStates[Slot].IsDirty || !TracksDirty
                           ? Cache::Writing
                           : Cache::Reading);
  }

  /// An instruction prefetches when it enters a line by the same stride that it
  /// last took.
  bool continues(Stream Last, Stream Next) const {
    // One number, so that the host has one branch to predict.
    uint64_t Moved =
        Next.Stride == Last.Stride ? Next.Address ^ Last.Address : 0;
    return Moved >= LineBytes;
  }
  [[gnu::always_inline]] uint64_t lineAhead(Stream S) const {
    // A stride within a line would fetch too little ahead.
    int64_t Line = LineBytes;
    int64_t Step =
        S.Stride < 0 ? std::min(S.Stride, -Line) : std::max(S.Stride, Line);
    return Data.lineOf(S.Address + uint64_t(Step) * MD.PrefetchDistance);
  }
  void followStride(uint64_t Address, uint32_t Site, uint64_t &Now,
                    EventCounts &Counted) {
    Stream &S = Streams[Site % NumStreams];
    if (Stream Last = std::exchange(S, S.after(Address)); continues(Last, S))
      prefetch(lineAhead(S), Now, Counted);
  }
  void prefetch(uint64_t Line, uint64_t &Now, EventCounts &Counted);
  void missInstruction(uint64_t Line, uint64_t &Now, EventCounts &Counted);
  uint32_t missData(uint64_t Line, uint64_t &Now, EventCounts &Counted);
  uint32_t fillData(uint64_t Line, uint64_t &Now, EventCounts &Counted);
  /// Returns whether the second level had the line.
  bool useLevel2(uint64_t Address, bool IsWrite, uint64_t &Now,
                 EventCounts &Counted);
  /// The cycles that the second level adds to a miss in the first.
  unsigned readLevel2(uint64_t Address, uint64_t &Now, EventCounts &Counted);

  const Description &MD;
  Prefetcher Prefetches;
  unsigned LineBytes;
  bool TracksDirty;
  MemoryKind Kind;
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
