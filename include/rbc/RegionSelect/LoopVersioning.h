// Versions hot loops on a run-time check that their pointers do not alias.

#ifndef RBC_REGIONSELECT_LOOPVERSIONING_H
#define RBC_REGIONSELECT_LOOPVERSIONING_H

#include "llvm/IR/PassManager.h"

namespace rbc {

/// `rbc-version-loops`. It changes only functions with MachineAttribute, since
/// a host that runs out of order finds the independent accesses by itself.
class VersionLoopsPass : public llvm::PassInfoMixin<VersionLoopsPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

} // namespace rbc

#endif
