// How much code would the host have to compile, after its own inlining?

#ifndef RBC_LIB_COMPILETIMEMANAGER_HOSTWORK_H
#define RBC_LIB_COMPILETIMEMANAGER_HOSTWORK_H

#include "rbc/Options/CodeSize.h"

namespace llvm {
class Module;
} // namespace llvm

namespace rbc {

/// The code that the host would generate at -O0, with always_inline carried
/// out.
CodeSize sizeAtO0(const llvm::Module &M);

/// A guess at the same for -O2, from the sizes of callees and their counts.
CodeSize sizeAtO2(const llvm::Module &M);

} // namespace rbc

#endif
