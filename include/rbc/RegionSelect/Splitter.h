// Finds the blocks to outline from a function whose regions need different
// levels.

#ifndef RBC_REGIONSELECT_SPLITTER_H
#define RBC_REGIONSELECT_SPLITTER_H

#include "rbc/Options/Options.h"
#include "llvm/IR/Function.h"

namespace rbc {

/// Blocks of one function that are better compiled apart from it.
using BlockGroup = llvm::SmallVector<llvm::BasicBlock *>;

class Splitter {
public:
  using Predicate = llvm::function_ref<bool(const llvm::BasicBlock &)>;

  /// \p MustStay must outlive the splitter.
  Splitter(llvm::Function &F,
           llvm::function_ref<Level(const llvm::BasicBlock &)> Wanted,
           Predicate MustStay, const Options &Opts);

  /// The groups that want a higher level than the entry, if they are a small
  /// share of the function.
  std::vector<BlockGroup> findHotGroups();

  /// The groups that want a cheaper back end than the function's hottest block.
  std::vector<BlockGroup> findColdGroups();

private:
  std::vector<BlockGroup> findComponents(Predicate IsMember,
                                         unsigned MaxSize) const;
  unsigned sizeOf(const BlockGroup &Blocks) const;
  Level levelOf(const llvm::BasicBlock &BB) const {
    return Levels[BB.getNumber()];
  }
  bool mayMove(const llvm::BasicBlock &BB) const;

  llvm::Function &F;
  std::vector<Level> Levels;
  std::vector<unsigned> Sizes;
  Predicate MustStay;
  const Options &Opts;
};

} // namespace rbc

#endif
