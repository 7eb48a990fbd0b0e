// Compiles a program for a described machine, runs it there, and counts cycles.

#include "Driver.h"
#include "Program.h"
#include "rbc/Machine/Listing.h"
#include "rbc/Options/Clock.h"
#include "rbc/Options/Files.h"
#include "rbc/Options/Levels.h"
#include "rbc/Simulator/Summary.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <ctime>

using namespace llvm;
using namespace rbc;
using namespace rbc::machine;

static cl::OptionCategory Category("Simulator options");
static cl::opt<std::string> Input(cl::Positional, cl::Required,
                                  cl::desc("<bitcode>"), cl::cat(Category));
static cl::list<std::string>
    Arguments(cl::Positional, cl::desc("[-- <arguments>]"), cl::cat(Category));
static cl::opt<std::string>
    Machine("mdes", cl::init(DefaultMachine.str()), cl::value_desc("machine"),
            cl::desc("impact-1, -2, -4 (default) or -8, or a YAML file"),
            cl::cat(Category));
static cl::list<std::string>
    Overrides("mdes-set", cl::value_desc("field=value"),
              cl::desc("Change one field, as in caches.data.size=4096"),
              cl::cat(Category));
static cl::opt<std::string>
    Passes("passes", cl::init("rbc"), cl::value_desc("pipeline"),
           cl::desc("Optimise with this instead of 'rbc'; may be empty"),
           cl::cat(Category));
static cl::opt<std::string>
    SaveIR("save-ir", cl::value_desc("file"),
           cl::desc("Only write the optimised bitcode, to run with -passes="),
           cl::cat(Category));
static cl::list<std::string>
    Libraries("library", cl::value_desc("file"),
              cl::desc("A shared library that the program needs"),
              cl::cat(Category));
static cl::opt<bool> Verify("verify",
                            cl::desc("Check each schedule and allocation"),
                            cl::cat(Category));
static cl::opt<uint64_t>
    MaxCycles("max-cycles", cl::init(UINT64_MAX), cl::value_desc("N"),
              cl::desc("Stop the program after N cycles, with status 124"),
              cl::cat(Category));
static cl::opt<cl::boolOrDefault>
    Progress("progress",
             cl::desc("Show the cycles of a long run (default: on a terminal)"),
             cl::cat(Category));
static cl::opt<std::string> StatsFile("stats-file", cl::value_desc("file"),
                                      cl::desc("Write the statistics as JSON"),
                                      cl::cat(Category));
static cl::opt<bool> Stats("summary",
                           cl::desc("Print the statistics on standard error"),
                           cl::cat(Category));
static cl::opt<unsigned> Top("top", cl::init(10), cl::value_desc("N"),
                             cl::desc("Rows in each table of the summary"),
                             cl::cat(Category));
static cl::opt<std::string>
    View("view", cl::value_desc("function[:bN]"),
         cl::desc("Show a block, or a function's dearest, cycle by cycle"),
         cl::cat(Category));
static cl::opt<std::string> Listing("listing", cl::value_desc("file"),
                                    cl::desc("Write the machine code"),
                                    cl::cat(Category));
static cl::opt<std::string>
    Trace("trace", cl::value_desc("file"),
          cl::desc("Write a line for each instruction that runs"),
          cl::cat(Category));

static constexpr int CycleLimitStatus = 124;
static constexpr double ProgressSeconds = 5;

/// Fails now, and not after a long run, if \p Path cannot be written. The
/// program may change the current folder, so the path is made absolute.
static Error prepareOutput(std::string &Path) {
  if (Path.empty() || Path == "-")
    return Error::success();
  SmallString<128> Absolute(Path);
  sys::fs::make_absolute(Absolute);
  std::error_code Problem = sys::fs::access(
      sys::fs::exists(Absolute) ? Absolute.str()
                                : sys::path::parent_path(Absolute),
      sys::fs::AccessMode::Write);
  if (sys::fs::is_directory(Absolute))
    Problem = std::make_error_code(std::errc::is_a_directory);
  if (Problem)
    return createFileError(Path, Problem);
  Path = Absolute.str();
  return Error::success();
}

static Error write(StringRef Path, function_ref<void(raw_ostream &)> Print) {
  return Path.empty() ? Error::success() : writeWhole(Path, Print);
}

namespace {
/// What `-view` names.
struct Viewed {
  const Routine *In = nullptr;
  std::optional<unsigned> Number;
};
} // namespace

static Expected<Viewed> findViewed(ArrayRef<Routine> Routines) {
  if (View.empty())
    return Viewed();
  auto [Name, Label] = StringRef(View).rsplit(':');
  const Routine *R = find_if(Routines, [Name = Name](const Routine &R) {
    return R.Source->getName() == Name;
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

static void showViewed(Viewed Wanted, const Statistics &Counted,
                       const Description &MD) {
  const BlockStatistics *Dearest = nullptr;
  for (const BlockStatistics &B : Counted.Blocks)
    if (B.In == Wanted.In && Wanted.Number.value_or(B.Number) == B.Number &&
        (!Dearest || B.Total.Cycles > Dearest->Total.Cycles))
      Dearest = &B;
  if (Dearest)
    printTimeline(errs(), *Dearest, MD);
  else
    errs() << View << " never ran\n";
}

static RunOptions runOptions() {
  RunOptions Opts;
  Opts.Arguments = {sys::path::stem(Input).str()};
  append_range(Opts.Arguments, Arguments);
  Opts.CycleLimit = MaxCycles;
  if (Progress == cl::BOU_TRUE ||
      (Progress == cl::BOU_UNSET && sys::Process::StandardErrIsDisplayed()))
    Opts.Progress = [Due = cpuSeconds() +
                           (Progress == cl::BOU_TRUE ? 0 : ProgressSeconds)](
                        uint64_t Cycles) mutable {
      if (cpuSeconds() < Due)
        return;
      errs() << formatv("rbc-sim: {0:N} cycles\n", Cycles);
      Due = cpuSeconds() + ProgressSeconds;
    };
  return Opts;
}

static Expected<RunResult>
runTraced(const Module &M, ArrayRef<Routine> Routines, const Description &MD) {
  RunOptions Opts = runOptions();
  if (Trace.empty())
    return simulate(M, Routines, MD, Opts);
  // The trace of a run that fails is kept: it shows how the run got there.
  std::optional<Expected<RunResult>> Result;
  if (Error E = writeWhole(Trace, [&](raw_ostream &OS) {
        Opts.Trace = &OS;
        Result = simulate(M, Routines, MD, Opts);
      }))
    return Result ? joinErrors(Result->takeError(), std::move(E))
                  : std::move(E);
  return std::move(*Result);
}

static Error run(Module &M, const Description &MD, int &Status) {
  HostSeconds Host;
  Host.Optimising = cpuSeconds();
  const Options &Opts = Options::fromFlags();
  CompileOptions Compiling;
  Compiling.Verify = Verify;
  Compiling.LevelOf = [&](const Function &F) {
    return recordedLevel(F).value_or(Opts.UniformLevel.value_or(LoopOpt));
  };
  std::vector<Routine> Routines;
  if (Error E = compileProgram(M, MD, Compiling).moveInto(Routines))
    return E;
  Host.Scheduling = cpuSeconds() - Host.Optimising;
  Viewed Wanted;
  if (Error E = findViewed(Routines).moveInto(Wanted))
    return E;
  if (Error E = write(Listing, [&](raw_ostream &OS) {
        for (const Routine &R : Routines)
          printListing(OS, R);
      }))
    return E;

  Expected<RunResult> Run = runTraced(M, Routines, MD);
  if (!Run)
    return Run.takeError();
  Host.Running = cpuSeconds() - Host.Optimising - Host.Scheduling;
  Status = Run->ExitStatus.value_or(CycleLimitStatus);
  if (!Run->ExitStatus) {
    fflush(nullptr);
    errs() << formatv("rbc-sim: stopped at the limit of {0:N} cycles\n",
                      uint64_t(MaxCycles));
  }
  Summary Results(*Run, MD, Opts, Compiling, Host);
  if (Stats)
    Results.printText(errs(), Top);
  if (Wanted.In)
    showViewed(Wanted, Run->Counted, MD);
  return write(StatsFile, [&](raw_ostream &OS) { Results.printJSON(OS); });
}

static Error prepare() {
  for (const std::string &Library : Libraries)
    if (std::string Why;
        sys::DynamicLibrary::LoadLibraryPermanently(Library.c_str(), &Why))
      return createStringError(Why);
  return joinErrors(prepareOutput(StatsFile), prepareOutput(Trace));
}

int main(int Argc, char **Argv) {
  startTool(Argc, Argv,
            "Runs a program on an IMPACT-style machine\n\n"
            "  clang -O2 -Xclang -disable-llvm-passes -emit-llvm -c app.c\n"
            "  rbc-sim -mdes=impact-8 -summary app.bc -- ARGS\n",
            Category);
  Expected<Description> MD = Description::load(Machine, Overrides);
  if (!MD)
    return fail(MD.takeError());
  if (Error E = prepare())
    return fail(std::move(E));
  LLVMContext Context;
  Expected<std::unique_ptr<Module>> M = readModule(Input, Context);
  if (!M)
    return fail(M.takeError());
  if (Error E = optimiseForMachine(**M, *MD, Passes))
    return fail(std::move(E));
  if (!SaveIR.empty()) {
    // Or else a program at level 0 would be refused, as if it came from -O0.
    for (Function &F : **M)
      if (recordedLevel(F) == NoOpt)
        F.removeFnAttr(Attribute::OptimizeNone);
    Error E = write(SaveIR, [&](raw_ostream &OS) {
      WriteBitcodeToFile(**M, OS, /*ShouldPreserveUseListOrder=*/true);
    });
    return E ? fail(std::move(E)) : 0;
  }

  int Status = 0;
  if (Error E = run(**M, *MD, Status))
    Status = fail(createFileError(Input, std::move(E)));
  outs().flush();
  // The program has flushed what it meant to, and may have closed any file.
  _Exit(Status);
}
