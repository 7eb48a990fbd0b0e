// What the counters of one object file mean.
//
// To LLVM's profile runtime they are all one function's, and the map's text is
// that function's name. So a program describes its own counts, and a compile
// writes no other file, which a cache or a remote worker would lose.

#ifndef RBC_LEARNING_COUNTERMAP_H
#define RBC_LEARNING_COUNTERMAP_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace rbc {

struct CounterMap {
  static constexpr unsigned None = ~0U;

  /// An edge of a graph in which flow is conserved.
  struct Arc {
    unsigned From = 0, To = 0;
    /// Arcs that have counters take them in order.
    bool HasCounter = false;
    /// Which of its function's learnt counts it gives, or None.
    unsigned Index = None;
    /// The instructions that run each time that it is taken.
    unsigned Cost = 0;
  };
  enum Coverage : unsigned {
    Whole,     ///< The function is not known to be hot.
    ColdPaths, ///< It is hot or has lost counters, so only part is counted.
    Nothing,   ///< A function of its name was hot.
  };
  struct Function {
    std::string Symbol;
    uint64_t Shape = 0;
    Coverage Counted = Whole;
    /// Whether other files may have a copy, of which the linker keeps one.
    bool IsShared = false;
    unsigned Instructions = 0;
    std::vector<Arc> Arcs;
  };

  /// The name of the source file in the .rbc folder.
  std::string Unit;
  /// A hash of the learnt counts with which it was compiled.
  uint64_t CompiledWith = 0;
  std::vector<Function> Functions;

  size_t numCounters() const;
  std::string text() const;
  /// Gives nothing for any other text, such as the name of a real function.
  static std::optional<CounterMap> parse(llvm::StringRef Text);
};

} // namespace rbc

#endif
