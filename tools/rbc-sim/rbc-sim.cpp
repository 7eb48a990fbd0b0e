// Compiles a program for a described machine, runs it there, and counts cycles.

#include "Driver.h"
#include "Plot.h"
#include "Program.h"
#include "Sources.h"
#include "Sweep.h"
#include "rbc/Options/Clock.h"
#include "rbc/Options/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using namespace rbc;
using namespace rbc::machine;

static cl::OptionCategory Category("Simulator options");
static cl::list<std::string>
    Inputs(cl::Positional, cl::OneOrMore,
           cl::desc("<C, C++ or bitcode files> [-- <arguments>]"),
           cl::cat(Category));

// The program.
static cl::list<std::string> Macros("D", cl::Prefix, cl::value_desc("macro"),
                                    cl::desc("Define a macro for the sources"),
                                    cl::cat(Category));
static cl::list<std::string> Includes("I", cl::Prefix, cl::value_desc("folder"),
                                      cl::desc("Search a folder for headers"),
                                      cl::cat(Category));
static cl::list<std::string> CompilerFlags("cflags", cl::value_desc("flags"),
                                           cl::desc("More flags for clang"),
                                           cl::cat(Category));
static cl::opt<std::string> Profile(
    "profile", cl::value_desc("file|none"),
    cl::desc("Compile the sources with this profile, and do not train them"),
    cl::cat(Category));
static cl::opt<std::string>
    Training("train", cl::value_desc("arguments"),
             cl::desc("Take the profile with other arguments"),
             cl::cat(Category));
static cl::list<std::string>
    Libraries("library", cl::value_desc("file"),
              cl::desc("A shared library that the program needs"),
              cl::cat(Category));
static cl::opt<std::string>
    Passes("passes", cl::init("rbc"), cl::value_desc("pipeline"),
           cl::desc("Optimise with this instead of 'rbc'; may be empty"),
           cl::cat(Category));

// The machine, and the run.
static cl::opt<std::string>
    Machine("mdes", cl::init(DefaultMachine.str()), cl::value_desc("machine"),
            cl::desc("impact-1, -2, -4 (default) or -8, or a YAML file"),
            cl::cat(Category));
static cl::list<std::string>
    Overrides("mdes-set", cl::value_desc("field=value"),
              cl::desc("Change one field, as in caches.data.size=4096"),
              cl::cat(Category));
static cl::list<std::string> Sweeps(
    "sweep", cl::value_desc("field=v,v"),
    cl::desc("Run once for each value of a field, of mdes, or of rbc-OPTION"),
    cl::cat(Category));
static cl::opt<unsigned>
    Jobs("j", cl::Prefix, cl::value_desc("N"),
         cl::desc("Use at most N processes (default: one for each core)"),
         cl::cat(Category));
static cl::list<std::string>
    Measured("measure", cl::value_desc("function"),
             cl::desc("Count only this function and all that it calls"),
             cl::cat(Category));
static cl::opt<bool>
    Verify("verify", cl::desc("Check the machine code, before and as it runs"),
           cl::cat(Category));
static cl::opt<uint64_t>
    MaxCycles("max-cycles", cl::init(UINT64_MAX), cl::value_desc("N"),
              cl::desc("Stop the program after N cycles, with status 124"),
              cl::cat(Category));
static cl::opt<cl::boolOrDefault>
    Progress("progress",
             cl::desc("Show the cycles of a long run (default: on a terminal)"),
             cl::cat(Category));

// The results.
static cl::opt<std::string> StatsFile("stats-file", cl::value_desc("file"),
                                      cl::desc("Write the statistics as JSON"),
                                      cl::cat(Category));
static cl::opt<std::string> CSVFile("csv", cl::value_desc("file"),
                                    cl::desc("Write a row for each run"),
                                    cl::cat(Category));
static cl::opt<std::string> PlotFile("plot", cl::value_desc("file.svg"),
                                     cl::desc("Draw the sweep"),
                                     cl::cat(Category));
static cl::opt<std::string> PlotKey("plot-key", cl::init("cycles"),
                                    cl::value_desc("column"),
                                    cl::desc("What to draw (default: cycles)"),
                                    cl::cat(Category));
static cl::opt<bool> Stats("summary",
                           cl::desc("Print the statistics on standard error"),
                           cl::cat(Category));
static cl::opt<unsigned> Top("top", cl::init(10), cl::value_desc("N"),
                             cl::desc("Rows in each table of the summary"),
                             cl::cat(Category));
static cl::opt<std::string>
    View("view", cl::value_desc("function[:bN]"),
         cl::desc("Show a block, or a function's costliest, cycle by cycle"),
         cl::cat(Category));
static cl::opt<unsigned>
    Iterations("iterations", cl::init(3), cl::value_desc("N"),
               cl::desc("Runs of the block in the timeline of -view"),
               cl::cat(Category));
static cl::opt<std::string> Listing("listing", cl::value_desc("file"),
                                    cl::desc("Write the machine code"),
                                    cl::cat(Category));
static cl::opt<std::string>
    Trace("trace", cl::value_desc("file"),
          cl::desc("Write a line for each instruction that runs"),
          cl::cat(Category));
static cl::opt<std::string>
    SaveIR("save-ir", cl::value_desc("file"),
           cl::desc("Only write the optimised bitcode, to run with -passes="),
           cl::cat(Category));

static constexpr double ProgressSeconds = 5;
static constexpr unsigned MaxIterations = 1000;
/// Under -max-cycles, a training run gets a second, and another for each so
/// many cycles.
static constexpr uint64_t CyclesPerTrainingSecond = 100'000'000;

using Words = std::vector<std::string>;

static Words tokenize(StringRef Text) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Tokens;
  cl::TokenizeGNUCommandLine(Text, Saver, Tokens);
  return {Tokens.begin(), Tokens.end()};
}

static std::string quote(ArrayRef<std::string> Command) {
  std::string Text;
  raw_string_ostream OS(Text);
  interleave(
      Command, OS, [&](StringRef Word) { sys::printArg(OS, Word, false); },
      " ");
  return Text;
}

/// Parses the flags, and returns the program's arguments from its name on.
static Words parseCommandLine(ArrayRef<const char *> Command) {
  SmallVector<const char *> Own(Command);
  Words Arguments;
  auto SplitAtDashes = [&] {
    auto *Dashes = find(Own, StringRef("--"));
    if (Dashes != Own.end())
      Arguments.insert(Arguments.begin(), Dashes + 1, Own.end());
    Own.erase(Dashes, Own.end());
  };
  // An @FILE may hold the dashes too. Its errors are reported below.
  SplitAtDashes();
  BumpPtrAllocator Memory;
  consumeError(cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                   .expandResponseFiles(Own));
  SplitAtDashes();
  startTool(Own.size(), Own.data(),
            "Runs a program on an IMPACT-style machine\n\n"
            "  rbc-sim -mdes=impact-8 -rbc-level=6 -summary a.c b.c -- ARGS\n"
            "  rbc-sim -sweep=caches.data.size=16384,49152 -csv=t.csv a.c\n",
            Category);
  Arguments.insert(Arguments.begin(), sys::path::stem(Inputs.front()).str());
  return Arguments;
}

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

static Error checkFlags() {
  for (const auto *Single : {&View, &Listing, &Trace, &SaveIR})
    if (!Sweeps.empty() && !Single->empty())
      return createStringError("-" + Single->ArgStr +
                               " shows one run, so it cannot go with -sweep");
  if (!PlotFile.empty() && Sweeps.empty())
    return createStringError("-plot needs a -sweep to draw");
  if (!PlotFile.empty() && sys::path::has_extension(PlotFile) &&
      !sys::path::extension(PlotFile).equals_insensitive(".svg"))
    return createStringError("-plot writes SVG, so name the file *.svg");
  if (Iterations < 1 || Iterations > MaxIterations)
    return createStringError("-iterations: expected 1 to " +
                             Twine(MaxIterations));
  for (auto *Output : {&StatsFile, &CSVFile, &PlotFile, &Trace})
    if (Error E = prepareOutput(*Output))
      return E;
  return Error::success();
}

static Error loadLibraries() {
  for (std::string &Library : Libraries) {
    // The loader would look for a bare name only among the system's libraries.
    if (SmallString<128> Path; !sys::fs::real_path(Library, Path))
      Library = Path.str();
    if (std::string Why;
        sys::DynamicLibrary::LoadLibraryPermanently(Library.c_str(), &Why))
      return createStringError(Why);
  }
  return Error::success();
}

static unsigned numJobs() {
  return hardware_concurrency(Jobs).compute_thread_count();
}

static ProgramSources programSources(const Words &Arguments) {
  ProgramSources Program{Inputs, {}, Libraries, Profile, Arguments};
  for (const std::string &Macro : Macros)
    Program.CompilerFlags.push_back("-D" + Macro);
  for (const std::string &Folder : Includes)
    Program.CompilerFlags.push_back("-I" + Folder);
  for (const std::string &Flags : CompilerFlags)
    append_range(Program.CompilerFlags, tokenize(Flags));
  if (Training.getNumOccurrences()) {
    Program.TrainingArguments.resize(1);
    append_range(Program.TrainingArguments, tokenize(Training));
  }
  if (MaxCycles.getNumOccurrences())
    Program.TrainingSeconds =
        std::min<uint64_t>(1 + MaxCycles / CyclesPerTrainingSecond, INT_MAX);
  Program.Jobs = numJobs();
  return Program;
}

/// All but the machine.
static Experiment baseExperiment(const Words &Command, const Words &Arguments) {
  Experiment X{{}, Options::fromFlags(), Passes, {}, {}};
  X.Settings = {{"command", quote(Command)},
                {"inputs", quote(Inputs)},
                {"arguments", quote(ArrayRef(Arguments).drop_front())},
                {"passes", Passes}};
  X.Run.Arguments = Arguments;
  X.Run.CycleLimit = MaxCycles;
  X.Run.MeasuresFunctions = !Measured.empty();
  X.Run.Verify = Verify;
  if (Progress == cl::BOU_TRUE ||
      (Progress == cl::BOU_UNSET && Sweeps.empty() &&
       sys::Process::StandardErrIsDisplayed()))
    X.Run.Progress = [Due = Progress == cl::BOU_TRUE ? 0 : ProgressSeconds](
                         uint64_t Cycles) mutable {
      if (cpuSeconds() < Due)
        return;
      errs() << formatv("rbc-sim: {0:N} cycles\n", Cycles);
      Due = cpuSeconds() + ProgressSeconds;
    };
  return X;
}

/// Returns no outcome under -save-ir.
static Expected<std::vector<Outcome>>
runPoints(Module &M, ArrayRef<SweepPoint> Points, SharedInput &Input) {
  Reports Wanted{std::nullopt, View, Iterations, Listing, Trace};
  if (Stats)
    Wanted.SummaryRows = Top;
  if (!Sweeps.empty())
    return runSweep(M, Points, Wanted, Input, numJobs());

  const Experiment &X = Points.front().Setup;
  if (Error E = optimiseForMachine(M, X.MD, X.Passes, X.Compiler))
    return E;
  if (!SaveIR.empty()) {
    if (Error E = saveOptimised(M, SaveIR))
      return E;
    return std::vector<Outcome>();
  }
  if (Error E = Input.attach(/*OwnsTerminal=*/true))
    return E;
  Expected<Outcome> Ran = runExperiment(M, X, Wanted);
  if (!Ran)
    return createFileError(Inputs.front(), Ran.takeError());
  return std::vector{std::move(*Ran)};
}

static Error write(StringRef Path, function_ref<void(raw_ostream &)> Print) {
  return Path.empty() ? Error::success() : writeWhole(Path, Print);
}

static Error writeResults(const std::vector<Axis> &Axes,
                          ArrayRef<SweepPoint> Points,
                          ArrayRef<Outcome> Outcomes) {
  if (Error E = write(StatsFile, [&](raw_ostream &OS) {
        OS << (Axes.empty() ? "" : "[\n");
        interleave(
            Outcomes, OS, [&](const Outcome &Ran) { OS << Ran.JSON; }, ",\n");
        OS << (Axes.empty() ? "" : "]\n");
      }))
    return E;
  if (Axes.empty() && CSVFile.empty())
    return Error::success();
  ResultTable Table(Axes);
  for (auto [Point, Ran] : zip_equal(Points, Outcomes)) {
    Expected<json::Value> Result = json::parse(Ran.JSON);
    if (!Result) {
      consumeError(Result.takeError());
      return createStringError("a run ended without results; the program may "
                               "have called exec, or closed their file");
    }
    Table.add(Point.Values, *Result);
  }
  if (!Axes.empty() &&
      !is_contained(
          {StringRef(StatsFile), StringRef(CSVFile), StringRef(PlotFile)}, "-"))
    Table.printText(outs());
  if (Error E = write(CSVFile, [&](raw_ostream &OS) { Table.printCSV(OS); }))
    return E;
  if (PlotFile.empty())
    return Error::success();
  Expected<std::string> Drawing = plot(Table, PlotKey);
  if (!Drawing)
    return Drawing.takeError();
  return write(PlotFile, [&](raw_ostream &OS) { OS << *Drawing; });
}

/// Returns the program's exit status; in a sweep, the first that is not 0.
static Expected<int> run(const Words &Command, const Words &Arguments,
                         LLVMContext &Context) {
  Expected<std::vector<Axis>> Axes = parseAxes(Sweeps);
  if (!Axes)
    return Axes.takeError();
  auto Points =
      makePoints(*Axes, baseExperiment(Command, Arguments), Machine, Overrides);
  if (!Points)
    return Points.takeError();
  if (Error E = joinErrors(checkFlags(), loadLibraries()))
    return E;

  SharedInput Input;
  auto Built = buildProgram(programSources(Arguments), Input, Context);
  if (!Built)
    return Built.takeError();
  // The context owns it from here on. To free it would only take time.
  Module &M = *Built->release();
  if (Error E = markMeasured(M, Measured))
    return E;
  Expected<std::vector<Outcome>> Outcomes = runPoints(M, *Points, Input);
  if (!Outcomes)
    return Outcomes.takeError();
  if (!Outcomes->empty())
    if (Error E = writeResults(*Axes, *Points, *Outcomes))
      return E;
  for (const Outcome &Ran : *Outcomes)
    if (Ran.Status)
      return Ran.Status;
  return 0;
}

int main(int Argc, const char **Argv) {
  Words Arguments = parseCommandLine(ArrayRef(Argv, Argc));
  LLVMContext Context;
  Expected<int> Result = run({Argv, Argv + Argc}, Arguments, Context);
  int Status = Result ? *Result : fail(Result.takeError());
  outs().flush();
  // The program has flushed what it meant to, and may have closed any file.
  _Exit(Status);
}
