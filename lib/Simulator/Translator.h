// Turns a routine's machine code into IR for the host.

#ifndef RBC_LIB_SIMULATOR_TRANSLATOR_H
#define RBC_LIB_SIMULATOR_TRANSLATOR_H

#include "Timing.h"

namespace rbc::machine {

/// Defines \p Name in \p Out, with the signature of \p R's source. It takes the
/// machine's stack pointer from \p StackTop, and leaves it there for callees.
/// Gives the symbols that \p Out declares for exception tables.
std::vector<std::pair<std::string, uint64_t>>
translate(const Routine &R, llvm::Module &Out, llvm::StringRef Name,
          const Image &Loaded, Timing &Clock, uint64_t &StackTop);

} // namespace rbc::machine

#endif
