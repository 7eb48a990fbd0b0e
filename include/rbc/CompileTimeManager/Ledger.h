// Keeps account of a compile's budget.

#ifndef RBC_COMPILETIMEMANAGER_LEDGER_H
#define RBC_COMPILETIMEMANAGER_LEDGER_H

#include "rbc/Options/Clock.h"
#include "rbc/Plan/Plan.h"

namespace rbc {

/// Speaks in modelled seconds. With a budget in real ones, it converts by how
/// fast the work so far has gone.
class Ledger {
public:
  Ledger(Budget Limit, const Plan &Sized, bool IsPresimplified);

  /// Replaces the budget's amount by this module's share of a larger one.
  void allot(double Amount) { Limit.Amount = Amount; }
  Accounts close(bool UsesHost) const;

  /// Whether all of the host's pipeline fits in the budget.
  bool affordsHost() const;
  /// What is left for inlining, for the levels' passes and for the back end.
  /// Has no meaning for `auto`.
  double remaining() const;
  /// The budget that \p Seconds more would take, as a user writes it.
  std::string describe(double Seconds) const;

  /// Records work that is done, and work that it leaves for the back end.
  void charge(double Done, double BackEnd = 0) {
    Spent += Done;
    Owed += BackEnd;
  }

private:
  /// Real seconds per modelled second.
  double pace() const;

  Budget Limit;
  /// A back end at -O0; what the host adds to that; what rbc adds at least.
  double Base, Host, Floor;
  /// The part of Floor that comes after Start.
  double Clocked;
  double Start = cpuSeconds();
  double Spent = 0, Owed = 0;
};

} // namespace rbc

#endif
