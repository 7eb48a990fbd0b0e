// Turns an ordinary profile into a start for a learning build.

#ifndef RBC_TOOLS_RBC_SEED_H
#define RBC_TOOLS_RBC_SEED_H

#include "rbc/Learning/LearntCounts.h"
#include "llvm/Support/Error.h"

namespace rbc {

/// Says of each function only that it is hot, that it ran, or that it did not.
/// What a profile's counters mean depends on who placed them.
llvm::Expected<LearntCounts> seedFrom(llvm::StringRef ProfilePath);

} // namespace rbc

#endif
