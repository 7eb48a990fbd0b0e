#include "Sweep.h"
#include "Program.h"
#include "Workers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/WithColor.h"
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;
using namespace rbc;
using namespace rbc::machine;

static constexpr size_t MaxPoints = 10000;
static constexpr StringLiteral MachineAxis = "mdes", OptionPrefix = "rbc-";
static constexpr StringLiteral SweepSetting = "point";

Expected<std::vector<Axis>> machine::parseAxes(ArrayRef<std::string> Texts) {
  std::vector<Axis> Axes;
  size_t NumPoints = 1;
  for (StringRef Text : Texts) {
    auto [Name, List] = Text.split('=');
    Axis Next{Name.ltrim('-').trim().str(), {}};
    for (StringRef Value : split(List, ','))
      Next.Values.push_back(Value.trim().str());
    if (Next.Name.empty() || Next.Values.empty() ||
        is_contained(Next.Values, "") || List.ends_with(","))
      return createStringError("-sweep=" + Text +
                               ": expected FIELD=VALUE,VALUE");
    if (any_of(Axes, [&](const Axis &A) { return A.Name == Next.Name; }))
      return createStringError("-sweep: '" + Next.Name + "' is given twice");
    if ((NumPoints *= Next.Values.size()) > MaxPoints)
      return createStringError("-sweep: more than " + Twine(MaxPoints) +
                               " points");
    Axes.push_back(std::move(Next));
  }
  return Axes;
}

static Error configure(SweepPoint &Point, ArrayRef<Axis> Axes,
                       StringRef Machine, std::vector<std::string> Overrides) {
  Experiment &X = Point.Setup;
  SmallVector<std::string> Own;
  for (auto [A, Value] : zip_equal(Axes, Point.Values)) {
    StringRef Setting = Own.emplace_back(A.Name + "=" + Value);
    if (A.Name == MachineAxis)
      Machine = Value;
    else if (!Setting.consume_front(OptionPrefix))
      Overrides.emplace_back(Setting);
    else if (Error E = X.Compiler.parse(Setting))
      return createStringError("-sweep: " + toString(std::move(E)));
  }
  if (!Own.empty())
    X.Settings[SweepSetting.str()] = join(Own, " ");
  for (auto &[Name, Value] : X.Compiler.Given)
    X.Settings[(OptionPrefix + Name).str()] = Value;
  return Description::load(Machine, Overrides).moveInto(X.MD);
}

static void warnOfIdleWidth(ArrayRef<SweepPoint> Points) {
  std::set<std::pair<unsigned, unsigned>> Said;
  for (const SweepPoint &Point : Points)
    if (unsigned Width = Point.Setup.MD.IssueWidth,
        Units = Point.Setup.MD.unitLimit();
        Units < Width && Said.emplace(Width, Units).second)
      WithColor::warning(errs(), "rbc")
          << "the machine's " << Units
          << " units cannot fill an issue width of " << Width
          << "; set 'units' too, or start from a wider machine\n";
}

Expected<std::vector<SweepPoint>>
machine::makePoints(ArrayRef<Axis> Axes, const Experiment &Base,
                    StringRef Machine, ArrayRef<std::string> Overrides) {
  std::vector<SweepPoint> Points = {{{}, Base}};
  for (const Axis &A : Axes)
    for (const SweepPoint &Shorter : std::exchange(Points, {}))
      for (const std::string &Value : A.Values)
        Points.emplace_back(Shorter).Values.push_back(Value);
  for (SweepPoint &Point : Points)
    if (Error E = configure(Point, Axes, Machine, Overrides))
      return E;
  warnOfIdleWidth(Points);
  return Points;
}

/// Whether the optimiser would do the same for both.
static bool shareIR(const Experiment &A, const Experiment &B) {
  return !StringRef(B.Settings.at(SweepSetting.str())).contains(OptionPrefix) &&
         attributesFor(A.MD) == attributesFor(B.MD);
}

/// Runs in a worker. The result is the status, a line break and the JSON.
static Error runPoint(Module &M, bool IsOptimised, const Experiment &X,
                      const Reports &Wanted, const SharedInput &Input,
                      raw_ostream &Result) {
  if (!IsOptimised)
    if (Error E = optimiseForMachine(M, X.MD, X.Passes, X.Compiler))
      return E;
  if (Error E = Input.attach())
    return E;
  int Nowhere = open("/dev/null", O_WRONLY);
  dup2(Nowhere, STDOUT_FILENO);
  close(Nowhere);
  Expected<Outcome> Ran = runExperiment(M, X, Wanted);
  if (!Ran)
    return createFileError(M.getModuleIdentifier(), Ran.takeError());
  Result << Ran->Status << '\n' << Ran->JSON;
  return Error::success();
}

Expected<std::vector<Outcome>>
machine::runSweep(Module &M, ArrayRef<SweepPoint> Points, const Reports &Wanted,
                  SharedInput &Input, unsigned Jobs) {
  const Experiment &First = Points.front().Setup;
  bool IsOptimised = all_of(
      Points, [&](const SweepPoint &P) { return shareIR(First, P.Setup); });
  if (IsOptimised)
    if (Error E = optimiseForMachine(M, First.MD, First.Passes, First.Compiler))
      return E;
  if (Error E = Input.prepare())
    return E;

  std::vector<Outcome> Outcomes(Points.size());
  std::vector<Job> Work;
  for (auto [Point, Ran] : zip_equal(Points, Outcomes))
    Work.push_back({Point.Setup.Settings.at(SweepSetting.str()), 0,
                    [&, &X = Point.Setup](raw_ostream &Result) {
                      return runPoint(M, IsOptimised, X, Wanted, Input, Result);
                    },
                    nullptr,
                    [&Ran = Ran](StringRef Result, double) {
                      auto [Status, JSON] = Result.split('\n');
                      Status.getAsInteger(10, Ran.Status);
                      Ran.JSON = JSON;
                      return Error::success();
                    }});
  if (Error E = runJobs(Work, {Jobs}, "Simulating"))
    return E;
  return Outcomes;
}
