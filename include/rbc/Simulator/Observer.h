// Follows a run instruction by instruction.

#ifndef RBC_SIMULATOR_OBSERVER_H
#define RBC_SIMULATOR_OBSERVER_H

#include "rbc/Simulator/Statistics.h"

namespace rbc::machine {

/// Bytes that a library function reads or writes.
struct MemoryRange {
  uint64_t Address, Bytes;
  bool IsWrite;
};

/// One run of an instruction.
struct Executed {
  const Routine *In;
  unsigned Block, Position;
  /// Its own address, and the cycle in which it issues.
  uint64_t Address, Cycle;
  /// The cycles that it waited, or for which it stopped the pipeline.
  StallCycles Stalls = {};
  /// Whether it transfers control, and whether the block ends with it.
  bool IsTaken = false, IsLast = false;
  /// Where a load or store goes, unless its guard fails.
  std::optional<uint64_t> Accessed = {};
  /// Where a branch or an indirect transfer goes, or a return that the machine
  /// has to predict.
  std::optional<uint64_t> Target = {};
  /// The library function that it calls, if any.
  llvm::StringRef Library = {};

  const Instr &instr() const { return In->Blocks[Block].Code[Position]; }
};

/// Sees the part of a run that is measured.
class Observer {
public:
  virtual ~Observer() = default;
  /// An error stops the program.
  virtual llvm::Error executed(const Executed &E) = 0;
  /// The library function that was called last has touched a range of bytes.
  virtual void libraryTouched(MemoryRange, const StallCycles &) {}
};

} // namespace rbc::machine

#endif
