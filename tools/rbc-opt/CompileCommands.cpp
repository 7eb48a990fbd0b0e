#include "CompileCommands.h"
#include "Program.h"
#include "rbc/Plan/JSONFile.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace rbc;

namespace {

struct Command {
  std::string Directory, File;
  std::vector<std::string> Arguments;
};

bool fromJSON(const json::Value &V, Command &C, json::Path Where) {
  json::ObjectMapper Object(V, Where);
  std::string Line;
  if (!Object || !Object.map("directory", C.Directory) ||
      !Object.map("file", C.File) ||
      !Object.mapOptional("arguments", C.Arguments) ||
      !Object.mapOptional("command", Line))
    return false;
  if (C.Arguments.empty()) {
    BumpPtrAllocator Memory;
    StringSaver Saver(Memory);
    SmallVector<const char *> Words;
    cl::TokenizeGNUCommandLine(Line, Saver, Words);
    C.Arguments.assign(Words.begin(), Words.end());
  }
  if (C.Arguments.empty())
    Where.report("expected a command");
  return !C.Arguments.empty();
}

} // namespace

static Expected<std::vector<Command>> readCommands(StringRef Path) {
  Expected<json::Value> Document = readJSON(Path);
  if (!Document)
    return Document.takeError();
  std::vector<Command> Commands;
  if (json::Path::Root Root("commands"); !fromJSON(*Document, Commands, Root))
    return Root.getError();
  erase_if(Commands, [](const Command &C) {
    return is_contained({".s", ".S", ".asm"}, sys::path::extension(C.File));
  });
  return Commands;
}

/// Runs in a worker, which may change its folder.
static Expected<ProgramPlan> summarise(const Command &C, const Options &Opts) {
  if (std::error_code EC = sys::fs::set_current_path(C.Directory))
    return createFileError(C.Directory, EC);
  ErrorOr<std::string> Compiler = sys::findProgramByName(C.Arguments.front());
  if (!Compiler)
    return createFileError(C.Arguments.front(), Compiler.getError());
  SmallString<128> Bitcode;
  if (std::error_code EC = sys::fs::createTemporaryFile("rbc", "bc", Bitcode))
    return createFileError("a temporary file", EC);
  FileRemover Remover(Bitcode);

  // The last -o and -MF win.
  SmallVector<StringRef> Arguments(C.Arguments.begin(), C.Arguments.end());
  Arguments.append({"-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-w",
                    "-Qunused-arguments", "-MF", "/dev/null", "-o", Bitcode});
  double Before = totalCPUSeconds();
  if (sys::ExecuteAndWait(*Compiler, Arguments))
    return createFileError(C.File, createStringError("its front end failed"));
  double FrontEnd = totalCPUSeconds() - Before;

  Expected<ProgramPlan> Summary = prescan(Bitcode, Opts);
  if (!Summary)
    return createFileError(C.File, Summary.takeError());
  for (ModulePlan &M : Summary->Modules)
    M.Time.Started = FrontEnd;
  return Summary;
}

Expected<ProgramPlan> rbc::summariseCommands(StringRef Path,
                                             const Options &Opts,
                                             WorkerLimits Limits) {
  Expected<std::vector<Command>> Commands = readCommands(Path);
  if (!Commands)
    return createFileError(Path, Commands.takeError());
  ProgramPlan Whole{Opts.Given, std::nullopt,
                    std::vector<ModulePlan>(Commands->size())};
  std::vector<Job> Jobs;
  for (auto [C, Summary] : zip(*Commands, Whole.Modules))
    Jobs.push_back(planningJob(
        C.File, [&, &C = C] { return summarise(C, Opts); }, Summary));
  if (Error E = runJobs(Jobs, Limits, "Prescanning"))
    return E;
  return Whole;
}
