// Shares one budget among a program's modules.

#ifndef RBC_COMPILETIMEMANAGER_PROGRAMBUDGET_H
#define RBC_COMPILETIMEMANAGER_PROGRAMBUDGET_H

#include "rbc/Plan/ProgramPlan.h"

namespace rbc {

struct ProgramBudget {
  /// Each module's budget, in the unit of the program's.
  std::vector<double> Amounts;
  /// The gain per second at which the budget runs out.
  double Price = 0;
  /// The least budget that the program can meet, and the most that it can use.
  double MinAmount = 0, MaxAmount = 0;
  /// What `budget=auto` would take, if every summary says so.
  std::optional<double> AutoAmount = std::nullopt;
};

/// Gives \p Limit to the steps up in level that gain most, whichever module
/// they are in. \p Summaries are plans from any earlier compile.
ProgramBudget shareBudget(llvm::ArrayRef<ModulePlan> Summaries, Budget Limit);

/// The plan that has each module keep to its part of \p Budgets.
ProgramPlan planProgram(llvm::ArrayRef<ModulePlan> Summaries,
                        const ProgramBudget &Budgets, const Options &Opts);

/// Rescales each function's run times to its counts in an indexed profile.
llvm::Error reweigh(llvm::MutableArrayRef<ModulePlan> Summaries,
                    llvm::StringRef ProfilePath);

} // namespace rbc

#endif
