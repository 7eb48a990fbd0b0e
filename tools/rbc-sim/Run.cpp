#include "Run.h"
#include "Program.h"
#include "rbc/Machine/Listing.h"
#include "rbc/Options/Clock.h"
#include "rbc/Options/Files.h"
#include "rbc/Options/Levels.h"
#include "rbc/Simulator/Timeline.h"
#include "rbc/Simulator/Trace.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace rbc;
using namespace rbc::machine;

namespace {
/// What `-view` names.
struct Viewed {
  const Routine *In = nullptr;
  std::optional<unsigned> Number;
};
} // namespace

static Expected<Viewed> findViewed(StringRef View, ArrayRef<Routine> Routines) {
  if (View.empty())
    return Viewed();
  auto [Name, Label] = View.rsplit(':');
  if (Name.ends_with(":")) {
    Name = View;
    Label = "";
  }
  const Routine *R = find_if(Routines, [Name = Name](const Routine &R) {
    return isNamed(*R.Source, Name);
  });
  if (R == Routines.end())
    return createStringError("-view: there is no function '" + Name +
                             "'; it may have been inlined");
  if (Label.empty())
    return Viewed{R, std::nullopt};
  unsigned Number;
  if (!Label.consume_front("b") || Label.getAsInteger(10, Number) ||
      Number >= R->Blocks.size())
    return createStringError("-view: '" + Name + "' has the blocks b0 to b" +
                             Twine(R->Blocks.size() - 1));
  return Viewed{R, Number};
}

/// The block that was asked for, or else the one with the most cycles.
static const BlockStatistics *blockToShow(Viewed Wanted,
                                          const Statistics &Counted) {
  const BlockStatistics *Best = nullptr;
  for (const BlockStatistics &B : Counted.Blocks)
    if (B.In == Wanted.In && Wanted.Number.value_or(B.Number) == B.Number &&
        (!Best || B.Total.Cycles > Best->Total.Cycles))
      Best = &B;
  return Best;
}

static Expected<RunResult> runTraced(const Module &M,
                                     ArrayRef<Routine> Routines,
                                     const Description &MD, RunOptions Opts,
                                     StringRef Trace) {
  if (Trace.empty())
    return simulate(M, Routines, MD, Opts);
  // The trace of a run that fails is kept: it shows how the run got there.
  std::optional<Expected<RunResult>> Result;
  if (Error E = writeWhole(Trace, [&](raw_ostream &OS) {
        TraceWriter Writer(OS);
        Opts.Observers.push_back(&Writer);
        Result = simulate(M, Routines, MD, Opts);
      }))
    return Result ? joinErrors(Result->takeError(), std::move(E))
                  : std::move(E);
  return std::move(*Result);
}

Expected<Outcome> machine::runExperiment(Module &M, const Experiment &X,
                                         const Reports &Wanted) {
  HostSeconds Host;
  Host.Optimising = cpuSeconds();
  CompileOptions Compiling;
  Compiling.Verify = X.Run.Verify;
  Compiling.LevelOf = [&](const Function &F) {
    return recordedLevel(F).value_or(X.Compiler.UniformLevel.value_or(LoopOpt));
  };
  std::vector<Routine> Routines;
  if (Error E = compileProgram(M, X.MD, Compiling).moveInto(Routines))
    return E;
  Host.Scheduling = cpuSeconds() - Host.Optimising;
  Viewed Shown;
  if (Error E = findViewed(Wanted.View, Routines).moveInto(Shown))
    return E;
  if (!Wanted.Listing.empty())
    if (Error E = writeWhole(Wanted.Listing, [&](raw_ostream &OS) {
          for (const Routine &R : Routines)
            printListing(OS, R);
        }))
      return E;

  RunOptions Opts = X.Run;
  std::optional<Timeline> Recorder;
  if (Shown.In)
    Opts.Observers.push_back(&Recorder.emplace(*Shown.In, Wanted.Iterations));
  Expected<RunResult> Run = runTraced(M, Routines, X.MD, Opts, Wanted.Trace);
  if (!Run)
    return Run.takeError();
  Host.Running = cpuSeconds() - Host.Optimising - Host.Scheduling;

  // One write, so that the runs of a sweep do not mix their lines.
  buffer_ostream Messages(errs());
  if (!Run->ExitStatus) {
    fflush(nullptr);
    Messages << formatv("rbc-sim: stopped at the limit of {0:N} cycles\n",
                        Opts.CycleLimit);
  }
  if (Run->Counted.Blocks.empty())
    WithColor::warning(Messages, "rbc") << "the code to measure never ran\n";
  Summary Results(*Run, X.MD, X.Compiler, Compiling, Host);
  if (Wanted.SummaryRows)
    Results.printText(Messages, *Wanted.SummaryRows);
  if (const BlockStatistics *B = blockToShow(Shown, Run->Counted)) {
    printCommonestPass(Messages, *B, X.MD);
    Recorder->print(Messages, B->Number, X.MD);
  } else if (Shown.In) {
    Messages << Wanted.View << " never ran\n";
  }
  Outcome Result{Run->ExitStatus.value_or(CycleLimitStatus), ""};
  raw_string_ostream OS(Result.JSON);
  Results.printJSON(OS, X.Settings);
  return Result;
}
