// Source names and lines of IR values, for printers and remarks.

#ifndef RBC_SCEVLITE_SOURCENAMES_H
#define RBC_SCEVLITE_SOURCENAMES_H

#include "llvm/IR/DebugLoc.h"
#include "llvm/IR/Value.h"

namespace rbc {

/// The variable that \p Pointer points into or was loaded from: by its debug
/// information, or else by its name in the IR. Empty if it has neither.
llvm::StringRef underlyingVariable(llvm::Value &Pointer);

/// `FILE:LINE`, or an empty string.
std::string fileAndLine(const llvm::DebugLoc &Location);

} // namespace rbc

#endif
