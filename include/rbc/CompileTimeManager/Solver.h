// Chooses levels from their costs and run times. Every policy and the budget of
// a whole program go through these.

#ifndef RBC_COMPILETIMEMANAGER_SOLVER_H
#define RBC_COMPILETIMEMANAGER_SOLVER_H

#include "rbc/Plan/Plan.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace rbc {

/// The level at which run time plus \p Price times cost is least.
Level levelAtPrice(const LevelTable &Table, double Price);

/// The nearest level to \p Wanted that \p Table allows.
Level clampLevel(const LevelTable &Table, Level Wanted);

/// Two prices that are nearly equal. The higher one \p Fits, unless none does.
struct PriceRange {
  double Low, High;
};
/// \p Fits must hold for all prices above one for which it holds.
PriceRange bisectPrice(llvm::function_ref<bool(double)> Fits);

struct Allocation {
  std::vector<Level> Levels;
  /// The gain per second at which the budget runs out.
  double Price = 0;
};

/// The fastest levels whose costs add up to at most \p Seconds, or else the
/// lowest.
Allocation allocateWithin(llvm::ArrayRef<LevelTable> Tables, double Seconds);

} // namespace rbc

#endif
