// The ways of choosing levels. All of them are in LevelPolicy.cpp.

#ifndef RBC_COMPILETIMEMANAGER_LEVELPOLICY_H
#define RBC_COMPILETIMEMANAGER_LEVELPOLICY_H

#include "rbc/CompileTimeManager/BudgetAccount.h"
#include "rbc/Plan/ProgramPlan.h"

namespace rbc {

/// The manager first asks for the prices of inlining and of outlining, then for
/// each unit's level, hottest first, and last for the price of the back end.
class LevelPolicy {
public:
  virtual ~LevelPolicy() = default;

  /// The gain per second of compile time that work at \p Stage must reach.
  /// \p PriceWithin finds the price at which it would take that many seconds.
  virtual double price(PricedStage Stage,
                       llvm::function_ref<double(double)> PriceWithin) = 0;

  /// \p Units stays valid while levels are asked for.
  virtual void start(llvm::ArrayRef<PlannedRegion> /*Units*/) {}

  struct Verdict {
    Level At;
    const char *Reason;
  };
  /// The manager raises the level if the program would not work with it.
  virtual Verdict choose(const PlannedRegion &Unit, size_t Index) = 0;

  /// Whether the back end may still change its choices to meet a deadline.
  virtual bool readsClock() const { return true; }
  /// The price at which the unit's back end is fixed, if it has its own.
  virtual std::optional<double> backEndPrice(size_t /*Index*/) const {
    return std::nullopt;
  }
};

/// \p AutoPrice is the price for `budget=auto`, which may yet change. It and
/// \p Account must outlive the policy.
std::unique_ptr<LevelPolicy> createPolicy(const Options &Opts,
                                          const Directions &Given,
                                          const BudgetAccount &Account,
                                          const double &AutoPrice);

/// Braun's controller. It starts high, and lowers the level whenever time runs
/// ahead of a line that bends at the pivot point.
class PivotController {
public:
  /// \p TargetShare is the target over the time at the highest level.
  PivotController(PivotPoint Pivot, double TargetShare);

  /// The level for the next region, once the fraction \p Code of all blocks has
  /// been compiled in the fraction \p Time of the target.
  Level next(double Code, double Time);

private:
  PivotPoint Pivot;
  Level Current;
};

} // namespace rbc

#endif
