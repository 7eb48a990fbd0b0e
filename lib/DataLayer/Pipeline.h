// Runs the passes that a client names. Each run starts with no analysis, as a
// new opt would, so that its result depends on the module alone.

#ifndef RBC_LIB_DATALAYER_PIPELINE_H
#define RBC_LIB_DATALAYER_PIPELINE_H

#include "rbc/DataLayer/Serve.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"

namespace rbc::data {

/// Setting one up takes longer than a small pass does, so it can serve again,
/// unless a run has failed or has been steered.
class Pipeline {
public:
  Pipeline(llvm::TargetMachine &TM, Toolchain &Tools,
           const SteeringConfig &Config);

  llvm::Error parse(llvm::StringRef Text);
  std::string print();

  /// \p Config applies to all of it. The rbc pass steers itself, so that
  /// is for a pipeline without it. Fails if the result is not valid IR.
  llvm::Error run(llvm::Module &M, const SteeringConfig &Config);

private:
  llvm::PassInstrumentationCallbacks Callbacks;
  llvm::OptNoneInstrumentation OptNone{/*DebugLogging=*/false};
  llvm::PassBuilder PB;
  llvm::LoopAnalysisManager LAM;
  llvm::FunctionAnalysisManager FAM;
  llvm::CGSCCAnalysisManager CGAM;
  llvm::ModuleAnalysisManager MAM;
  llvm::ModulePassManager Passes;
  bool NeedsVerifier = true;
};

} // namespace rbc::data

#endif
