// What becomes of each pass in the host's pipeline while rbc is in charge.

#ifndef RBC_HOSTPIPELINE_HOSTPASSES_H
#define RBC_HOSTPIPELINE_HOSTPASSES_H

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/PassManager.h"

namespace rbc {

enum class HostPassRole {
  Kept,     ///< It is not an optimisation, or is too cheap to matter.
  Replaced, ///< It is vetoed. The manager runs it where it pays.
  Adopted,  ///< It is taken out of the pipeline, and runs as part of level 4.
};

/// By the name of its class. A pass with no role runs, since it may be
/// instrumentation or another plugin's.
std::optional<HostPassRole> roleOf(llvm::StringRef PassClass);

/// The classes of the passes in \p MPM, however deeply they are nested.
llvm::StringSet<> passClassesIn(llvm::ModulePassManager &MPM);

} // namespace rbc

#endif
