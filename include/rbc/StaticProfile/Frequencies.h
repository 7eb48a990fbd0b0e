// How often does each block and edge of one function run?

#ifndef RBC_STATICPROFILE_FREQUENCIES_H
#define RBC_STATICPROFILE_FREQUENCIES_H

#include "llvm/IR/PassManager.h"
#include <vector>

namespace rbc {

/// Runs of blocks and edges per call of their function. Branch weights are used
/// where a branch has them, and an estimate elsewhere. A frequency is finite,
/// and exactly 0 only if the block is unreachable or counts show that it never
/// ran.
class Frequencies {
public:
  static Frequencies compute(const llvm::Function &F);

  double block(const llvm::BasicBlock &BB) const;
  /// The chance that control leaves \p BB by its successor number \p Successor.
  double probability(const llvm::BasicBlock &BB, unsigned Successor) const;
  double edge(const llvm::BasicBlock &BB, unsigned Successor) const {
    return block(BB) * probability(BB, Successor);
  }

private:
  // Both are indexed by block number.
  std::vector<double> Blocks;
  std::vector<llvm::SmallVector<double, 2>> Probabilities;
};

} // namespace rbc

#endif
