#include "rbc/CompileTimeManager/BudgetAccount.h"
#include "rbc/Options/Tuning.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace rbc;
using namespace rbc::tuning;

BudgetAccount::BudgetAccount(Budget Limit, const CostModel &Costs,
                             const Plan &Sized)
    : Limit(Limit), Base(Costs.backEnd(NoOpt, Sized.Size)),
      Host(Costs.host(Sized.Size, Sized.Inlined)),
      Overhead(Costs.overhead(Sized.Size)), Earlier(Costs.earlier(Sized.Size)) {
}

bool BudgetAccount::affordsHost() const {
  return Limit.In == Budget::Seconds
             ? Limit.Amount - Start >= HostMargin * (Host + Base)
             : Limit.isFullShare();
}

void BudgetAccount::reviseHost(double AllAtLoopLevel) {
  Host = HostOverModelledLoopLevel *
             std::max(AllAtLoopLevel + Overhead - Base, 0.0) +
         Earlier;
}

double BudgetAccount::pace() const {
  return (cpuSeconds() - Start + PriorSeconds) /
         (Spent + Overhead + PriorSeconds);
}

std::optional<double> BudgetAccount::deadline() const {
  return Limit.In == Budget::Seconds
             ? std::optional(Limit.Amount - ClosingSeconds)
             : std::nullopt;
}

double BudgetAccount::remaining() const {
  if (std::optional<double> End = deadline())
    return (*End - cpuSeconds()) / pace() - PendingCodeGenCost;
  // Optimiser time is what comes on top of a back end at -O0.
  return Limit.Amount * Host + Base - Earlier - Overhead - Spent -
         PendingCodeGenCost;
}

Accounts BudgetAccount::close(bool UsesHost) const {
  Accounts Result;
  Result.Base = Base;
  Result.Host = Host;
  Result.Total =
      UsesHost ? Base + Host : Earlier + Overhead + Spent + PendingCodeGenCost;
  Result.Left = UsesHost || !isLimited() ? 0 : remaining();
  Result.Pace = UsesHost ? 1 : pace();
  Result.Started =
      std::max(Start + ClosingSeconds - Earlier * Result.Pace, 0.0);
  return Result;
}

std::string BudgetAccount::describe(double Seconds) const {
  double Lack = Seconds - remaining();
  if (Limit.In == Budget::Seconds)
    return formatv("{0:f0}ms", 1000 * (Limit.Amount + Lack * pace()));
  return formatv("{0:f1}%", 100 * (Limit.Amount + Lack / Host));
}
