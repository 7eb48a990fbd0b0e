// Removes the side entrances of regions and traces by tail duplication.

#ifndef RBC_REGIONSELECT_SUPERBLOCK_H
#define RBC_REGIONSELECT_SUPERBLOCK_H

#include "rbc/Options/Options.h"
#include "llvm/IR/PassManager.h"

namespace rbc {

/// The runs per call of \p F that make up \p Share of the whole profile's
/// count. Infinite if \p F never ran, and 0 without a profile.
double frequencyOfShare(const llvm::Function &F, double Share);

/// Copies of code with a smaller share would only crowd the instruction cache.
constexpr double MinShareToCopy = 1e-6;

/// `rbc-tail-duplicate`: gives colder code its own copy of the blocks by which
/// it re-enters a region.
class TailDuplicatePass : public llvm::PassInfoMixin<TailDuplicatePass> {
public:
  static constexpr llvm::StringLiteral Name = "rbc-tail-duplicate";

  explicit TailDuplicatePass(Options Opts) : Opts(std::move(Opts)) {}
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);

private:
  Options Opts;
};

/// `rbc-superblock`: selects traces and leaves each with one entry.
///
/// An inner loop with a short branch that often goes either way may do better
/// with predication. So with PredicatedAttribute such a loop is deferred: it is
/// only marked, and the machine's back end finishes it.
class SuperblockPass : public llvm::PassInfoMixin<SuperblockPass> {
public:
  static constexpr llvm::StringLiteral Name = "rbc-superblock";

  enum Mode {
    Undeferred,
    Deferred,
    /// The deferred loops, whose traces take in both arms of those branches.
    DeferredWithArms,
  };

  explicit SuperblockPass(Mode Wanted = Undeferred) : Wanted(Wanted) {}
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);

private:
  Mode Wanted;
};

bool hasDeferredLoops(const llvm::Function &F);

} // namespace rbc

#endif
