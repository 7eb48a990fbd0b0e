// Passes that print what the analysis finds, to standard error as LLVM's do.

#ifndef RBC_SCEVLITE_PRINTERS_H
#define RBC_SCEVLITE_PRINTERS_H

#include "llvm/IR/PassManager.h"

namespace rbc {

/// `print<scev-lite>`: recurrences, ranges, exit values and trip counts.
struct ScevLitePrinterPass : llvm::PassInfoMixin<ScevLitePrinterPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
  static bool isRequired() { return true; }
};

/// `print<scev-lite-deps>`: dependences, and what they allow each loop.
struct DependencePrinterPass : llvm::PassInfoMixin<DependencePrinterPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
  static bool isRequired() { return true; }
};

/// `print<scev-lite-prolog>`: the function's SSA as Prolog facts.
struct PrologPrinterPass : llvm::PassInfoMixin<PrologPrinterPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
  static bool isRequired() { return true; }
};

} // namespace rbc

#endif
