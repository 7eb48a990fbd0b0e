// Cuts a function where its regions want different levels.

#ifndef RBC_REGIONSELECT_SPLITTER_H
#define RBC_REGIONSELECT_SPLITTER_H

#include "rbc/Legality/Needs.h"
#include "rbc/StaticProfile/Heat.h"

namespace rbc {

/// Blocks of one function that are better compiled apart from it.
using Part = llvm::SmallVector<llvm::BasicBlock *>;

class Splitter {
public:
  Splitter(llvm::Function &F,
           llvm::function_ref<Level(const llvm::BasicBlock &)> Wanted,
           const Needs &Required, const Options &Opts);

  /// The parts that want a higher level than the entry, if they are a small
  /// share of the function. With \p Early, which is before inlining, only if
  /// they use no locals but scalars and arrays.
  std::vector<Part> findHotParts(bool Early);

  /// The parts that want a cheaper back end than the function's hottest block.
  std::vector<Part> findColdParts();

private:
  using Predicate = llvm::function_ref<bool(const llvm::BasicBlock &)>;
  std::vector<Part> findComponents(Predicate IsMember, unsigned MaxSize) const;
  unsigned sizeOf(const Part &Blocks) const;
  Level levelOf(const llvm::BasicBlock &BB) const {
    return Levels[BB.getNumber()];
  }
  bool mayMove(const llvm::BasicBlock &BB) const;

  llvm::Function &F;
  std::vector<Level> Levels;
  std::vector<unsigned> Sizes;
  const Needs &Required;
  const Options &Opts;
};

} // namespace rbc

#endif
