// Summarises a program that has not been built yet.

#ifndef RBC_TOOLS_RBCOPT_COMPILECOMMANDS_H
#define RBC_TOOLS_RBCOPT_COMPILECOMMANDS_H

#include "Workers.h"
#include "rbc/Plan/ProgramPlan.h"

namespace rbc {

/// Runs the front end of each command in the compilation database \p Path, and
/// prescans what it makes. The build's own files are not touched.
llvm::Expected<ProgramPlan> summariseCommands(llvm::StringRef Path,
                                              const Options &Opts,
                                              WorkerLimits Limits);

} // namespace rbc

#endif
