// The record of the last runs, and what `rbc status` says of them.

#ifndef RBC_TOOLS_RBC_STATUS_H
#define RBC_TOOLS_RBC_STATUS_H

#include "Fold.h"

namespace rbc {

/// The runs that still describe the program, oldest first. Call it before a new
/// run is folded in.
std::vector<RunSummary> currentRuns(const Folder &Store);

/// Stores \p Earlier and \p Latest. The folder must be locked.
llvm::Error recordRuns(const Folder &Store, std::vector<RunSummary> Earlier,
                       RunSummary Latest);

/// Prints a note if building again would pay.
void adviseRebuild(const RunSummary &Run);

/// Gives the largest weak share of a current run, 0 if all runs were acted on,
/// or nothing if none is recorded.
std::optional<double> printStatus(const Folder &Store, llvm::raw_ostream &OS);

} // namespace rbc

#endif
