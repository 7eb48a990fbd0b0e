#include "rbc/CompileTimeManager/Ledger.h"
#include "CostModel.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace rbc;

/// The model's own pace counts as much as this many seconds of measurement.
static constexpr double PriorSeconds = 0.05;
/// The host's pipeline cannot be steered once it runs, so it needs a margin.
static constexpr double HostMargin = 1.5;

/// To set up the back end, write the object and end the process.
static constexpr double ClosingSeconds = 0.008;

Ledger::Ledger(Budget Limit, const Plan &Sized, bool IsPresimplified)
    : Limit(Limit), Base(cost::level(NoOpt, Sized.Size)),
      Host(cost::host(Sized.Size, Sized.Inlined, IsPresimplified)),
      Floor(cost::floor(Sized.Size, IsPresimplified)),
      Clocked(cost::floor(Sized.Size, /*IsPresimplified=*/false)) {}

bool Ledger::affordsHost() const {
  return Limit.In == Budget::Seconds &&
         Limit.Amount - Start >= HostMargin * (Host + Base);
}

double Ledger::pace() const {
  return (cpuSeconds() - Start + PriorSeconds) /
         (Spent + Clocked + PriorSeconds);
}

double Ledger::remaining() const {
  if (Limit.In == Budget::Seconds)
    return (Limit.Amount - cpuSeconds() - ClosingSeconds) / pace() - Owed;
  // Optimiser time is what comes on top of a back end at -O0.
  return Limit.Amount * Host + Base - Floor - Spent - Owed;
}

Accounts Ledger::close(bool UsesHost) const {
  Accounts Result;
  Result.Base = Base;
  Result.Host = Host;
  Result.Total = UsesHost ? Base + Host : Floor + Spent + Owed;
  Result.Left = UsesHost || Limit.In == Budget::Auto ? 0 : remaining();
  Result.Pace = UsesHost ? 1 : pace();
  Result.Started =
      std::max(Start + ClosingSeconds - (Floor - Clocked) * Result.Pace, 0.0);
  return Result;
}

std::string Ledger::describe(double Seconds) const {
  double Lack = Seconds - remaining();
  if (Limit.In == Budget::Seconds)
    return formatv("{0:f0}ms", 1000 * (Limit.Amount + Lack * pace()));
  return formatv("{0:f1}%", 100 * (Limit.Amount + Lack / Host));
}
