// Starts and ends the simulated program, inside the simulator's own process.

#ifndef RBC_LIB_SIMULATOR_PROCESS_H
#define RBC_LIB_SIMULATOR_PROCESS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace rbc::machine::process {

/// Runs \p Main on the program's stack and heap. Returns the status with which
/// it returned or exited, or nothing if it was stopped.
llvm::Expected<std::optional<int>> run(llvm::function_ref<int()> Main);
/// Leaves the program where it is, and returns from run().
[[noreturn]] void stop();
/// The same, for a reason that run() gives as an error.
[[noreturn]] void fail(const llvm::Twine &Why);
/// Has \p Handler called at exit, latest first.
int atExit(void (*Handler)());

/// What the program gets in place of the library's \p Symbol; 0 for most.
uint64_t replacementFor(llvm::StringRef Symbol);
/// Why a program that uses \p Symbol cannot be simulated; or null.
const char *whyUnsupported(llvm::StringRef Symbol);

} // namespace rbc::machine::process

#endif
