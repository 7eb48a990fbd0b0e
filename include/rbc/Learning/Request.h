// What the launcher tells the plugin, as the value of the option `learn`.
//
// The learnt counts travel on the command line and not in a file. A compiler
// cache then keys on exactly what the compile saw, and distcc's workers need
// nothing else. There is a section for each source file of the command:
//
//   @UNIT<tab>SOURCE
//   the lines of its LearntCounts

#ifndef RBC_LEARNING_REQUEST_H
#define RBC_LEARNING_REQUEST_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include <optional>

namespace rbc {

struct LearningRequest {
  /// The source's name in the .rbc folder. If it is empty, nothing is counted.
  llvm::StringRef Unit;
  /// As the command names it. Empty if the command has no other source.
  llvm::StringRef Source;
  llvm::StringRef Counts;

  std::string text() const {
    return ("@" + Unit + "\t" + Source + "\n" + Counts + "\n").str();
  }

  static std::optional<LearningRequest> find(llvm::StringRef Text,
                                             llvm::StringRef Source) {
    Text.consume_front("@");
    Text.consume_back("\n");
    while (!Text.empty()) {
      auto [Section, Rest] = Text.split("\n@");
      auto [Header, Counts] = Section.split('\n');
      auto [Unit, Named] = Header.split('\t');
      if (Named.empty() || Named == Source)
        return LearningRequest{Unit, Named, Counts};
      Text = Rest;
    }
    return std::nullopt;
  }
};

} // namespace rbc

#endif
