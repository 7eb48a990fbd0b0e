// What runs of a program have shown about the functions of one source file.
//
// As text it has one line for each version of a function:
//
//   NAME SHAPE CALLS EDGE...
//
// SHAPE is a hash of the function's body, in hexadecimal. The edges are those
// of its branches, in order, and zeros at the end are left out. A count is the
// largest that any run gave, after the run was scaled to a standard length. So
// two texts merge by joining their lines.

#ifndef RBC_LEARNING_LEARNTCOUNTS_H
#define RBC_LEARNING_LEARNTCOUNTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"
#include <map>
#include <string>
#include <vector>

namespace rbc {

/// A run is scaled so that the program's average instruction has this count.
constexpr uint64_t AverageLearntCount = 10000;
/// Code with this count is fully optimised, and carries no counters.
constexpr uint64_t HotLearntCount = AverageLearntCount / 4;

/// \p Symbol, or a short form of it if it is long or has spaces in it.
std::string learntName(llvm::StringRef Symbol);

class LearntCounts {
public:
  /// The shape of a record that is for any function of its name.
  static constexpr uint64_t AnyShape = 0;

  struct Record {
    uint64_t Shape = AnyShape;
    std::vector<uint64_t> Counts;

    uint64_t count(size_t Index) const {
      return Index < Counts.size() ? Counts[Index] : 0;
    }
    bool isHot() const;
  };
  using Records = std::map<std::string, std::vector<Record>, std::less<>>;

  /// Adds the lines of \p Text, and passes over the marks of a merge conflict.
  /// Returns the number of the first line that it could not read, or 0.
  unsigned read(llvm::StringRef Text);
  void write(llvm::raw_ostream &OS) const;

  const Records &records() const { return ByName; }
  const Record *find(llvm::StringRef Name, uint64_t Shape) const;
  /// Whether any version of the function is hot.
  bool isHot(llvm::StringRef Name) const;
  /// Raises the counts of a version of a function to at least \p Counts.
  void raise(llvm::StringRef Name, uint64_t Shape,
             llvm::ArrayRef<uint64_t> Counts);

private:
  llvm::ArrayRef<Record> versions(llvm::StringRef Name) const;

  Records ByName;
};

} // namespace rbc

#endif
