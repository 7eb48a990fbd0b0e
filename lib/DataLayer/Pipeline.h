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
  Pipeline(llvm::TargetMachine &TM, Toolchain &Tools, const Advisors &Advice);

  llvm::Error parse(llvm::StringRef Text);
  std::string print();

  /// \p Steerers are asked about all of it. The rbc pass asks for itself, so
  /// they are for a pipeline without it. Fails if the result is not valid IR.
  llvm::Error run(llvm::Module &M, const Advisors &Steerers);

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
