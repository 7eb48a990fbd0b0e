// Connects rbc to a host: clang, opt or one of rbc's tools.

#ifndef RBC_PLUGIN_PLUGIN_H
#define RBC_PLUGIN_PLUGIN_H

#include "rbc/Steering/SteeringConfig.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace rbc {

enum class Activation {
  Always, ///< rbc takes over the host's default pipeline.
  ByName, ///< No pipeline changes until one of rbc's passes is named.
};

/// Makes rbc's passes and analyses known to \p PB.
/// \p Config is added to the plan and the driver that the options name.
void registerPasses(llvm::PassBuilder &PB, Activation When,
                    const Options &Opts = Options::fromFlags(),
                    const SteeringConfig &Config = {});

} // namespace rbc

#endif
