// Turns IR into machine code.

#ifndef RBC_MACHINE_LOWER_H
#define RBC_MACHINE_LOWER_H

#include "rbc/Machine/Code.h"

namespace rbc::machine {

/// Returns basic blocks over virtual registers, in no useful order and without
/// jumps, or an error that names what the machine cannot do. Leaves \p F as it
/// is.
llvm::Expected<Routine> lower(const llvm::Function &F, const Description &MD);

} // namespace rbc::machine

#endif
