// Compiles unoptimised bitcode within a budget.

#include "CompileCommands.h"
#include "Program.h"
#include "Serve.h"
#include "rbc/Plan/PlanFile.h"
#include "rbc/Report/Report.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using namespace rbc;

static cl::OptionCategory Own("rbc-opt options");
static cl::list<std::string>
    Inputs(cl::Positional,
           cl::desc("<IR or bitcode>... | <plans or their folders>... | "
                    "compile_commands.json"),
           cl::cat(Own));
static cl::opt<std::string>
    Output("o", cl::init("-"), cl::value_desc("path"),
           cl::desc("The output; for several inputs, a folder"), cl::cat(Own));
static cl::opt<OutputKind> FileType(
    "filetype", cl::desc("What to write (default: by the output's extension)"),
    cl::cat(Own),
    cl::values(clEnumValN(OutputKind::IR, "ll", "LLVM IR as text"),
               clEnumValN(OutputKind::Bitcode, "bc", "LLVM bitcode"),
               clEnumValN(OutputKind::Assembly, "asm", "Assembly"),
               clEnumValN(OutputKind::Object, "obj", "An object file")));
static cl::opt<bool> AsText("S", cl::desc("The same as -filetype=ll"),
                            cl::cat(Own));
static cl::opt<std::string>
    Passes("passes", cl::init("rbc"), cl::value_desc("pipeline"),
           cl::desc("The passes to run, as opt spells them (default: rbc)"),
           cl::cat(Own));
static cl::opt<unsigned> Processes(
    "j", cl::Prefix, cl::value_desc("N"),
    cl::desc("Compile N modules at once (default: one for each core)"),
    cl::cat(Own));
static cl::opt<unsigned> MemoryCap(
    "memory-cap", cl::value_desc("MiB"),
    cl::desc("Hold only as many modules at once as fit in this memory"),
    cl::cat(Own));
static cl::opt<std::string>
    Profile("profile", cl::value_desc("file.profdata"),
            cl::desc("Weigh the functions in earlier plans by this profile"),
            cl::cat(Own));
static cl::opt<bool> Serves(
    "serve",
    cl::desc("Answer JSON-RPC requests on the standard input and output"),
    cl::cat(Own));

/// What a clang job's own clock does not see, with its part of making the plan.
static constexpr double UnmeasuredSecondsPerJob = 0.005;

/// In the order of OutputKind.
static constexpr StringLiteral Extensions[] = {".ll", ".bc", ".s", ".o"};

static OutputKind kindByExtension(StringRef Path) {
  const auto *Found = find(Extensions, sys::path::extension(Path));
  return Found == std::end(Extensions) ? OutputKind::Bitcode
                                       : OutputKind(Found - Extensions);
}

static OutputKind outputKind() {
  if (FileType.getNumOccurrences())
    return FileType;
  return AsText || Output == "-" ? OutputKind::IR : kindByExtension(Output);
}

static WorkerLimits limits() {
  return {hardware_concurrency(Processes).compute_thread_count(),
          MemoryCap ? uint64_t(MemoryCap) << 20 : UINT64_MAX};
}

static Error compileIntoFolder(const Options &Opts) {
  if (Output == "-")
    return createStringError("several inputs need -o with a folder");
  std::vector<Compilation> Modules;
  StringSet<> Taken;
  for (const std::string &Input : Inputs) {
    if (Input == "-")
      return createStringError(
          "the standard input cannot be compiled into a folder");
    SmallString<128> Path(Output);
    sys::path::append(Path, sys::path::stem(Input) +
                                Extensions[unsigned(outputKind())]);
    if (!Taken.insert(Path).second)
      return createFileError(
          Input,
          createStringError("another input is also compiled to " + Path));
    Modules.push_back({Input, Path.str().str(), outputKind(), Passes});
  }
  if (std::error_code EC = sys::fs::create_directories(Output.getValue()))
    return createFileError(Output, EC);
  return compileProgram(std::move(Modules), Opts, limits());
}

static bool holdsPlans(StringRef Path) {
  return Path.ends_with_insensitive(".json") || namesFolder(Path);
}

/// Merges plans, or with a budget makes one for the program that they describe.
static Error combinePlans(Options Opts) {
  if (!all_of(Inputs, holdsPlans))
    return createStringError("the inputs mix plans and modules");
  if (Opts.WritePlan.empty() && Opts.Report.empty())
    return createFileError(
        Inputs.front(),
        createStringError(
            "plans as input need -rbc-write-plan or -rbc-report"));
  bool Shares = Opts.TimeBudget.In != Budget::Auto && !Opts.WritePlan.empty();
  Expected<ProgramPlan> P =
      Inputs.size() == 1 &&
              sys::path::filename(Inputs.front()) == "compile_commands.json"
          ? summariseCommands(Inputs.front(), Opts, limits())
          : readPlans(Inputs, Shares || Opts.WritePlan.empty()
                                  ? Purpose::Consult
                                  : Purpose::Follow);
  if (!P)
    return P.takeError();
  if (!Shares)
    return publish(*P, Opts);

  for (const ModulePlan &M : P->Modules)
    if (M.Allotted)
      return createFileError(
          M.Source,
          createStringError(
              "its plan holds only a budget; use one that a compile wrote"));
  if (!Profile.empty())
    if (Error E = reweigh(P->Modules, Profile))
      return E;
  bool IsClocked = Opts.TimeBudget.In == Budget::Seconds;
  double Unmeasured =
      IsClocked ? UnmeasuredSecondsPerJob * P->Modules.size() : 0;
  ProgramBudget Budgets = shareOrWarn(P->Modules, Opts.TimeBudget, Unmeasured);
  printRange(Budgets, Opts.TimeBudget.In, Unmeasured);
  ProgramPlan Whole = planProgram(P->Modules, Budgets, Opts);
  if (Error E =
          writePlan(Whole, Detail::Plan, std::exchange(Opts.WritePlan, "")))
    return E;
  return publish(*P, Opts);
}

static Error run(const Options &Opts) {
  if (Serves)
    return serveFiles(Inputs, Opts, kindByExtension);
  if (any_of(Inputs, holdsPlans))
    return combinePlans(Opts);
  if (!Profile.empty())
    return createStringError("-profile is for plans; give clang "
                             "-fprofile-instr-use when it makes the bitcode");
  if (Inputs.empty())
    Inputs.push_back("-");
  if (Inputs.size() > 1 || namesFolder(Output))
    return compileIntoFolder(Opts);
  return compile({Inputs.front(), Output, outputKind(), Passes}, Opts);
}

int main(int Argc, char **Argv) {
  InitLLVM Process(Argc, Argv);
  startTool(Argc, Argv,
            "compiles unoptimised bitcode within a budget\n\n"
            "  clang -O2 -Xclang -disable-llvm-passes -emit-llvm -c app.c\n"
            "  rbc-opt -rbc-budget=2s app.bc -o app.o\n"
            "  rbc-opt -rbc-budget=20s -filetype=obj *.bc -o objects\n"
            "  rbc-opt -rbc-budget=20s -rbc-write-plan=plan.json summaries/\n"
            "  rbc-opt -rbc-report=build.html reports/\n"
            "  rbc-opt -serve app.bc\n",
            Own);
  if (Error E = run(Options::fromFlags()))
    return fail(std::move(E));
  return 0;
}
