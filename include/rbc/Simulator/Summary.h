// Shows a run's statistics as text and as JSON.

#ifndef RBC_SIMULATOR_SUMMARY_H
#define RBC_SIMULATOR_SUMMARY_H

#include "rbc/Schedule/Compile.h"
#include "rbc/Simulator/Simulator.h"

namespace rbc::machine {

/// The host's CPU time.
struct HostSeconds {
  double Optimising = 0, Scheduling = 0, Running = 0;
};

class Summary {
public:
  /// Adds up the blocks by function, and by the regions that \p Opts selects.
  Summary(const RunResult &Run, const Description &MD, const Options &Opts,
          const CompileOptions &Compiled, HostSeconds Host);

  /// The totals, and the \p Top dearest functions, regions and blocks.
  void printText(llvm::raw_ostream &OS, unsigned Top) const;
  void printJSON(llvm::raw_ostream &OS) const;

private:
  /// A function, or a region or block of one.
  struct Row {
    const llvm::Function *In;
    std::string Part;
    Counts Total;
  };

  const RunResult &Run;
  const Description &MD;
  const CompileOptions &Compiled;
  HostSeconds Host;
  Counts Total;
  /// Most cycles first.
  std::vector<Row> Functions, Regions, Blocks;
};

/// The commonest pass through a block, cycle by cycle.
void printTimeline(llvm::raw_ostream &OS, const BlockStatistics &B,
                   const Description &MD);

} // namespace rbc::machine

#endif
