#include "Store.h"
#include "rbc/Options/Files.h"
#include "rbc/Options/Notes.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <fcntl.h>
#include <sys/stat.h>

using namespace llvm;
using namespace rbc;

constexpr uint64_t MaxMebibytes = 256;

static Error makeFolders(StringRef Path) {
  std::error_code EC = sys::fs::create_directories(
      Path, /*IgnoreExisting=*/true, sys::fs::all_all);
  return EC ? createFileError(Path, EC) : Error::success();
}

Error rbc::writeFile(StringRef Path, function_ref<void(raw_ostream &)> Write) {
  if (Error E = makeFolders(sys::path::parent_path(Path)))
    return E;
  return writeWhole(Path, Write);
}

Error rbc::createFolder(StringRef Path) {
  const std::pair<StringRef, std::string> Files[] = {
      {"version", (Folder::Version + "\n").str()},
      {".gitignore", "/local/\n*.temp-stream-*\n"},
      {".gitattributes", "*.counts merge=union -text linguist-generated\n"}};
  for (const auto &File : Files)
    if (std::string Name = (Path + "/" + File.first).str();
        !sys::fs::exists(Name))
      if (Error E =
              writeFile(Name, [&](raw_ostream &OS) { OS << File.second; }))
        return E;
  return Error::success();
}

Error rbc::whileLocked(const Folder &Store, function_ref<Error()> Change) {
  if (Error E = makeFolders(Store.path("local")))
    return E;
  std::string Path = Store.path("local/lock");
  int File;
  if (std::error_code EC =
          sys::fs::openFileForWrite(Path, File, sys::fs::CD_OpenAlways))
    return createFileError(Path, EC);
  scope_exit Close([&] { sys::fs::closeFile(File); });
  if (std::error_code EC = sys::fs::lockFile(File))
    return createFileError(Path, EC);
  return Change();
}

Expected<LearntCounts> rbc::readCounts(StringRef Path) {
  LearntCounts Counts;
  if (!sys::fs::exists(Path))
    return Counts;
  auto File = readFile(Path, MaxMebibytes);
  if (!File)
    return createFileError(Path, File.takeError());
  if (unsigned Line = Counts.read((*File)->getBuffer()))
    printNote(Path + ": line " + Twine(Line) + " is damaged, and is not used");
  return Counts;
}

/// Gives a file the time that a write to it would, if it exists.
static void touch(const std::string &Path) {
  utimensat(AT_FDCWD, Path.c_str(), nullptr, 0);
}

static std::vector<std::string> filesIn(const Twine &Folder) {
  std::vector<std::string> Paths;
  std::error_code EC;
  for (sys::fs::directory_iterator File(Folder, EC), End; !EC && File != End;
       File.increment(EC))
    Paths.push_back(File->path());
  return Paths;
}

Error rbc::markPending(const Folder &Store, StringRef Unit) {
  touch(Store.countsFile(Unit));
  touch(Store.awaitedFile(Unit));
  return writeFile(Store.pendingFile(Unit),
                   [&](raw_ostream &OS) { OS << Unit; });
}

std::vector<std::string> rbc::pendingUnits(const Folder &Store) {
  std::vector<std::string> Units;
  for (const std::string &Path : filesIn(Store.path("local/pending")))
    if (auto File = expectedToOptional(readFile(Path, 1)))
      if (StringRef Unit = (*File)->getBuffer(); Store.hasUnit(Unit))
        Units.push_back(Unit.str());
  sort(Units);
  return Units;
}

static void touchAwaited(const Folder &Store) {
  for_each(filesIn(Store.path("local/awaited")), touch);
}

Error rbc::writeSeed(const Folder &Store, const LearntCounts &Seed) {
  scope_exit Touch([&] { touchAwaited(Store); });
  return writeFile(Store.seedFile(), [&](raw_ostream &OS) { Seed.write(OS); });
}

Error rbc::forgetAll(const Folder &Store) {
  // $RBC_DIR may name a folder that holds other things, so only rbc's files go.
  std::vector<std::string> Files = filesIn(Store.path("local/pending"));
  append_values(Files, Store.seedFile(), Store.runsFile());
  std::error_code EC;
  for (sys::fs::recursive_directory_iterator
           File(Store.path("counts"), EC, /*follow_symlinks=*/false),
       End;
       !EC && File != End; File.increment(EC))
    if (sys::path::extension(File->path()) == ".counts" &&
        !sys::fs::is_directory(File->path()))
      Files.push_back(File->path());

  if (sys::fs::exists(Store.seedFile()))
    touchAwaited(Store);
  for (const std::string &Path : Files)
    if (std::error_code EC = sys::fs::remove(Path))
      return createFileError(Path, EC);
  return Error::success();
}
