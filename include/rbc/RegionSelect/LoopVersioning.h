// Frees hot loops from pointers that may alias, with a check at run time.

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
