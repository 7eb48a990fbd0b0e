// Keeps account of a compile's budget.

#ifndef RBC_COMPILETIMEMANAGER_BUDGETACCOUNT_H
#define RBC_COMPILETIMEMANAGER_BUDGETACCOUNT_H

#include "rbc/CompileTimeManager/CostModel.h"
#include "rbc/Options/Clock.h"
#include "rbc/Plan/Plan.h"

namespace rbc {

/// Times are in modelled seconds. With a budget in real ones, it converts by
/// how fast the work so far has gone.
class BudgetAccount {
public:
  BudgetAccount(Budget Limit, const CostModel &Costs, const Plan &Sized);

  bool isLimited() const { return Limit.In != Budget::Auto; }
  /// Whether all of the host's pipeline fits in the budget.
  bool affordsHost() const;
  /// What is left for inlining, for the levels' passes and for the back end.
  /// Under `auto` only its changes have a meaning.
  double remaining() const;
  /// Under a budget in seconds: the CPU time by which the last function must
  /// have been generated.
  std::optional<double> deadline() const;
  /// Real seconds per modelled second.
  double pace() const;
  /// The budget that \p Seconds more would take, as a user writes it.
  std::string describe(double Seconds) const;

  /// Predicts the host's time again, from what level 4 would take for all the
  /// code that simplification has left. That errs as the other costs do.
  void reviseHost(double AllAtLoopLevel);
  /// Records work that is done, and work that it leaves for the back end.
  void charge(double Done, double CodeGen = 0) {
    Spent += Done;
    PendingCodeGenCost += CodeGen;
  }
  Accounts close(bool UsesHost) const;

private:
  Budget Limit;
  /// A back end at -O0, and what the host's optimiser adds to that.
  double Base, Host;
  /// rbc's own analyses, and the host's passes that came before Start.
  double Overhead, Earlier;
  double Start = cpuSeconds();
  double Spent = 0, PendingCodeGenCost = 0;
};

} // namespace rbc

#endif
