// Adds what one run has shown to the .rbc folder.

#ifndef RBC_TOOLS_RBC_FOLD_H
#define RBC_TOOLS_RBC_FOLD_H

#include "Collect.h"
#include "Folder.h"

namespace rbc {

/// Shares are fractions of the run.
struct RunSummary {
  struct Function {
    std::string Symbol, Unit;
    double Share = 0;
  };

  std::string Command;
  /// The code that had counters, and so was not fully optimised.
  double InstrumentedShare = 0;
  /// The part of it that the next build will optimise fully.
  double PromotedShare = 0;
  /// The largest parts of InstrumentedShare.
  std::vector<Function> Functions;
  /// The units that the run left to be compiled again.
  std::vector<std::string> Pending;
};

/// The folder must be locked.
llvm::Expected<RunSummary> mergeRun(const Folder &Store, const Collection &Run);

} // namespace rbc

#endif
