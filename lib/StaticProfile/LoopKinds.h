// Sorts loops by what the loop passes can do for them.

#ifndef RBC_LIB_STATICPROFILE_LOOPKINDS_H
#define RBC_LIB_STATICPROFILE_LOOPKINDS_H

#include "llvm/ADT/BitVector.h"

namespace llvm {
class Function;
class Loop;
} // namespace llvm

namespace rbc {

/// The blocks that are on a cycle, by number.
llvm::BitVector findCycles(const llvm::Function &F);

/// Whether \p L is a small inner loop in which no call writes to memory.
bool isTight(const llvm::Loop &L);

/// Whether the number of iterations may be known when \p L starts. A bound in
/// memory counts, since it may yet be hoisted.
bool isCountable(const llvm::Loop &L);

} // namespace rbc

#endif
