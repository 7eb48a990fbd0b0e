// Decides in which directions two addresses may meet.

#ifndef RBC_LIB_SCEVLITE_SUBSCRIPTTESTS_H
#define RBC_LIB_SCEVLITE_SUBSCRIPTTESTS_H

#include "IterationSpace.h"
#include "rbc/ScevLite/Dependences.h"

namespace rbc {

/// A dependence needs `Low <= Difference <= High`.
struct Subscript {
  Polynomial Difference;
  int64_t Low = 0, High = 0;
};

/// The direction vectors, over the loops from \p FirstDepth to \p LastDepth,
/// under which \p Overlap may hold.
llvm::SmallVector<DirectionVector, 1>
findDirections(const Subscript &Overlap, const IterationSpace &Space,
               unsigned FirstDepth, unsigned LastDepth);

} // namespace rbc

#endif
