// The .rbc folder. A source file is known by its path from the folder's parent,
// which is called its unit.
//
//   version             the format of all of this
//   counts/UNIT.counts  its LearntCounts
//   seed.counts         stands in for those that do not exist yet
//   local/              what belongs to this checkout, and is not committed:
//     awaited/HASH      a dependency in place of a unit's missing counts
//     pending/HASH      names a unit that was not compiled since it changed
//     runs.json, lock

#ifndef RBC_TOOLS_RBC_FOLDER_H
#define RBC_TOOLS_RBC_FOLDER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>

namespace rbc {

class Folder {
public:
  static constexpr llvm::StringLiteral Version = "1";
  /// The most that one command line carries, of the 2 MiB that Linux allows.
  static constexpr size_t MaxCountsBytes = 1 << 20;

  /// Where `rbc init` makes it.
  static std::string newPath();
  /// $RBC_DIR, or else the nearest .rbc in or above the current folder.
  static llvm::Expected<std::optional<Folder>> find();

  std::string path(const llvm::Twine &Inside) const {
    return (Path + "/" + Inside).str();
  }
  llvm::StringRef root() const;

  /// Nothing if \p Source is not a regular file, or has an unprintable name.
  std::optional<std::string> unitOf(llvm::StringRef Source) const;
  /// Whether unitOf could give \p Unit now.
  bool hasUnit(llvm::StringRef Unit) const;

  std::string countsFile(llvm::StringRef Unit) const;
  std::string seedFile() const { return path("seed.counts"); }
  std::string runsFile() const { return path("local/runs.json"); }
  std::string awaitedFile(llvm::StringRef Unit) const;
  std::string pendingFile(llvm::StringRef Unit) const;

  /// What a compile of \p Unit is given: whole lines, up to MaxCountsBytes.
  std::string countsFor(llvm::StringRef Unit) const;

private:
  explicit Folder(std::string Path) : Path(std::move(Path)) {}

  std::string Path;
};

} // namespace rbc

#endif
