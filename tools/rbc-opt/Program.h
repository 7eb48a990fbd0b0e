// Compiles many modules within one budget.

#ifndef RBC_TOOLS_RBCOPT_PROGRAM_H
#define RBC_TOOLS_RBCOPT_PROGRAM_H

#include "Driver.h"
#include "Workers.h"
#include "rbc/CompileTimeManager/ProgramBudget.h"

namespace rbc {

struct Compilation {
  std::string Input;
  /// Empty to write nothing.
  std::string Output;
  OutputKind Kind = OutputKind::Bitcode;
  std::string Passes = "rbc";
};

llvm::Error compile(const Compilation &C, const Options &Opts,
                    const SteeringConfig &Config = {});

/// Finds what each of a module's functions would cost and gain at each level.
llvm::Expected<ProgramPlan> prescan(llvm::StringRef Input, const Options &Opts);

/// A job that runs \p Make in a worker, and puts the one module of its plan in
/// \p Result.
Job planningJob(std::string Name,
                std::function<llvm::Expected<ProgramPlan>()> Make,
                ModulePlan &Result);

/// As shareBudget, with a note if the budget cannot be met. \p Used is the part
/// of a budget in seconds that no module can have.
ProgramBudget shareOrWarn(llvm::ArrayRef<ModulePlan> Summaries, Budget Limit,
                          double Used = 0);

/// Says which budgets make sense. \p Used is as for shareOrWarn.
void printRange(const ProgramBudget &Shares, Budget::Unit In, double Used);

llvm::Error compileProgram(std::vector<Compilation> Modules,
                           const Options &Opts, WorkerLimits Limits);

} // namespace rbc

#endif
