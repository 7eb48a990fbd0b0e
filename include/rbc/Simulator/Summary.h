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

/// What made a result, besides the machine: each option by its name.
using Settings = std::map<std::string, std::string>;

class Summary {
public:
  /// Adds up the blocks by function, and by the regions that \p Opts selects.
  Summary(const RunResult &Run, const Description &MD, const Options &Opts,
          const CompileOptions &Compiled, HostSeconds Host);

  /// The totals, and the \p Top functions, regions, blocks and source lines by
  /// cycles.
  void printText(llvm::raw_ostream &OS, unsigned Top) const;
  void printJSON(llvm::raw_ostream &OS, const Settings &Settings) const;

private:
  /// A function, or a region or block of one.
  struct Row {
    const llvm::Function *In;
    std::string Part;
    Counts Total;
  };

  struct SourceLine {
    std::string Place;
    InstrStatistics Total;
  };

  void printTotals(llvm::raw_ostream &OS) const;
  void printLibrary(llvm::raw_ostream &OS, unsigned Top) const;
  /// The share of all cycles that library calls take, with their cache stalls.
  double libraryShare() const;

  const RunResult &Run;
  const Description &MD;
  const CompileOptions &Compiled;
  HostSeconds Host;
  Counts Total;
  /// Most cycles first.
  std::vector<Row> Functions, Regions, Blocks;
  std::vector<SourceLine> Lines;
};

} // namespace rbc::machine

#endif
