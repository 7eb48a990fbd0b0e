// One price holds one budget over many modules.
//
//   cost(price) = what all modules cost if each region takes the steps up in
//                 level that gain at least price for each second
//   bisect for the price at which cost(price) meets the budget
//   if a large step does not fit, pin its region below it and bisect again
//   give each module its own cost at that price
//
// That is the greedy choice over all regions of the program, but each module
// can then be compiled alone, and corrects the prediction with its own account.

#include "rbc/CompileTimeManager/ProgramBudget.h"
#include "rbc/CompileTimeManager/Solver.h"
#include "rbc/Options/Notes.h"
#include "rbc/Options/Tuning.h"
#include "rbc/Plan/PlanFile.h"
#include "rbc/StaticProfile/ProfileFile.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"
#include <cmath>

using namespace llvm;
using namespace rbc;

/// A step is large if leaving it out, and taking it, both miss the budget by
/// this share.
static constexpr double Tolerance = 0.01;
static constexpr unsigned MaxPinnings = 8;
/// Every job parses the whole of a plan that is one file.
static constexpr size_t MaxCountedFunctionsInOneFile = 2000;

using Pins = DenseMap<const RecordedRegion *, Level>;

/// In modelled seconds, with the back end.
static double costAtPrice(const ModulePlan &M, double Price,
                          const Pins &Pinned) {
  double Cost = M.Time.Total;
  for (const RecordedRegion &R : M.Regions)
    if (std::isfinite(R.Costs[R.At]))
      Cost +=
          R.Costs[Pinned.lookup_or(&R, levelAtPrice(R, Price))] - R.Costs[R.At];
  return std::max(Cost, 0.0);
}

namespace {

/// Each module's part of a budget at one price, in seconds.
struct Shares {
  double Price = 0;
  std::vector<double> Parts;
  double Total = 0;
};

} // namespace

ProgramBudget rbc::shareBudget(ArrayRef<ModulePlan> Summaries, Budget Limit) {
  double Host = 0, Modelled = 0, Real = 0;
  for (const ModulePlan &M : Summaries) {
    Host += M.Time.Host;
    Modelled += M.Time.Total;
    Real += M.Time.Total * M.Time.Pace;
  }
  bool IsClocked = Limit.In == Budget::Seconds;
  double Pace = Modelled > 0 ? Real / Modelled : 1;
  double Available = IsClocked ? Limit.Amount : Limit.Amount * Host;
  Pins Pinned;
  auto PartFor = [&](const ModulePlan &M, double Cost) {
    return IsClocked ? M.Time.Started + Pace * Cost
                     : std::max(Cost - M.Time.Base, 0.0);
  };
  auto SharesAt = [&](double Price) {
    Shares Result{Price, {}};
    for (const ModulePlan &M : Summaries)
      Result.Total +=
          Result.Parts.emplace_back(PartFor(M, costAtPrice(M, Price, Pinned)));
    return Result;
  };

  Shares Under = SharesAt(HighestPrice), Over;
  double Least = Under.Total;
  for (unsigned Round = 0;; ++Round) {
    auto [Low, High] = bisectPrice(
        [&](double Price) { return SharesAt(Price).Total <= Available; });
    Over = SharesAt(Low);
    Under = SharesAt(High);
    if (Round == MaxPinnings ||
        std::min(Available - Under.Total, Over.Total - Available) <=
            Tolerance * Available)
      break;
    for (const ModulePlan &M : Summaries)
      for (const RecordedRegion &R : M.Regions)
        if (Level Lower = levelAtPrice(R, Under.Price);
            Lower != levelAtPrice(R, Over.Price))
          Pinned.try_emplace(&R, Lower);
  }

  // What is left goes to the modules whose steps did not fit. Beyond the floor
  // or the ceiling there are none, and all share alike.
  bool HasSteps = Under.Total <= Available && Available < Over.Total;
  auto InUnit = [&](double Seconds, double OfHost) {
    return IsClocked ? Seconds : OfHost > 0 ? Seconds / OfHost : 0;
  };
  ProgramBudget Result{{}, Under.Price, InUnit(Least, Host)};
  double Auto = 0;
  for (const ModulePlan &M : Summaries) {
    Result.MaxAmount += InUnit(PartFor(M, M.Time.Base + M.Time.Host), Host);
    Auto += InUnit(PartFor(M, M.Time.Auto), Host);
  }
  if (all_of(Summaries, [](const ModulePlan &M) { return M.Time.Auto > 0; }))
    Result.AutoAmount = Auto;
  for (auto [M, Low, High] : zip(Summaries, Under.Parts, Over.Parts)) {
    double Part = Low;
    if (HasSteps)
      Part +=
          (High - Low) * (Available - Under.Total) / (Over.Total - Under.Total);
    else if (Under.Total > 0)
      Part *= Available / Under.Total;
    Result.Amounts.push_back(InUnit(Part, M.Time.Host));
  }
  return Result;
}

static bool hasRoomForCounts(ArrayRef<ModulePlan> Summaries, StringRef Path) {
  size_t Functions = 0;
  for (const ModulePlan &M : Summaries)
    Functions += M.Counts ? M.Counts->Functions.size() : 0;
  if (Functions <= MaxCountedFunctionsInOneFile || namesFolder(Path))
    return true;
  printNote(Path +
            ": too large to hold the profile too; for jobs that lack the " +
            "profile, write the plan to a folder");
  return false;
}

ProgramPlan rbc::planProgram(ArrayRef<ModulePlan> Summaries,
                             const ProgramBudget &Budgets,
                             const Options &Opts) {
  StringMap<unsigned> Namesakes;
  for (const ModulePlan &M : Summaries)
    ++Namesakes[sys::path::filename(M.Source)];
  bool KeepsCounts = hasRoomForCounts(Summaries, Opts.WritePlan);
  ProgramPlan P{Opts.Given, Budgets.Price, {}};
  for (auto [Summary, Share] : zip_equal(Summaries, Budgets.Amounts)) {
    ModulePlan &M = P.Modules.emplace_back();
    M.Source = Summary.Source;
    M.Allotted = std::round(Share * 1e6) / 1e6;
    if (KeepsCounts)
      M.Counts = Summary.Counts;
    // Every job reads this plan, so it holds no more than it must.
    if (Namesakes[sys::path::filename(M.Source)] > 1)
      M.Functions = Summary.Functions;
  }
  return P;
}

/// How often each function's average counter fired, where the program's has 1.
static Expected<StringMap<double>> readHeats(StringRef Path) {
  auto Reader = openProfile(Path);
  if (!Reader)
    return Reader.takeError();
  const ProfileSummary &Summary = (*Reader)->getSummary(/*UseCS=*/false);
  if (!Summary.getTotalCount())
    return createStringError("the profile counted nothing");
  double Average = double(Summary.getTotalCount()) / Summary.getNumCounts();

  StringMap<double> Heats;
  for (const NamedInstrProfRecord &Record : **Reader) {
    // A local function's name follows that of its file.
    double &Heat =
        Heats[Record.Name.substr(Record.Name.find_last_of(":;") + 1)];
    if (!Record.Counts.empty())
      Heat = std::max(Heat, sum_of(Record.Counts, 0.0) / Record.Counts.size() /
                                Average);
  }
  if ((*Reader)->hasError())
    return (*Reader)->getError();
  return Heats;
}

Error rbc::reweigh(MutableArrayRef<ModulePlan> Summaries,
                   StringRef ProfilePath) {
  Expected<StringMap<double>> Heats = readHeats(ProfilePath);
  if (!Heats)
    return createFileError(ProfilePath, Heats.takeError());
  for (ModulePlan &M : Summaries) {
    // Its own counts are older, and no job may take them for these.
    M.Counts.reset();
    // At the top level, run time is weight with its allowance for other input.
    StringMap<std::pair<double, double>> SizesAndWeights;
    for (const RecordedRegion &R : M.Regions) {
      auto &[Size, Weight] = SizesAndWeights[R.Function];
      Size += R.Size.Instructions;
      Weight += R.RunTimes.back();
    }
    for (RecordedRegion &R : M.Regions) {
      auto [Size, Weight] = SizesAndWeights[R.Function];
      if (auto Heat = Heats->find(R.Function);
          Heat != Heats->end() && Size > 0 && Weight > 0)
        for (double &RunTime : R.RunTimes)
          RunTime *= (Heat->second + tuning::UntrainedHeat) * Size / Weight;
    }
  }
  return Error::success();
}
