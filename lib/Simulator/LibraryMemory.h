// Finds out which bytes the C library's memory and string functions touch.

#ifndef RBC_LIB_SIMULATOR_LIBRARYMEMORY_H
#define RBC_LIB_SIMULATOR_LIBRARYMEMORY_H

#include "rbc/Simulator/Observer.h"
#include <functional>

namespace rbc::machine::library {

/// What the program gets in place of the function \p Name at \p Address: for
/// those that work on memory, a wrapper that calls it and reports its ranges.
uint64_t wrap(llvm::StringRef Name, uint64_t Address);

/// Has the wrappers call \p Listener, after each call.
void reportTo(std::function<void(llvm::ArrayRef<MemoryRange>)> Listener);

} // namespace rbc::machine::library

#endif
