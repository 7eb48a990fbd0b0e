// Passes that print what the analysis finds, to standard error as LLVM's do.

#ifndef RBC_SCEVLITE_PRINTERS_H
#define RBC_SCEVLITE_PRINTERS_H

#include "rbc/ScevLite/InstructionTexts.h"
#include "llvm/IR/PassManager.h"

namespace rbc {

template <typename PassT>
class PrinterPass : public llvm::PassInfoMixin<PassT> {
public:
  static bool isRequired() { return true; }

protected:
  SharedSlots Numbering;
};

/// `print<scev-lite>`: recurrences, ranges, exit values and trip counts.
struct ScevLitePrinterPass : PrinterPass<ScevLitePrinterPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

/// `print<scev-lite-deps>`: dependences, and what they allow each loop.
struct DependencePrinterPass : PrinterPass<DependencePrinterPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

/// `print<scev-lite-deps-json>`: the same as a line of JSON, on standard
/// output.
struct DependenceJSONPass : PrinterPass<DependenceJSONPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

/// `print<scev-lite-prolog>`: the function's SSA as Prolog facts.
struct PrologPrinterPass : PrinterPass<PrologPrinterPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

} // namespace rbc

#endif
