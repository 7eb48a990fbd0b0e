// Clang keeps some of its flags from plugins, so rbc reads its command line.

#ifndef RBC_OPTIONS_HOSTARGUMENTS_H
#define RBC_OPTIONS_HOSTARGUMENTS_H

#include "llvm/ADT/ArrayRef.h"
#include <string>

namespace rbc {

/// The arguments of this process, with response files expanded.
llvm::ArrayRef<std::string> hostArguments();

} // namespace rbc

#endif
