// What to hoist from one loop, how to repair it, and what that is worth.

#ifndef RBC_LIB_FREQUENTPATHLICM_HOISTPLAN_H
#define RBC_LIB_FREQUENTPATHLICM_HOISTPLAN_H

#include "SteadyValues.h"
#include "rbc/FrequentPathLICM/FrequentPathLICM.h"

namespace llvm {
class TargetTransformInfo;
} // namespace llvm

namespace rbc {

struct HoistPlan {
  /// With all their inputs in the loop.
  SteadyValues Hoisted;

  /// Where rare paths re-enter the frequent path, through the hoisted code.
  /// Null if the loop is repaired in place instead.
  llvm::BasicBlock *Entry = nullptr;
  /// These must have run since the last rare path before Entry may be used.
  llvm::SmallVector<llvm::Instruction *, 2> Witnesses;
  /// The chance that an iteration sees all the witnesses run.
  double ChanceOfEntry = 1;

  /// Whether a repair in place hands its values on through stack slots.
  bool UsesSlots = false;

  // In the target's cost units, per iteration of the loop.
  double Saved = 0;
  double Spent = 0;  ///< On repairs, and on reloads for want of registers.
  double Needed = 0; ///< The gain that would justify the change.

  double surplus() const { return Saved - Spent - Needed; }
};

struct Planning {
  const FrequentPath &Path;
  const SteadyValues &Values;
  const Frequencies &Freq;
  const llvm::TargetTransformInfo &TTI;
  const FrequentPathLICMOptions &Options;
  /// Variables are in memory, and the back end will keep each value there too.
  bool IsUnoptimized;
};

HoistPlan planRepairInPlace(const Planning &P);
HoistPlan planReentry(const Planning &P);

} // namespace rbc

#endif
