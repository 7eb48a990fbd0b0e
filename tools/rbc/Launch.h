// Adds rbc's flags to a compiler's command.

#ifndef RBC_TOOLS_RBC_LAUNCH_H
#define RBC_TOOLS_RBC_LAUNCH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace rbc {

/// The command to run in place of \p Command, with the plugin and the runtime
/// from the folder \p Libraries. That of another compiler stays as it is.
/// For a compile, it also tunes the allocator through the environment.
llvm::Expected<std::vector<std::string>>
withRBC(llvm::ArrayRef<const char *> Command, llvm::StringRef Libraries);

} // namespace rbc

#endif
