// What a plan file holds: the plans of a program's modules.

#ifndef RBC_PLAN_PROGRAMPLAN_H
#define RBC_PLAN_PROGRAMPLAN_H

#include "rbc/Plan/Counts.h"
#include "rbc/Plan/Decisions.h"
#include "rbc/Plan/Plan.h"

namespace rbc {

/// A block as its region's passes were given it.
struct RecordedBlock {
  unsigned Instructions = 0;
  /// 0 if it is not known.
  unsigned Line = 0;
  /// Indices among the region's blocks.
  std::vector<unsigned> Successors;
  /// The parts of the same function that it calls.
  std::vector<unsigned> Parts;
};

struct RecordedRegion : PlannedRegion {
  /// `FILE:LINE`, if there is debug information.
  std::string Location;
  /// Only for a report. The first is the entry.
  std::vector<RecordedBlock> Blocks;
};

/// A hash of each function's structure, by its name.
using Fingerprints = std::map<std::string, std::string>;

/// The CPU seconds of one of clang's jobs.
struct MeasuredTimes {
  double FrontEnd = 0, Passes = 0, BackEnd = 0;
};

/// How well a module's profile describes it.
struct RecordedFit {
  /// The fraction of its instructions for which the profile has counts.
  double Known = 0;
  /// The fraction of the profile's counts that is for its functions as they
  /// were before an edit.
  double Stale = 0;
};

/// The decisions for one module, or only its share of the program's budget.
struct ModulePlan {
  /// Never an absolute path.
  std::string Source;
  Fingerprints Functions;
  std::optional<ModuleCounts> Counts;
  /// The module's share. With one, it makes its own decisions.
  std::optional<double> Allotted;

  bool UsesHost = false;
  std::array<double, NumPricedStages> Prices = {};
  CodeSize Size, Inlined, Cleaned;
  Accounts Time;
  /// In the order of compilation.
  std::vector<RecordedRegion> Regions;
  std::vector<Decision> Decisions;

  /// Only for a report. Without a profile there is no fit.
  std::optional<MeasuredTimes> Measured;
  std::optional<RecordedFit> Fit;
};

/// What was fixed before a module's compile began. Nothing else in a compile
/// depends on the clock, so the same directions give the same code.
struct Directions {
  /// The module's share of a program's budget, in the unit of that option.
  std::optional<double> Budget;
  /// In place of a policy: the prices, and the levels of the regions it lists.
  std::optional<ModulePlan> Replay;
};

struct ProgramPlan {
  Options::Settings Settings;
  /// For the modules that a program's budget has no share for.
  std::optional<double> Price;
  std::vector<ModulePlan> Modules;
};

} // namespace rbc

#endif
