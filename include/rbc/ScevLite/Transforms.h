// The loop transforms that use ScevLite. Each takes SSA in any shape, leaves a
// function without loops after one look at LoopInfo, and keeps branch weights.

#ifndef RBC_SCEVLITE_TRANSFORMS_H
#define RBC_SCEVLITE_TRANSFORMS_H

#include "llvm/IR/PassManager.h"

namespace rbc {

/// Computes the exit values of a loop in closed form,
/// and deletes the loop if nothing else needs it.
struct ExitValuesPass : llvm::PassInfoMixin<ExitValuesPass> {
  static constexpr llvm::StringLiteral Name = "scev-lite-exit-values";
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

/// Replaces comparisons that have the same result in every
/// iteration. It proves most before IndVarSimplify, and leaves branches to
/// SimplifyCFG.
struct FoldComparisonsPass : llvm::PassInfoMixin<FoldComparisonsPass> {
  static constexpr llvm::StringLiteral Name = "scev-lite-fold";
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

/// Makes the loop with the shortest strides innermost.
/// It belongs before LICM, whose sunk stores make a perfect nest imperfect.
struct InterchangePass : llvm::PassInfoMixin<InterchangePass> {
  static constexpr llvm::StringLiteral Name = "scev-lite-interchange";
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

/// Tells LLVM's vectoriser which loops need no checks.
/// It belongs right before the vectoriser.
struct MarkParallelPass : llvm::PassInfoMixin<MarkParallelPass> {
  static constexpr llvm::StringLiteral Name = "scev-lite-parallel";
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

} // namespace rbc

#endif
