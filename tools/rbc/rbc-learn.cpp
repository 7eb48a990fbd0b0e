// The subcommands of rbc: init, run, status and forget. `rbc --help` has their
// usage.

#include "Seed.h"
#include "Status.h"
#include "Store.h"
#include "rbc/Options/Notes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"
#include <csignal>
#include <sys/wait.h>

using namespace llvm;
using namespace rbc;

/// Status 1 is for a check that fails.
static const ExitOnError Check("rbc: error: ", 2);

static Error misuse(const Twine &Problem) {
  return createStringError(Problem + "; see 'rbc --help'");
}

static Folder findFolder() {
  std::optional<Folder> Found = Check(Folder::find());
  if (!Found)
    Check(createStringError(
        "there is no .rbc folder here or above; run 'rbc init'"));
  return *Found;
}

static int init(ArrayRef<char *> Arguments) {
  if (Arguments.size() > 1 || (!Arguments.empty() && *Arguments[0] == '-'))
    Check(misuse("init takes only the path of a profile"));
  std::optional<LearntCounts> Seed;
  if (!Arguments.empty())
    Seed = Check(seedFrom(Arguments[0]));
  Check(createFolder(Folder::newPath()));
  Folder Store = findFolder();
  if (Seed)
    Check(whileLocked(Store, [&] { return writeSeed(Store, *Seed); }));
  outs() << "Builds with CC='rbc clang-22' now learn in " << Folder::newPath()
         << ". Clean any earlier build first.\n";
  return 0;
}

/// The command on one line, without the paths of this machine.
static std::string describe(ArrayRef<char *> Command, const Folder &Store) {
  std::string Text;
  for (StringRef Word : Command) {
    if (Word.starts_with("/"))
      Word = sys::path::filename(Word);
    SmallVector<StringRef> Parts;
    Word.split(Parts, (Store.root() + "/").str());
    Text += (Text.empty() ? "" : " ") + join(Parts, "");
  }
  std::replace_if(Text.begin(), Text.end(), isSpace, ' ');
  return Text;
}

static Error learn(const Folder &Store, const Collection &Run,
                   std::string Command) {
  std::vector<RunSummary> Earlier = currentRuns(Store);
  Expected<RunSummary> Summary = mergeRun(Store, Run);
  if (!Summary)
    return Summary.takeError();
  adviseRebuild(*Summary);
  Summary->Command = std::move(Command);
  return recordRuns(Store, std::move(Earlier), std::move(*Summary));
}

/// Ends this process as the command ended.
static int passOn(int WaitStatus) {
  if (!WIFSIGNALED(WaitStatus))
    return WEXITSTATUS(WaitStatus);
  int Signal = WTERMSIG(WaitStatus);
  sys::Process::PreventCoreFiles();
  signal(Signal, SIG_DFL);
  sigset_t Only;
  sigemptyset(&Only);
  sigaddset(&Only, Signal);
  sigprocmask(SIG_UNBLOCK, &Only, nullptr);
  raise(Signal);
  return 128 + Signal;
}

static int run(ArrayRef<char *> Command) {
  if (!Command.empty() && StringRef(Command[0]) == "--")
    Command.consume_front();
  else if (!Command.empty() && *Command[0] == '-')
    Check(misuse("run has no option '" + Twine(Command[0]) + "'"));
  if (Command.empty())
    Check(misuse("run needs a command"));
  Folder Store = findFolder();
  // These are the statuses of a shell.
  Expected<Collection> Started = runAndCollect(Command.data());
  if (!Started) {
    bool Exists =
        StringRef(Command[0]).contains('/') && sys::fs::exists(Command[0]);
    ExitOnError("rbc: error: ", Exists ? 126 : 127)(Started.takeError());
  }
  const Collection &Run = *Started;

  // A failure to learn must not hide how the command ended.
  signal(SIGXFSZ, SIG_IGN);
  if (none_of(Run.Objects, [&](auto &O) { return Store.hasUnit(O.Map.Unit); }))
    printNote(
        "nothing was learnt: no program that rbc compiled at -O1 or above "
        "and linked in this project ran to a normal exit");
  else if (Error E = whileLocked(Store, [&] {
             return learn(Store, Run, describe(Command, Store));
           }))
    WithColor::warning(errs(), "rbc")
        << "the run was not stored: " << toString(std::move(E)) << '\n';
  return passOn(Run.WaitStatus);
}

static int status(ArrayRef<char *> Arguments) {
  std::optional<double> Limit;
  for (StringRef Word : Arguments) {
    StringRef Number = Word == "--check" ? "--check=5" : Word;
    Number.consume_back("%");
    if (!Number.consume_front("--check=") ||
        !to_float(Number, Limit.emplace()) || !(*Limit >= 0 && *Limit <= 100))
      Check(misuse("status takes only --check or --check=PERCENT, and not '" +
                   Word + "'"));
  }
  std::optional<double> Worst = printStatus(findFolder(), outs());
  outs().flush();
  if (!Limit || (Worst && *Worst * 100 <= *Limit))
    return 0;
  WithColor::error(errs(), "rbc")
      << (Worst ? formatv("{0:P1} of a run is more than the limit of {1:F1}%\n",
                          *Worst, *Limit)
                      .str()
                : "there is no run to check\n");
  return 1;
}

static int forget(ArrayRef<char *> Arguments) {
  if (!Arguments.empty())
    Check(misuse("forget takes no arguments"));
  Folder Store = findFolder();
  Check(whileLocked(Store, [&] { return forgetAll(Store); }));
  return 0;
}

int main(int Argc, char **Argv) {
  static constexpr std::pair<StringLiteral, int (*)(ArrayRef<char *>)> All[] = {
      {"init", init}, {"run", run}, {"status", status}, {"forget", forget}};
  for (auto [Name, Subcommand] : All)
    if (Argc > 1 && Name == Argv[1])
      return Subcommand({Argv + 2, Argv + Argc});
  Check(misuse("name a subcommand"));
}
