// One simulation: schedules an optimised module, runs it, and reports.

#ifndef RBC_TOOLS_RBC_SIM_RUN_H
#define RBC_TOOLS_RBC_SIM_RUN_H

#include "rbc/Simulator/Summary.h"

namespace rbc::machine {

constexpr int CycleLimitStatus = 124;

/// All that decides one result.
struct Experiment {
  Description MD;
  Options Compiler;
  /// The optimiser's pipeline; may be empty.
  std::string Passes;
  RunOptions Run;
  Settings Settings;
};

/// What to show of a run. An empty name asks for nothing.
struct Reports {
  /// The rows in each table of the summary, if there is to be one.
  std::optional<unsigned> SummaryRows;
  /// `FUNCTION` or `FUNCTION:bN`.
  std::string View;
  unsigned Iterations = 1;
  std::string Listing, Trace;
};

struct Outcome {
  int Status;
  std::string JSON;
};

/// A process can do this only once.
llvm::Expected<Outcome> runExperiment(llvm::Module &Optimised,
                                      const Experiment &X,
                                      const Reports &Wanted);

} // namespace rbc::machine

#endif
