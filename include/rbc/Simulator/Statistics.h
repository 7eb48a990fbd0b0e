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
  LibraryStall,
};
constexpr unsigned NumStalls = LibraryStall + 1;

struct Counts {
  /// With all stalls.
  uint64_t Cycles = 0;
  uint64_t Instructions = 0;
  std::array<uint64_t, NumStalls> Stalls = {};
  /// Conditional branches, and indirect jumps and calls.
  uint64_t Branches = 0, Mispredicts = 0;
  uint64_t InstructionMisses = 0;
  uint64_t Accesses = 0, DataMisses = 0;
  /// The busy cycles of each of Description::Units.
  llvm::SmallVector<uint64_t, 4> UnitCycles;

  void add(const Counts &Other, uint64_t Times = 1);
};

struct BlockStatistics {
  const Routine *In;
  unsigned Number;
  Counts Total = {};
  uint64_t Runs = 0;
  /// Its commonest pass: how often, from what state, over how many
  /// instructions.
  uint64_t UsualRuns = 0;
  std::optional<Pipeline> UsualState = {};
  unsigned UsualLength = 0;
};

struct LibraryUse {
  uint64_t Calls = 0, Cycles = 0;
};

struct Statistics {
  /// Those that ran, in the order of their addresses.
  std::vector<BlockStatistics> Blocks;
  std::map<std::string, LibraryUse> Library;
  /// The host's CPU time for translating the functions that ran.
  double TranslationSeconds = 0;
};

} // namespace rbc::machine

#endif
