#include "rbc/Plan/PlanFile.h"
#include "rbc/Options/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace rbc;
namespace fs = sys::fs;

/// What the name of a source's plan starts with. It leaves room for the rest.
static StringRef stemFor(StringRef Source) {
  return sys::path::filename(Source).take_front(200);
}

/// Sources in different folders may have one name.
static std::string fileNameFor(StringRef Source) {
  SmallString<256> Full(Source);
  fs::make_absolute(Full);
  sys::path::remove_dots(Full, /*remove_dot_dot=*/true);
  return formatv("{0}-{1:x-8}.json", stemFor(Source),
                 uint32_t(xxh3_64bits(Full)));
}

Expected<std::vector<std::string>> rbc::listPlans(StringRef Folder,
                                                  StringRef Source) {
  std::vector<std::string> Files;
  std::error_code EC;
  for (fs::directory_iterator It(Folder, EC), End; It != End && !EC;
       It.increment(EC))
    if (StringRef Name = sys::path::filename(It->path());
        Name.ends_with(".json") &&
        (Source.empty() || Name.rsplit('-').first == stemFor(Source)))
      Files.push_back(It->path());
  if (EC)
    return createFileError(Folder, EC);
  if (Files.empty() && Source.empty())
    return createFileError(Folder,
                           createStringError("the folder holds no plan"));
  sort(Files);
  return Files;
}

Expected<ProgramPlan> rbc::readPlans(ArrayRef<std::string> Paths, Purpose Use) {
  std::vector<std::string> Files;
  for (const std::string &Path : Paths) {
    Expected<std::vector<std::string>> Found =
        namesFolder(Path) ? listPlans(Path) : std::vector{Path};
    if (!Found)
      return Found.takeError();
    append_range(Files, *Found);
  }

  ProgramPlan All;
  for (auto [Index, File] : enumerate(Files)) {
    Expected<ProgramPlan> P = toPlan(readJSON(File));
    if (!P)
      return createFileError(File, P.takeError());
    bool Differs = Index && P->Settings != All.Settings;
    if (Differs && Use == Purpose::Follow)
      return createFileError(
          File,
          createStringError("its options are not those of " + Files.front()));
    if (!Index || Differs)
      All.Settings = Differs ? Options::Settings() : P->Settings;
    All.Price = P->Price;
    move(P->Modules, std::back_inserter(All.Modules));
  }
  return All;
}

Error rbc::writePlan(const ProgramPlan &P, Detail Wanted, StringRef Path) {
  if (!namesFolder(Path))
    return writeWhole(Path, [&](raw_ostream &OS) { printPlan(P, Wanted, OS); });
  if (std::error_code EC = fs::create_directories(Path))
    return createFileError(Path, EC);
  for (const ModulePlan &M : P.Modules) {
    SmallString<256> File(Path);
    sys::path::append(File, fileNameFor(M.Source));
    if (Error E = writePlan({P.Settings, P.Price, {M}}, Wanted, File))
      return E;
  }
  return Error::success();
}
