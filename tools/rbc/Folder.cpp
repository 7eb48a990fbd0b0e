#include "Folder.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace rbc;

/// Starts the units of sources outside the project, which go by their names.
constexpr StringLiteral Outside = "_outside/";

static StringRef namedFolder() { return getenv("RBC_DIR"); }

/// At most \p MaxBytes of a regular file.
static std::optional<std::string> readStart(const Twine &Path,
                                            size_t MaxBytes) {
  if (!sys::fs::is_regular_file(Path))
    return std::nullopt;
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (!File)
    return std::nullopt;
  return (*File)->getBuffer().take_front(MaxBytes).str();
}

std::string Folder::newPath() {
  return namedFolder().empty() ? ".rbc" : namedFolder().str();
}

Expected<std::optional<Folder>> Folder::find() {
  SmallString<256> Path;
  if (!namedFolder().empty()) {
    if (sys::fs::real_path(namedFolder(), Path) || !sys::fs::is_directory(Path))
      return createStringError("RBC_DIR names '" + namedFolder() +
                               "', which is not a folder; run 'rbc init'");
  } else {
    SmallString<256> Current;
    sys::fs::real_path(".", Current);
    for (StringRef Above = Current;; Above = sys::path::parent_path(Above)) {
      if (Above.empty())
        return std::nullopt;
      Path = Above;
      sys::path::append(Path, ".rbc");
      if (sys::fs::is_directory(Path))
        break;
    }
  }

  Folder Found(Path.str().str());
  std::string Text =
      readStart(Found.path("version"), 32).value_or(Version.str());
  StringRef Stored = StringRef(Text).trim("\xEF\xBB\xBF \t\r\n");
  if (Stored != Version)
    return createStringError(
        Found.path("version") + ": this rbc reads version " + Version +
        " of the folder, and not '" + Stored.take_while(isPrint) + "'");
  return Found;
}

StringRef Folder::root() const { return sys::path::parent_path(Path); }

static bool isPrintable(StringRef Name) {
  return none_of(Name, [](unsigned char C) { return C < ' '; });
}

std::optional<std::string> Folder::unitOf(StringRef Source) const {
  SmallString<256> Real;
  if (sys::fs::real_path(Source, Real) || !sys::fs::is_regular_file(Real) ||
      !isPrintable(Source) || !isPrintable(Real))
    return std::nullopt;
  StringRef Inside = Real;
  if (Inside.consume_front(root().rtrim('/')) && Inside.consume_front("/"))
    return Inside.str();
  return (Outside + sys::path::filename(Real)).str();
}

bool Folder::hasUnit(StringRef Unit) const {
  if (Unit.consume_front(Outside))
    return !Unit.contains('/') && isPrintable(Unit);
  return unitOf((root() + "/" + Unit).str()) == Unit;
}

std::string Folder::countsFile(StringRef Unit) const {
  return path("counts/" + Unit + ".counts");
}

std::string Folder::awaitedFile(StringRef Unit) const {
  return path("local/awaited/" + utohexstr(xxh3_64bits(Unit)));
}

std::string Folder::pendingFile(StringRef Unit) const {
  return path("local/pending/" + utohexstr(xxh3_64bits(Unit)));
}

std::string Folder::countsFor(StringRef Unit) const {
  std::optional<std::string> Text = readStart(countsFile(Unit), MaxCountsBytes);
  if (!Text)
    Text = readStart(seedFile(), MaxCountsBytes).value_or("");
  if (Text->size() == MaxCountsBytes)
    Text->resize(Text->rfind('\n') + 1);
  // Neither is in a sound file, and either would end the request early.
  std::replace_if(
      Text->begin(), Text->end(), [](char C) { return C == '\0' || C == '@'; },
      '?');
  return std::move(*Text);
}
