// How much code would the host have to compile, after its own inlining?

#ifndef RBC_LIB_COMPILETIMEMANAGER_HOSTWORK_H
#define RBC_LIB_COMPILETIMEMANAGER_HOSTWORK_H

#include "rbc/Options/CodeSize.h"
#include <utility>

namespace llvm {
class Module;
} // namespace llvm

namespace rbc {

/// The code that the host would generate at -O0, with always_inline carried
/// out; and a guess at the same for -O2, from the sizes of callees and their
/// counts.
std::pair<CodeSize, CodeSize> sizesAtO0AndO2(const llvm::Module &M);

} // namespace rbc

#endif
