// Places a program's machine code in memory.

#ifndef RBC_LIB_SIMULATOR_CODEADDRESSES_H
#define RBC_LIB_SIMULATOR_CODEADDRESSES_H

#include "rbc/Machine/Code.h"

namespace rbc::machine {

/// Each block's address, in instructions. With a profile, hotter code comes
/// first, where it cannot evict itself from the instruction cache.
llvm::DenseMap<const Block *, uint32_t>
placeCode(llvm::ArrayRef<Routine> Routines);

} // namespace rbc::machine

#endif
