// Writes a file whole or not at all.

#ifndef RBC_PLAN_OUTPUT_H
#define RBC_PLAN_OUTPUT_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace rbc {

/// `-` is the standard output. An error names \p Path.
llvm::Error writeWhole(llvm::StringRef Path,
                       llvm::function_ref<void(llvm::raw_ostream &)> Write);

} // namespace rbc

#endif
