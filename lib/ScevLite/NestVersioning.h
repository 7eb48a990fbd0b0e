// Keeps an unchanged copy of a loop nest for small trip counts.

#ifndef RBC_LIB_SCEVLITE_NESTVERSIONING_H
#define RBC_LIB_SCEVLITE_NESTVERSIONING_H

#include "rbc/ScevLite/ScevLite.h"

namespace rbc {

/// Marks a loop that only runs few iterations, and must not be interchanged.
constexpr llvm::StringLiteral RemainderProperty = "rbc.loop.strip_remainder";

/// Copies \p L and the loops around it, and runs the copy if \p L is expected
/// to take its back edge fewer than \p MinCount times. Does nothing if that
/// count is constant or unknown. \p L must have one entry and exit.
///
/// \p L keeps its blocks. The loop info and the dominator tree lack the copy.
void versionOnTripCount(llvm::Loop &L, unsigned MinCount, ScevLite &SL,
                        llvm::LoopInfo &LI);

} // namespace rbc

#endif
