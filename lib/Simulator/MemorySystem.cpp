#include "MemorySystem.h"

using namespace llvm;
using namespace rbc::machine;

MemorySystem::MemorySystem(const Description &MD)
    : Instructions(MD.InstructionCache), Data(MD.DataCache), MD(MD),
      Prefetches(MD.Prefetches), LineBytes(MD.DataCache.Line),
      TracksDirty(MD.DataCache.WriteBack || MD.Level2Cache.Size),
      Kind(Prefetches == Prefetcher::Stride ? MemoryKind::WithStrides
           : TracksDirty || MD.OutstandingMisses ||
                   Prefetches != Prefetcher::None
               ? MemoryKind::General
               : MemoryKind::Simple),
      Level2(MD.Level2Cache), DataStates(Data.numSlots()),
      Level2Dirty(Level2.numSlots()), Misses(MD.OutstandingMisses) {}

static void stall(Stall Cause, unsigned Cycles, uint64_t &Now,
                  EventCounts &Counted) {
  Counted.Stalls[Cause] += Cycles;
  Now += Cycles;
}

bool MemorySystem::useLevel2(uint64_t Address, bool IsWrite, uint64_t &Now,
                             EventCounts &Counted) {
  uint64_t Line = Level2.lineOf(Address);
  uint32_t Slot = Level2.find(Line);
  if (Slot != Cache::Absent) {
    Level2.touch(Slot);
    if (IsWrite)
      Level2Dirty[Slot] = true;
    return true;
  }
  Slot = Level2.victimFor(Line);
  if (Level2Dirty[Slot]) {
    ++Counted.Events[Level2WriteBack];
    stall(WriteBackStall, MD.Level2Cache.WriteBack, Now, Counted);
  }
  Level2.fill(Slot, Line);
  Level2Dirty[Slot] = IsWrite;
  return false;
}

unsigned MemorySystem::readLevel2(uint64_t Address, uint64_t &Now,
                                  EventCounts &Counted) {
  if (!MD.Level2Cache.Size)
    return 0;
  ++Counted.Events[Level2Lookup];
  if (useLevel2(Address, /*IsWrite=*/false, Now, Counted))
    return 0;
  ++Counted.Events[Level2Miss];
  return MD.Level2Cache.Penalty;
}

void MemorySystem::missInstruction(uint64_t Line, uint64_t &Now,
                                   EventCounts &Counted) {
  ++Counted.Events[InstructionMiss];
  unsigned Further = readLevel2(Instructions.addressOf(Line), Now, Counted);
  stall(InstructionMissStall, MD.InstructionCache.Penalty + Further, Now,
        Counted);
}

uint32_t MemorySystem::fillData(uint64_t Line, uint64_t &Now,
                                EventCounts &Counted) {
  uint32_t Slot = Data.victimFor(Line);
  if (DataStates[Slot].IsDirty) {
    ++Counted.Events[DataWriteBack];
    stall(WriteBackStall, MD.DataCache.WriteBack, Now, Counted);
    if (MD.Level2Cache.Size)
      useLevel2(Data.addressIn(Slot), /*IsWrite=*/true, Now, Counted);
  }
  Data.fill(Slot, Line);
  unsigned Further = readLevel2(Data.addressOf(Line), Now, Counted);
  DataStates[Slot] = {Now + MD.DataCache.Penalty + Further};
  return Slot;
}

uint32_t MemorySystem::missData(uint64_t Line, uint64_t &Now,
                                EventCounts &Counted) {
  ++Counted.Events[DataMiss];
  if (Misses.empty())
    return fillData(Line, Now, Counted);
  uint64_t &Earliest = *min_element(Misses);
  waitUntil(Earliest, Now, Counted);
  uint32_t Slot = fillData(Line, Now, Counted);
  Earliest = DataStates[Slot].Arrival;
  return Slot;
}

void MemorySystem::prefetch(uint64_t Line, uint64_t &Now,
                            EventCounts &Counted) {
  if (Data.find(Line) != Cache::Absent)
    return;
  ++Counted.Events[Prefetch];
  DataStates[fillData(Line, Now, Counted)].IsPrefetched = true;
}
