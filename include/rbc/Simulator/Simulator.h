// Runs scheduled, allocated machine code, and counts its cycles.

#ifndef RBC_SIMULATOR_SIMULATOR_H
#define RBC_SIMULATOR_SIMULATOR_H

#include "rbc/Simulator/Observer.h"
#include <functional>

namespace rbc::machine {

/// If the program calls the first of these, only the stretches from there to a
/// call of the second are measured.
constexpr llvm::StringLiteral StartMarker = "rbc_sim_start";
constexpr llvm::StringLiteral StopMarker = "rbc_sim_stop";
/// Marks a function for RunOptions::MeasuresFunctions.
constexpr llvm::StringLiteral MeasuredAttribute = "rbc-measured";

struct RunOptions {
  /// From the program's name on.
  std::vector<std::string> Arguments;
  /// The program is stopped at the end of the block that passes this.
  uint64_t CycleLimit = UINT64_MAX;
  /// Called now and then with the cycles so far.
  std::function<void(uint64_t)> Progress;
  /// Measures only the marked functions, with all that they call.
  bool MeasuresFunctions = false;
  /// Checks the calling convention and the order of accesses as the code runs.
  bool Verify = false;
  std::vector<Observer *> Observers;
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
                                   const Description &MD, RunOptions Opts);

} // namespace rbc::machine

#endif
