// Chooses levels.

#ifndef RBC_COMPILETIMEMANAGER_POLICY_H
#define RBC_COMPILETIMEMANAGER_POLICY_H

#include "rbc/StaticProfile/Heat.h"

namespace rbc {

/// The modelled time to compile \p C at \p L.
double costOf(const Candidate &C, Level L);
/// The instructions that it is then expected to run.
double runTimeOf(const Candidate &C, Level L);

struct Allocation {
  std::vector<Level> Levels;
  /// The least gain per second of compile time that was accepted.
  double Price = 0;
};

/// The price at which more compile time buys no speed that is worth having.
double elbowPrice();

/// Takes every step up in level whose gain per cost is at least \p Price.
Allocation allocateAtPrice(llvm::ArrayRef<Candidate> Candidates, double Price);

/// Takes the steps up in level, best gain per cost first, that keep the cost of
/// all \p Candidates within \p Seconds.
Allocation allocateWithin(llvm::ArrayRef<Candidate> Candidates, double Seconds);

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
