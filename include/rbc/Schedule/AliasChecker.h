// A second opinion on whether two accesses may change places.

#ifndef RBC_SCHEDULE_ALIASCHECKER_H
#define RBC_SCHEDULE_ALIASCHECKER_H

#include "rbc/Machine/Code.h"
#include "llvm/Analysis/AliasAnalysis.h"

namespace llvm {
class Loop;
} // namespace llvm

namespace rbc::machine {

/// Asks LLVM's alias analysis and ScalarEvolution, and neither MemoryOracle nor
/// ScevLite. Since ScevLite can prove more, two accesses to one object are
/// accepted if their distance is unknown. The simulator checks their addresses.
class AliasChecker {
public:
  AliasChecker(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

  /// Whether \p A must stay before \p B, which follows it in a block.
  bool conflicts(const Instr &A, const Instr &B);
  /// The same, for a \p B that runs \p Iterations of \p L later.
  bool conflicts(const Instr &A, const Instr &B, const llvm::Loop &L,
                 unsigned Iterations);

private:
  /// \p Iterations has no value if it is unknown.
  bool conflictsAt(const Instr &A, const Instr &B, const llvm::Loop *L,
                   std::optional<unsigned> Iterations);
  std::optional<int64_t> distance(const llvm::Value *From,
                                  const llvm::Value *To, const llvm::Loop *L,
                                  unsigned Iterations);

  llvm::Function &F;
  llvm::FunctionAnalysisManager &FAM;
  llvm::BatchAAResults InIteration, AcrossIterations;
};

} // namespace rbc::machine

#endif
