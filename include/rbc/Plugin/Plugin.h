// Connects rbc to a host: clang, opt or one of rbc's tools.

#ifndef RBC_PLUGIN_PLUGIN_H
#define RBC_PLUGIN_PLUGIN_H

#include "rbc/Steering/SteeringConfig.h"
#include "llvm/Support/CodeGen.h"

namespace llvm {
class Module;
class PassBuilder;
class TargetMachine;
class raw_pwrite_stream;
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

/// Runs rbc's back end. Returns false if the host's must run instead.
/// \p Controller is what the passes left in the config's slot, or null.
bool generateCode(llvm::Module &M, llvm::TargetMachine &TM,
                  llvm::CodeGenFileType FileType, llvm::raw_pwrite_stream &OS,
                  BackEndController *Controller);

} // namespace rbc

#endif
