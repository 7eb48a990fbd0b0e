// Counts of blocks and edges that stay valid while blocks are added.

#ifndef RBC_STATICPROFILE_BLOCKCOUNTS_H
#define RBC_STATICPROFILE_BLOCKCOUNTS_H

#include "llvm/IR/Function.h"
#include <vector>

namespace rbc {

class Frequencies;
class ModuleProfile;

/// How often one function's blocks and edges run in the whole program.
class BlockCounts {
public:
  /// The profile's own counts, for a function that has not changed since.
  BlockCounts(const llvm::Function &F, ModuleProfile &Profile);
  /// The counts that follow from \p F's branch weights.
  BlockCounts(const llvm::Function &F, double EntryCount);

  /// Takes note of a block that was made later, and its successors' counts.
  void add(const llvm::BasicBlock &BB, llvm::ArrayRef<double> Edges);

  /// 0 for a block that is not known.
  double block(const llvm::BasicBlock &BB) const;
  double probability(const llvm::BasicBlock &BB, unsigned Successor) const;
  double edge(const llvm::BasicBlock &BB, unsigned Successor) const {
    return block(BB) * probability(BB, Successor);
  }

private:
  void copyProbabilities(const llvm::Function &F, const Frequencies &From);

  // By block number.
  std::vector<double> Counts;
  std::vector<unsigned> FirstEdge;
  std::vector<double> Probabilities;
};

} // namespace rbc

#endif
