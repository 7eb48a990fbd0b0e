// Runs scheduled, allocated machine code, and counts its cycles.

#ifndef RBC_SIMULATOR_SIMULATOR_H
#define RBC_SIMULATOR_SIMULATOR_H

#include "rbc/Simulator/Statistics.h"
#include <functional>

namespace rbc::machine {

struct RunOptions {
  /// From the program's name on.
  std::vector<std::string> Arguments;
  /// The program is stopped at the end of the block that passes this.
  uint64_t CycleLimit = UINT64_MAX;
  /// Called now and then with the cycles so far.
  std::function<void(uint64_t)> Progress;
  /// Gets a line for each instruction that runs.
  llvm::raw_ostream *Trace = nullptr;
};

struct RunResult {
  /// Nothing if the cycle limit stopped the program.
  std::optional<int> ExitStatus;
  Statistics Counted;
};

/// Fails unless \p M is for the system that the simulator runs on.
llvm::Error checkTarget(const llvm::Module &M);

/// Runs `main`. \p Routines has the code of each function that \p M defines.
/// The program shares this process's files and libraries, so a process can
/// simulate only once.
llvm::Expected<RunResult> simulate(const llvm::Module &M,
                                   llvm::ArrayRef<Routine> Routines,
                                   const Description &MD,
                                   const RunOptions &Opts);

} // namespace rbc::machine

#endif
