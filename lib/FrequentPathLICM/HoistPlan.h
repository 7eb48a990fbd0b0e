// What to hoist from one loop, how to repair it, and what that is worth.

#ifndef RBC_LIB_FREQUENTPATHLICM_HOISTPLAN_H
#define RBC_LIB_FREQUENTPATHLICM_HOISTPLAN_H

#include "AlmostInvariants.h"
#include "rbc/FrequentPathLICM/FrequentPathLICM.h"

namespace llvm {
class TargetTransformInfo;
} // namespace llvm

namespace rbc {

struct HoistPlan {
  /// With all their inputs in the loop.
  AlmostInvariants Hoisted;

  /// Where rare paths re-enter the frequent path, through the hoisted code.
  /// Null if the loop is repaired in place instead.
  llvm::BasicBlock *Entry = nullptr;
  /// Instructions that may trap. Each must have run in the slow copy, with no
  /// rare path since, before Entry may be used. The gate tests that.
  llvm::SmallVector<llvm::Instruction *, 2> Prerequisites;
  /// The chance that an iteration runs all the prerequisites.
  double ChanceOfEntry = 1;

  /// Whether a repair in place hands its values on through stack slots.
  bool UsesSlots = false;

  // In the target's cost units, per iteration of the loop.
  double Saved = 0;
  double Spent = 0;  ///< On repairs, and on reloads for want of registers.
  double Needed = 0; ///< The gain that would justify the change.

  double netGain() const { return Saved - Spent - Needed; }
};

struct PlannerInputs {
  const FrequentPath &Path;
  const AlmostInvariants &Values;
  const Frequencies &Freq;
  const llvm::TargetTransformInfo &TTI;
  const FrequentPathLICMOptions &Options;
  /// Variables are in memory, and the back end will keep each value there too.
  bool IsUnoptimized;
};

HoistPlan planRepairInPlace(const PlannerInputs &P);
HoistPlan planReentry(const PlannerInputs &P);

} // namespace rbc

#endif
