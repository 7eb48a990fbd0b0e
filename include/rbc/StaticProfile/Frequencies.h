// The frequencies of the blocks and edges of one function.

#ifndef RBC_STATICPROFILE_FREQUENCIES_H
#define RBC_STATICPROFILE_FREQUENCIES_H

#include "llvm/IR/Function.h"
#include "llvm/IR/PassManager.h"
#include <vector>

namespace rbc {

class BlockGraph;

struct BranchModel {
  /// Only back edges are favoured; all others are even.
  bool IsPlain = false;
};

/// Runs of blocks and edges per call of their function. Branch weights are used
/// where a branch has them, and an estimate elsewhere. A frequency is finite,
/// and exactly 0 only if the block is unreachable or counts show that it never
/// ran. It is valid until the function's control flow changes.
class Frequencies {
public:
  /// Takes weights as mere ratios, so it suits IR at any stage. To read them as
  /// counts, use ModuleProfile::frequencies.
  static Frequencies compute(const llvm::Function &F,
                             const BranchModel &Model = {});

  /// From the flow through the nodes and edges of \p Graph in \p Calls calls.
  /// \p Fallback has the probabilities for the blocks that no flow leaves.
  Frequencies(const BlockGraph &Graph, std::vector<double> NodeFlow,
              std::vector<double> EdgeFlow, std::vector<double> Fallback,
              double Calls);

  double block(const llvm::BasicBlock &BB) const {
    return Blocks[BB.getNumber()];
  }
  /// The chance that control leaves \p BB by its successor number \p Successor.
  double probability(const llvm::BasicBlock &BB, unsigned Successor) const {
    return Probabilities[FirstEdge[BB.getNumber()] + Successor];
  }
  double edge(const llvm::BasicBlock &BB, unsigned Successor) const {
    return block(BB) * probability(BB, Successor);
  }

private:
  // Both are indexed by block number.
  std::vector<double> Blocks;
  std::vector<unsigned> FirstEdge;
  std::vector<double> Probabilities;
};

} // namespace rbc

#endif
