// Shortens an expression for display.

#ifndef RBC_SCEVLITE_SIMPLIFY_H
#define RBC_SCEVLITE_SIMPLIFY_H

#include "rbc/ScevLite/ScevLite.h"

namespace rbc {

/// \p E without each minimum and maximum that the loop bounds and the branches
/// around \p BB decide. The two are equal whenever \p BB runs. It costs more
/// than finding \p E does, so transforms leave it alone.
const Expr *simplifyAt(const Expr *E, const llvm::BasicBlock &BB, ScevLite &SL);

/// The counts of \p L, simplified by what holds when the loop is entered.
BackedgeCount simplifiedCount(const llvm::Loop &L, ScevLite &SL);

} // namespace rbc

#endif
