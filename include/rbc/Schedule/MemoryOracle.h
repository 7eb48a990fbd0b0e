// May two loads or stores touch the same bytes?

#ifndef RBC_SCHEDULE_MEMORYORACLE_H
#define RBC_SCHEDULE_MEMORYORACLE_H

#include "rbc/Machine/Code.h"
#include "llvm/Analysis/AliasAnalysis.h"

namespace rbc::machine {

/// Answers from the IR that the instructions came from.
class MemoryOracle {
public:
  MemoryOracle(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

  /// For two accesses in one pass through a block.
  bool mayOverlap(const Instr &A, const Instr &B);

private:
  llvm::Function &F;
  llvm::FunctionAnalysisManager &FAM;
  llvm::BatchAAResults Aliases, AliasesAcrossLaps;
};

} // namespace rbc::machine

#endif
