// A counter of a learning build is a side effect. It may keep alive a loop, a
// call or a reference that stock deletes, and that the program cannot bear.

#ifndef RBC_LIB_COMPILETIMEMANAGER_HARMFULCOUNTERS_H
#define RBC_LIB_COMPILETIMEMANAGER_HARMFULCOUNTERS_H

#include "ModuleState.h"

namespace rbc {

/// Removes the counters from the code that may rely on the optimiser, and makes
/// that code's heat unknown.
/// \p Witnessed gets the symbols that it has shown stock to need.
void removeHarmfulCounters(ModuleState &S, llvm::StringSet<> &Witnessed);

/// For the host's pipeline, in which nothing checks what the code relies on.
void removeAllCounters(ModuleState &S);

} // namespace rbc

#endif
