// The compiler launcher. It becomes the compiler, or rbc-learn for a
// subcommand.

#include "Config.h"
#include "Launch.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <unistd.h>

using namespace llvm;
using namespace rbc;

constexpr StringLiteral Usage = R"(Usage:
  rbc COMPILER ARGUMENT...   Compile or link with rbc, as in CC='rbc clang-22'.
                             Other compilers run unchanged.
  rbc init [PROFILE]         Make the folder .rbc, in which builds learn. A merged
                             profile (.profdata) gives them a start.
  rbc run -- COMMAND...      Run a command, and learn from the programs it starts.
  rbc status [--check[=N]]   Show how much of the last runs was in code that is not
                             fully optimised. --check fails above N%; the default is 5.
  rbc forget                 Drop all that was learnt.
  rbc --help, rbc --version

Environment:
  RBC_DIR        The folder to use in place of the nearest .rbc.
  RBC_RELEASE=1  Use what was learnt, but build without counters.
)";

/// The installation's folder of libraries, or the build folder's.
static std::string findLibraries(const char *Argv0) {
  std::string Self = sys::fs::getMainExecutable(Argv0, nullptr);
  SmallString<256> Path;
  for (const char *Folder : {config::LibraryFolder, "../lib"}) {
    Path = sys::path::parent_path(Self);
    sys::path::append(Path, Folder);
    sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    if (sys::fs::exists(Path + "/libRBC.so"))
      break;
  }
  return Path.str().str();
}

static int fail(const Twine &Message, int Status) {
  errs() << ("rbc: error: " + Message + "\n").str();
  return Status;
}

static int become(std::vector<std::string> Command) {
  std::vector<char *> Argv;
  for (std::string &Word : Command)
    Argv.push_back(Word.data());
  Argv.push_back(nullptr);
  execvp(Argv[0], Argv.data());
  std::error_code Cause = errnoAsErrorCode();
  return fail(Command[0] + ": " + Cause.message(),
              Cause == std::errc::no_such_file_or_directory ? 127 : 126);
}

int main(int Argc, const char **Argv) {
  ArrayRef<const char *> Command(Argv + 1, Argv + Argc);
  StringRef First = Command.empty() ? "" : Command[0];
  bool IsSubcommand = is_contained({"init", "run", "status", "forget"}, First);
  if (Command.size() == 1U + IsSubcommand &&
      is_contained({"--help", "-h"}, StringRef(Command.back()))) {
    outs() << Usage;
    return 0;
  }
  if (First == "--version") {
    outs() << "rbc " << config::Version << '\n';
    return 0;
  }
  if (First.empty() || First.starts_with("-"))
    return fail("name a compiler or a subcommand first; see 'rbc --help'", 2);

  std::string Libraries = findLibraries(Argv[0]);
  if (IsSubcommand) {
    std::vector<std::string> Words = {Libraries + "/rbc/rbc-learn"};
    append_range(Words, Command);
    return become(std::move(Words));
  }
  Expected<std::vector<std::string>> Words = withRBC(Command, Libraries);
  return Words ? become(std::move(*Words))
               : fail(toString(Words.takeError()), 1);
}
