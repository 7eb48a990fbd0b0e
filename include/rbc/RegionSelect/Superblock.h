// Removes the side entrances of regions and traces by tail duplication.

#ifndef RBC_REGIONSELECT_SUPERBLOCK_H
#define RBC_REGIONSELECT_SUPERBLOCK_H

#include "rbc/Plan/Options.h"
#include "llvm/IR/PassManager.h"

namespace rbc {

/// `rbc-tail-duplicate`: gives colder code its own copy of the blocks by which
/// it re-enters a region.
class TailDuplicatePass : public llvm::PassInfoMixin<TailDuplicatePass> {
public:
  explicit TailDuplicatePass(Options Opts) : Opts(std::move(Opts)) {}
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);

private:
  Options Opts;
};

/// Marks a function whose back end turns branches into guards. The traces of
/// its inner loops take in both sides of a short branch that often goes either
/// way.
constexpr llvm::StringLiteral PredicatedAttribute = "rbc-predicated";

/// `rbc-superblock`: selects traces and leaves each with one entry.
class SuperblockPass : public llvm::PassInfoMixin<SuperblockPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

} // namespace rbc

#endif
