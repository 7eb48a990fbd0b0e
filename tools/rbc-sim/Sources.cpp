#include "Sources.h"
#include "Driver.h"
#include "Workers.h"
#include "rbc/Options/Files.h"
#include "rbc/Simulator/Simulator.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace rbc;
using namespace rbc::machine;

using Command = std::vector<std::string>;

static bool isSource(StringRef File) {
  return is_contained(
      {".c", ".i", ".C", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".ii"},
      sys::path::extension(File));
}

/// Runs one of LLVM's tools, which prints its own errors.
static Error runTool(const Command &Words, const Twine &Failure) {
  std::string Tool = RBC_LLVM_TOOLS "/" + Words.front(), Why;
  SmallVector<StringRef> Arguments = {Tool};
  append_range(Arguments, drop_begin(Words));
  if (!sys::ExecuteAndWait(Tool, Arguments, std::nullopt, {""}, 0, 0, &Why))
    return Error::success();
  return createStringError(Why.empty() ? Failure : Tool + ": " + Why);
}

namespace {

class Builder {
public:
  Builder(const ProgramSources &Program, StringRef Folder)
      : Program(Program), Folder(Folder) {}

  /// Compiles each source with \p Flags, and returns the outputs in the place
  /// of the sources among the program's files.
  Expected<Command> compile(const Command &Flags, StringRef Suffix) const;
  /// Returns the merged profile; NoProfile if the run leaves none.
  Expected<std::string> train(SharedInput &Input) const;

private:
  std::string scratch(const Twine &Name) const {
    return (Folder + "/" + Name).str();
  }
  Error buildInstrumented(StringRef Executable) const;

  const ProgramSources &Program;
  StringRef Folder;
};

} // namespace

static Job jobWithoutResult(std::string Name, std::function<Error()> Work) {
  return {std::move(Name), 0, [Work](raw_ostream &) { return Work(); }, nullptr,
          [](StringRef, double) { return Error::success(); }};
}

Expected<Command> Builder::compile(const Command &Flags,
                                   StringRef Suffix) const {
  Command Outputs = Program.Files;
  std::vector<Job> Jobs;
  for (auto [Number, File] : enumerate(Program.Files)) {
    if (!isSource(File))
      continue;
    Outputs[Number] = scratch(Twine(Number) + Suffix);
    Command Words = {"clang", "-O2", "-gline-tables-only", "-DRBC_SIM"};
    append_range(Words,
                 concat<const std::string>(Program.CompilerFlags, Flags));
    append_values(Words, "-Qunused-arguments", "-c", File, "-o",
                  Outputs[Number]);
    Jobs.push_back(jobWithoutResult(File, [Words, File = File] {
      return runTool(Words, File + ": clang cannot compile it");
    }));
  }
  if (Error E = runJobs(Jobs, {Program.Jobs}, "Compiling"))
    return E;
  return Outputs;
}

Error Builder::buildInstrumented(StringRef Executable) const {
  Expected<Command> Objects = compile({"-w", "-fprofile-instr-generate"}, ".o");
  if (!Objects)
    return Objects.takeError();
  std::string Markers = scratch("markers.cpp");
  if (Error E = writeWhole(Markers, [](raw_ostream &OS) {
        for (StringRef Name : {StartMarker, StopMarker})
          OS << "extern \"C\" [[gnu::weak]] void " << Name << "() {}\n";
      }))
    return E;
  Command Words = {
      "clang++", "-O1",           "-w", "-fprofile-instr-generate", Markers,
      "-o",      Executable.str()};
  append_range(Words, *Objects);
  for (const std::string &Library : Program.Libraries)
    if (sys::path::is_absolute(Library))
      append_values(Words, Library, "-Xlinker", "-rpath", "-Xlinker",
                    sys::path::parent_path(Library).str());
    else
      Words.push_back("-l:" + Library);
  return runTool(Words, "cannot link the program; add the files that it lacks, "
                        "or name its libraries with -library");
}

Expected<std::string> Builder::train(SharedInput &Input) const {
  std::string Executable = scratch("program"), Raw = scratch("profraw");
  if (Error E = buildInstrumented(Executable))
    return E;
  if (Error E = Input.prepare())
    return E;
  Job Training = jobWithoutResult("the training run", [&]() -> Error {
    if (Error E = Input.attach())
      return E;
    setenv("LLVM_PROFILE_FILE", Raw.c_str(), /*overwrite=*/true);
    // The simulated run shows the program's output and status.
    sys::ExecuteAndWait(
        Executable, to_vector_of<StringRef>(Program.TrainingArguments),
        std::nullopt, {std::nullopt, "", ""}, Program.TrainingSeconds);
    return Error::success();
  });
  if (Error E = runJobs(Training, {}, "Training"))
    return E;
  if (uint64_t Size; sys::fs::file_size(Raw, Size) || !Size) {
    WithColor::warning(errs(), "rbc")
        << "the native training run did not exit normally, so the program is "
           "compiled without a profile\n";
    return NoProfile.str();
  }
  std::string Merged = scratch("profdata");
  if (Error E = runTool({"llvm-profdata", "merge", Raw, "-o", Merged},
                        "cannot merge the training run's profile"))
    return E;
  return Merged;
}

static Expected<std::unique_ptr<Module>>
linkModules(const Command &Paths, const Command &Names, LLVMContext &Context) {
  std::unique_ptr<Module> Whole;
  for (auto [Path, Name] : zip_equal(Paths, Names)) {
    auto Next = readModule(Path, Context, Name);
    if (!Next)
      return Next.takeError();
    (*Next)->setModuleIdentifier(Name);
    if (!Whole)
      Whole = std::move(*Next);
    else if (Linker::linkModules(*Whole, std::move(*Next)))
      return createStringError(Name + ": cannot link it");
  }
  return Whole;
}

Expected<std::unique_ptr<Module>>
machine::buildProgram(const ProgramSources &Program, SharedInput &Input,
                      LLVMContext &Context) {
  if (none_of(Program.Files, isSource)) {
    if (!Program.Profile.empty() && Program.Profile != NoProfile)
      return createStringError("-profile applies to C and C++ sources; bitcode "
                               "gets its profile from clang");
    return linkModules(Program.Files, Program.Files, Context);
  }
  SmallString<128> Folder;
  if (std::error_code EC = sys::fs::createUniqueDirectory("rbc-sim", Folder))
    return createFileError("a temporary folder", EC);
  scope_exit Remove([&] { sys::fs::remove_directories(Folder); });

  Builder Build(Program, Folder);
  std::string Profile = Program.Profile;
  if (Profile.empty())
    if (Error E = Build.train(Input).moveInto(Profile))
      return E;
  Command Flags = {"-emit-llvm", "-Xclang", "-disable-llvm-passes"};
  if (Profile != NoProfile)
    Flags.push_back("-fprofile-instr-use=" + Profile);
  Expected<Command> Bitcode = Build.compile(Flags, ".bc");
  if (!Bitcode)
    return Bitcode.takeError();
  return linkModules(*Bitcode, Program.Files, Context);
}
