// The machine's back end: from a function's IR to scheduled, allocated code.

#ifndef RBC_SCHEDULE_COMPILE_H
#define RBC_SCHEDULE_COMPILE_H

#include "rbc/Machine/Code.h"
#include "rbc/Options/Options.h"
#include "llvm/IR/PassManager.h"
#include <functional>

namespace rbc::machine {

struct CompileOptions {
  /// The level of the code that has no mark of a region's level. Each level
  /// adds to the effort of the one below:
  ///
  ///   1  schedules blocks after allocation
  ///   2  also before it; renames registers and propagates copies
  ///   3  expands branch targets
  ///   4  speculates what cannot fault; predicates and pipelines
  ///   5  speculates loads and divisions
  ///   6  makes loads early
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
