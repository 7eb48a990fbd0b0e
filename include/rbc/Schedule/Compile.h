// The machine's back end: from a function's IR to scheduled, allocated code.

#ifndef RBC_SCHEDULE_COMPILE_H
#define RBC_SCHEDULE_COMPILE_H

#include "rbc/Machine/Code.h"
#include "rbc/Options/Options.h"
#include "llvm/IR/PassManager.h"
#include <functional>

namespace rbc::machine {

struct CompileOptions {
  /// Each level adds to the effort of the one below. 1 schedules blocks after
  /// allocation, and 2 before it too. 3 renames registers and folds copies. 4
  /// predicates and pipelines. 5 schedules across side exits. 6 copies short
  /// successors, and makes loads early.
  std::function<Level(const llvm::Function &)> LevelOf;
  /// Runs the checkers after each pass.
  bool Verify = false;
};

/// Leaves \p F as it is. An error names the function and the cause.
llvm::Expected<Routine> compile(llvm::Function &F,
                                llvm::FunctionAnalysisManager &FAM,
                                const Description &MD,
                                const CompileOptions &Opts);

/// `print<rbc-schedule>`: prints the bundles of each function.
class SchedulePrinterPass : public llvm::PassInfoMixin<SchedulePrinterPass> {
public:
  SchedulePrinterPass(llvm::raw_ostream &OS, Description MD,
                      CompileOptions Opts)
      : OS(OS), MD(std::move(MD)), Opts(std::move(Opts)) {}
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
  static bool isRequired() { return true; }

private:
  llvm::raw_ostream &OS;
  Description MD;
  CompileOptions Opts;
};

} // namespace rbc::machine

#endif
