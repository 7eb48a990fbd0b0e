#include "Launch.h"
#include "Config.h"
#include "Folder.h"
#include "Job.h"
#include "rbc/Learning/Request.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <filesystem>
#include <unistd.h>

using namespace llvm;
using namespace rbc;

/// Linux takes 128 KiB in one argument.
constexpr size_t MaxArgumentBytes = 100'000;

namespace {

class FlagMaker {
public:
  FlagMaker(const Job &Work, StringRef Libraries, const Folder *Learnt)
      : Work(Work), Libraries(Libraries), Learnt(Learnt),
        Plugin((Libraries + "/libRBC.so").str()) {}

  std::vector<std::string> make();

private:
  void add(const Twine &Flag) { Flags.push_back(Flag.str()); }
  void addOption(const Twine &Option) {
    add(config::BeforeOptionFlag);
    add(config::OptionFlag + Option);
  }
  void addForLinker(const Twine &Flag) {
    add("-Xlinker");
    add(Flag);
  }

  bool counts() const;
  void loadPlugin();
  void dependOnCounts(StringRef Unit);
  void learn();
  void linkRuntime();

  const Job &Work;
  StringRef Libraries;
  const Folder *Learnt;
  std::string Plugin;
  std::vector<std::string> Flags;
};

} // namespace

bool FlagMaker::counts() const {
  return Learnt && Work.IsHosted &&
         is_contained({"", "0"}, StringRef(getenv("RBC_RELEASE")));
}

void FlagMaker::loadPlugin() {
  add(config::LoadFlag + Plugin);
  append_range(Flags, config::ProfileFlags);
  // ccache knows a compiler by its size and time too.
  if (sys::fs::file_status File; !sys::fs::status(Plugin, File))
    addOption("cache-key=" + Twine(File.getSize()) + "-" +
              Twine(sys::toTimeT(File.getLastModificationTime())));
}

/// Makes an empty file if there is none. It is dated long ago, or Ninja would
/// take it to have changed during the compile.
static bool ensureExists(const std::string &Path) {
  int File;
  if (!sys::fs::exists(Path) &&
      !sys::fs::create_directories(sys::path::parent_path(Path)) &&
      !sys::fs::openFileForWrite(Path, File, sys::fs::CD_CreateNew)) {
    sys::fs::setLastAccessAndModificationTime(File, sys::toTimePoint(1 << 20));
    close(File);
  }
  return sys::fs::exists(Path);
}

void FlagMaker::dependOnCounts(StringRef Unit) {
  std::string Path = Learnt->countsFile(Unit);
  if (!sys::fs::exists(Path)) {
    Path = Learnt->awaitedFile(Unit);
    if (!ensureExists(Path))
      return;
  }
  // The flag is then the same in every checkout, as a cache hit needs.
  SmallString<256> Current;
  sys::fs::real_path(".", Current);
  add(config::DependFlag + std::filesystem::path(Path)
                               .lexically_proximate(Current.c_str())
                               .string());
}

void FlagMaker::learn() {
  std::string Text;
  for (const std::string &Source : Work.Sources) {
    std::optional<std::string> Unit = Learnt->unitOf(Source);
    if (!Unit)
      continue;
    if (Work.WritesDependencies)
      dependOnCounts(*Unit);
    if (Work.Stop < Job::Compile)
      continue;
    // In this order, a run that ends meanwhile leaves the unit pending.
    sys::fs::remove(Learnt->pendingFile(*Unit));
    std::string Counts = Learnt->countsFor(*Unit);
    if (Text.size() + Counts.size() > Folder::MaxCountsBytes)
      Counts.clear();
    bool IsAlone = Work.Sources.size() == 1 && !Work.HasIR;
    Text +=
        LearningRequest{counts() ? *Unit : "", IsAlone ? "" : Source, Counts}
            .text();
  }
  for (size_t At = 0; At < Text.size(); At += MaxArgumentBytes)
    addOption("learn=" + StringRef(Text).substr(At, MaxArgumentBytes));
}

void FlagMaker::linkRuntime() {
  // Objects with counters need no symbol, so the link works without this too.
  if (!sys::fs::exists(config::ProfileRuntime))
    return;
  addForLinker("--undefined=__llvm_profile_runtime");
  addForLinker(Libraries + "/rbc/librbc-runtime.a");
  addForLinker(config::ProfileRuntime);
  addForLinker("--exclude-libs=" + sys::path::filename(config::ProfileRuntime));
}

std::vector<std::string> FlagMaker::make() {
  if ((!Work.Sources.empty() || Work.HasIR) &&
      (Work.Optimizes || Work.HasPluginOption)) {
    if (Work.Stop >= Job::Compile || Work.HasPluginOption)
      loadPlugin();
    if (Work.WritesDependencies) {
      add(config::DependFlag + Plugin);
      // make then goes on when one of rbc's files is gone.
      add("-MP");
    }
    if (Learnt && Work.Optimizes)
      learn();
  }
  if (Work.links() && counts())
    linkRuntime();
  if (Work.links() && Work.UsesLTO && Work.UsesLLD)
    addForLinker(config::LoadInLLDFlag + Plugin);
  return std::move(Flags);
}

static bool wasStartedByCcache() {
  auto Name =
      MemoryBuffer::getFileAsStream("/proc/" + Twine(getppid()) + "/comm");
  return Name && (*Name)->getBuffer() == "ccache\n";
}

/// Copies the user's arguments. `-mllvm -rbc-NAME` gets the form that the
/// assembler does not see, or is dropped if there is nothing to compile.
static void copyArguments(ArrayRef<const char *> Arguments, bool Compiles,
                          std::vector<std::string> &Result) {
  while (!Arguments.empty()) {
    StringRef Word = Arguments.consume_front();
    if (Word == "-Xclang" && !Arguments.empty()) {
      append_values(Result, Word.str(), Arguments.consume_front());
      continue;
    }
    StringRef Option =
        Word == "-mllvm" && !Arguments.empty() ? Arguments.front() : Word;
    if (Option == Word ? !Option.consume_front("-mllvm=-rbc-")
                       : !Option.consume_front("-rbc-")) {
      Result.push_back(Word.str());
      continue;
    }
    Arguments = Arguments.drop_front(Word == "-mllvm");
    if (Compiles)
      append_values(Result, config::BeforeOptionFlag,
                    (config::OptionFlag + Option).str());
  }
}

Expected<std::vector<std::string>> rbc::withRBC(ArrayRef<const char *> Command,
                                                StringRef Libraries) {
  const auto *Compiler = find_if_not(Command, isCompilerWrapper);
  if (Compiler == Command.end() || !isOurClang(*Compiler))
    return std::vector<std::string>(Command.begin(), Command.end());
  ArrayRef Arguments(Compiler + 1, Command.end());
  Job Work = Job::of(Arguments);
  // From outside, ccache cannot see what rbc adds, and its hits would be stale.
  // If preprocessing fails, it compiles without the cache.
  if (Work.Stop == Job::Preprocess && wasStartedByCcache())
    return createStringError("put rbc before ccache, and not after it");

  Expected<std::optional<Folder>> Learnt = Folder::find();
  if (!Learnt)
    return Learnt.takeError();
  bool Learns = *Learnt && !Work.HasOwnProfile;
  std::vector<std::string> Result(Command.begin(), Compiler + 1);
  append_range(Result,
               FlagMaker(Work, Libraries, Learns ? &**Learnt : nullptr).make());
  copyArguments(Arguments, !Work.Sources.empty() || Work.HasIR, Result);
  return Result;
}
