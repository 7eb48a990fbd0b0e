// What a value must be, given that the iteration goes on to the next.
//
//   merge:  %x    = phi [ %x.old, %body ], [ %found, %break ]
//           %dest = phi [ 0, %body ], [ 1, %break ]
//           switch %dest, label %exit [ 0, label %latch ]
//
// On the back edge %x is %x.old. Clang writes each `break` out of a scope so.

#ifndef RBC_LIB_SCEVLITE_BACKEDGE_H
#define RBC_LIB_SCEVLITE_BACKEDGE_H

#include "rbc/ScevLite/ScevLite.h"

namespace rbc {

/// The symbolic \p E, simplified for the iterations of \p L that take a back
/// edge.
const Expr *assumeBackEdge(const Expr *E, const llvm::Loop &L, ScevLite &SL);

} // namespace rbc

#endif
