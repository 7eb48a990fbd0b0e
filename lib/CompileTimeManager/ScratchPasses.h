// Runs passes on a copy of the module, for a question about the real one.

#ifndef RBC_LIB_COMPILETIMEMANAGER_SCRATCHPASSES_H
#define RBC_LIB_COMPILETIMEMANAGER_SCRATCHPASSES_H

#include "rbc/CompileTimeManager/Pipelines.h"

namespace rbc {

/// Its analyses know the host's target. It has none of the host's hooks, added
/// passes or tuning flags. It must go before the copy does.
struct ScratchPasses {
  explicit ScratchPasses(const Pipelines &Host);

  llvm::LoopAnalysisManager LAM;
  llvm::FunctionAnalysisManager FAM;
  llvm::CGSCCAnalysisManager CGAM;
  llvm::ModuleAnalysisManager MAM;
  llvm::PassBuilder PB;
  Pipelines Passes;
};

} // namespace rbc

#endif
