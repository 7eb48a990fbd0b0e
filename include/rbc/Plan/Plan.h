// What rbc decided for a module, as plain data.

#ifndef RBC_PLAN_PLAN_H
#define RBC_PLAN_PLAN_H

#include "rbc/Options/CodeSize.h"
#include "rbc/Options/Options.h"
#include <array>
#include <vector>

namespace rbc {

/// A price above the gain per second of any step up in level.
constexpr double HighestPrice = 1e18;

/// What each level would cost in some code, and the instructions that would
/// then run. A level that the code may not have costs infinitely much.
struct LevelTable {
  std::array<double, NumLevels> Costs = {}, RunTimes = {};
};

/// What the tiered back end did with a region.
struct GeneratedRegion {
  /// Measured; 0 if it was not.
  double Seconds = 0;
  /// Under a budget in seconds: the price that chose its tier and selectors.
  std::optional<double> Price;
};

/// A function, or a region that was outlined from one, that was compiled at one
/// level. Times are in seconds.
struct PlannedRegion : LevelTable {
  std::string Function;
  /// 0 for what stayed in the function.
  unsigned Part = 0;
  /// As the level's passes were given it; from level 2, also as they left it.
  CodeSize Size, Optimised;
  /// Instructions times how often they run, where the average block runs once.
  double Weight = 0;
  Level At = NoOpt;
  std::string Reason;
  bool Reintegrated = false;
  /// For the level's passes and its back end.
  double Predicted = 0;
  /// For the level's passes alone.
  double Spent = 0;
  GeneratedRegion Generated;
};

/// The steps whose decisions all follow from one price.
enum PricedStage {
  InliningStage,
  SplittingStage,
  SelectionStage,
  NumPricedStages
};

/// What a module's compile costs, in the cost model's seconds.
struct Accounts {
  /// A back end at -O0, and what the host's pipeline would add to that.
  double Base = 0, Host = 0;
  /// This compile, with its back end, and what that leaves of its budget.
  double Total = 0, Left = 0;
  /// What this compile would take under `budget=auto`; 0 if that is not known.
  double Auto = 0;
  /// Real CPU seconds: before rbc began, and for each modelled second.
  double Started = 0, Pace = 1;
};

struct Plan {
  /// Whether the host's pipeline ran whole. Each function is then one region.
  bool UsesHost = false;
  double Prices[NumPricedStages] = {};
  /// As the front end made it, as the host's inliner might leave it, and what
  /// rbc put in SSA form.
  CodeSize Size, Inlined, Cleaned;
  Accounts Time;
  /// In the order of compilation.
  std::vector<PlannedRegion> Regions;
};

} // namespace rbc

#endif
