// How a plan spells paths and symbols.

#ifndef RBC_PLAN_NAMES_H
#define RBC_PLAN_NAMES_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace rbc {

/// \p Path as a plan holds it: from the current folder, and as valid UTF-8.
std::string portablePath(llvm::StringRef Path);
/// A symbol's name as a plan holds it: as valid UTF-8.
std::string portableName(llvm::StringRef Name);

} // namespace rbc

#endif
