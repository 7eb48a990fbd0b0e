#include "Collect.h"
#include "Runtime.h"
#include "rbc/Options/Notes.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <csignal>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace rbc;

/// Gives the wait status. LLVM's ExecuteAndWait loses the number of a fatal
/// signal, and cannot pass signals on.
static Expected<int> spawnAndWait(char *const *Command) {
  sigset_t Awaited, Original;
  sigemptyset(&Awaited);
  for (int Signal :
       {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2})
    sigaddset(&Awaited, Signal);
  signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &Awaited, &Original);

  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  scope_exit Destroy([&] { posix_spawnattr_destroy(&Attributes); });
  posix_spawnattr_setsigmask(&Attributes, &Original);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t Child;
  if (int Code = posix_spawnp(&Child, Command[0], nullptr, &Attributes, Command,
                              environ))
    return createFileError(Command[0],
                           std::error_code(Code, std::generic_category()));

  // The signals stay blocked afterwards, so that the counts are still stored.
  int Status = 0;
  while (waitpid(Child, &Status, WNOHANG) == 0) {
    siginfo_t Info;
    int Signal = sigwaitinfo(&Awaited, &Info);
    // The terminal sends its signals to the child as well.
    if (Signal > 0 && Signal != SIGCHLD && Info.si_code != SI_KERNEL)
      kill(Child, Signal);
  }
  return Status;
}

/// Each library of a process reports its time, and the last has the most.
static double readSeconds(const Twine &Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return 0;
  std::map<StringRef, uint64_t> ByProcess;
  for (StringRef Line : split((*File)->getBuffer(), '\n')) {
    auto [Process, Text] = Line.split(' ');
    if (uint64_t Time; to_integer(Text, Time, 10))
      ByProcess[Process] = std::max(ByProcess[Process], Time);
  }
  return sum_of(make_second_range(ByProcess), 0.0) * 1e-9;
}

using CountersByMap = std::map<std::string, std::vector<uint64_t>>;

static Error readProfile(StringRef Path, CountersByMap &Sums) {
  auto Reader = InstrProfReader::create(Path, *vfs::getRealFileSystem());
  if (!Reader)
    return Reader.takeError();
  for (const NamedInstrProfRecord &Record : **Reader) {
    std::vector<uint64_t> &Sum = Sums[Record.Name.str()];
    Sum.resize(std::max(Sum.size(), Record.Counts.size()));
    for (auto [Total, Count] : zip(Sum, Record.Counts))
      Total = SaturatingAdd(Total, Count);
  }
  return (*Reader)->hasError() ? (*Reader)->getError() : Error::success();
}

static std::vector<CountedObject> readObjects(StringRef Folder) {
  CountersByMap Sums;
  std::error_code EC;
  for (sys::fs::directory_iterator File(Folder, EC), End; !EC && File != End;
       File.increment(EC)) {
    if (!StringRef(File->path()).ends_with(".profraw"))
      continue;
    handleAllErrors(
        readProfile(File->path(), Sums),
        [](const InstrProfError &E) {
          // A program may have the runtime and no counters.
          if (E.get() != instrprof_error::empty_raw_profile)
            printNote("the counts of a program are lost: " + E.message());
        },
        [](const ErrorInfoBase &E) {
          printNote("the counts of a program are lost: " + E.message());
        });
  }
  std::vector<CountedObject> Objects;
  for (auto &[Text, Counters] : Sums)
    if (std::optional<CounterMap> Map = CounterMap::parse(Text);
        Map && Map->numCounters() <= Counters.size())
      Objects.push_back({std::move(*Map), std::move(Counters)});
  return Objects;
}

Expected<Collection> rbc::runAndCollect(char *const *Command) {
  SmallString<128> Folder;
  if (std::error_code EC = sys::fs::createUniqueDirectory("rbc-run", Folder))
    return createStringError("cannot make a temporary folder: " + EC.message());
  sys::fs::make_absolute(Folder);
  scope_exit Remove([&] { sys::fs::remove_directories(Folder); });
  setenv(CountsVariable, Folder.c_str(), /*overwrite=*/1);

  Expected<int> Status = spawnAndWait(Command);
  if (!Status)
    return Status.takeError();
  return Collection{*Status, readObjects(Folder),
                    readSeconds(Folder + "/" + TimesFile)};
}
