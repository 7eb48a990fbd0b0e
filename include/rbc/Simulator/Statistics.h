// What a simulated run counted.

#ifndef RBC_SIMULATOR_STATISTICS_H
#define RBC_SIMULATOR_STATISTICS_H

#include "rbc/Machine/Pipeline.h"
#include <map>

namespace rbc::machine {

/// Why nothing issued in a cycle.
enum Stall : unsigned {
  OperandStall,
  UnitStall,
  BranchSlotStall,
  MispredictStall,
  InstructionMissStall,
  DataMissStall,
  WriteBackStall,
  LibraryStall,
};
constexpr unsigned NumStalls = LibraryStall + 1;
using StallCycles = std::array<uint64_t, NumStalls>;
constexpr llvm::StringLiteral StallNames[NumStalls] = {
    "operand",           "unit",       "branch_slot", "mispredict",
    "instruction_cache", "data_cache", "write_back",  "library"};

enum Event : unsigned {
  /// Conditional branches, indirect jumps and calls, and returns on a machine
  /// with a return stack.
  Prediction,
  Mispredict,
  InstructionMiss,
  DataLookup,
  DataMiss,
  DataWriteBack,
  Level2Lookup,
  Level2Miss,
  Level2WriteBack,
  Prefetch,
  UsefulPrefetch,
};
constexpr unsigned NumEvents = UsefulPrefetch + 1;

struct EventCounts {
  StallCycles Stalls = {};
  std::array<uint64_t, NumEvents> Events = {};
};

struct Counts : EventCounts {
  /// With all stalls.
  uint64_t Cycles = 0;
  uint64_t Instructions = 0;
  /// The busy cycles of each of Description::Units.
  llvm::SmallVector<uint64_t, 4> UnitCycles;

  void add(const EventCounts &Other, uint64_t Times = 1);
  void add(const Counts &Other, uint64_t Times = 1);
};

/// A cycle belongs to the first instruction that issues in it, and a stall to
/// the instruction that waits or misses.
struct InstrStatistics {
  uint64_t Runs = 0, Cycles = 0;
};

struct BlockStatistics {
  const Routine *In;
  unsigned Number;
  Counts Total = {};
  uint64_t Runs = 0;
  std::vector<InstrStatistics> Code = {};
  /// Its commonest pass: how often, from what state, over how many
  /// instructions.
  uint64_t CommonestRuns = 0;
  std::optional<Pipeline> CommonestState = {};
  unsigned CommonestLength = 0;
};

struct LibraryUse {
  uint64_t Calls = 0, Cycles = 0;
  /// The cache stalls of its reads and writes, which Cycles leaves out.
  uint64_t CacheCycles = 0;
};

struct Statistics {
  /// Those that ran, routine by routine.
  std::vector<BlockStatistics> Blocks;
  std::map<std::string, LibraryUse> Library;
  /// The host's CPU time for translating the functions that ran.
  double TranslationSeconds = 0;
};

} // namespace rbc::machine

#endif
