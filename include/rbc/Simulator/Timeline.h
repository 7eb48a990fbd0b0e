// Shows a block cycle by cycle.

#ifndef RBC_SIMULATOR_TIMELINE_H
#define RBC_SIMULATOR_TIMELINE_H

#include "rbc/Simulator/Observer.h"

namespace rbc::machine {

/// The commonest pass through a block, with the units that it takes.
void printCommonestPass(llvm::raw_ostream &OS, const BlockStatistics &B,
                        const Description &MD);

/// Keeps, for each block of one routine, what happened during some of its runs
/// in a row. A recording starts at each run whose number is a power of two, so
/// the last one shows the program in its steady state.
class Timeline : public Observer {
public:
  Timeline(const Routine &Viewed, unsigned Iterations)
      : Viewed(Viewed), Iterations(Iterations),
        Recordings(Viewed.Blocks.size()) {}

  llvm::Error executed(const Executed &E) override;
  void libraryTouched(MemoryRange, const StallCycles &Stalls) override;
  /// A row for each instruction, and a column for each cycle.
  void print(llvm::raw_ostream &OS, unsigned Block,
             const Description &MD) const;

private:
  struct Recording {
    uint64_t FirstRun = 0;
    std::vector<Executed> Rows;
  };
  struct BlockRecordings {
    uint64_t Runs = 0;
    Recording Open, Complete;
  };
  void close(unsigned Block);

  const Routine &Viewed;
  unsigned Iterations;
  std::vector<BlockRecordings> Recordings;
  /// The blocks that have an open recording.
  llvm::SmallVector<unsigned> Active;
};

} // namespace rbc::machine

#endif
