// Copies blocks, within a function's caps on growth.

#ifndef RBC_LIB_REGIONSELECT_DUPLICATOR_H
#define RBC_LIB_REGIONSELECT_DUPLICATOR_H

#include "llvm/IR/PassManager.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace llvm {
class OptimizationRemarkEmitter;
} // namespace llvm

namespace rbc {

/// Why \p BB must stay the only copy of itself; or null.
const char *whyNotCopied(const llvm::BasicBlock &BB);
/// Intrinsics do not count.
bool hasCall(const llvm::BasicBlock &BB);
/// Gives the phis of \p Next an entry for the copy of its predecessor \p BB.
void addCopyToPhis(llvm::BasicBlock &BB, llvm::BasicBlock &Next,
                   llvm::ValueToValueMapTy &Copies);

class Duplicator {
public:
  Duplicator(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

  /// Leaves \p BB with only the predecessors for which \p IsMain holds, if it
  /// can. \p BB is no loop's header.
  bool removeSideEntrances(
      llvm::BasicBlock &BB,
      llvm::function_ref<bool(const llvm::BasicBlock *)> IsMain);

  /// Unrolls \p Loop, a superblock that goes round with the chance \p Again.
  void unrollLoop(llvm::ArrayRef<llvm::BasicBlock *> Loop, double Again);

  llvm::PreservedAnalyses preserved() const {
    return Changed ? llvm::PreservedAnalyses::none()
                   : llvm::PreservedAnalyses::all();
  }

private:
  llvm::OptimizationRemarkEmitter &Remarks;
  size_t GrowthLeft, UnrollGrowthLeft;
  bool Changed = false;
};

} // namespace rbc

#endif
