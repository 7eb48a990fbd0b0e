// May two loads or stores touch the same bytes?

#ifndef RBC_SCHEDULE_MEMORYORACLE_H
#define RBC_SCHEDULE_MEMORYORACLE_H

#include "rbc/Machine/Code.h"
#include "rbc/ScevLite/Dependences.h"
#include "llvm/Analysis/AliasAnalysis.h"

namespace rbc::machine {

/// Answers from the IR that the instructions came from.
class MemoryOracle {
public:
  MemoryOracle(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

  /// For two accesses in one pass through a block.
  bool mayOverlap(const Instr &A, const Instr &B);
  /// Whether they may, and also reach the object by the same name.
  bool likelyOverlap(const Instr &A, const Instr &B);
  /// A lower bound on the iterations of \p L from \p A to a later \p B that
  /// touches the same bytes; nothing if none does.
  std::optional<uint64_t> carriedDistance(const Instr &A, const Instr &B,
                                          const llvm::Loop &L);

  /// Whether \p Load jumps about in an array of more than \p CacheBytes.
  bool isLikelyToMiss(const Instr &Load, uint64_t CacheBytes);

private:
  using Objects = llvm::SmallVector<const llvm::Value *, 2>;
  Objects objectsOf(const llvm::Value *Pointer);
  bool mayShareObject(const llvm::Value *A, const llvm::Value *B);
  bool declaresScopes(const llvm::Loop &L);
  bool mayOverlapAcrossIterations(const Instr &A, const Instr &B,
                                  bool ScopesHold = false);
  bool mayOverlapInIteration(const Instr &A, const Instr &B);

  llvm::Function &F;
  llvm::FunctionAnalysisManager &FAM;
  llvm::BatchAAResults Aliases, AliasesAcrossIterations;
  std::optional<Dependences> Carried;
  llvm::DenseMap<const llvm::Loop *, bool> DeclaresScopes;
  llvm::DenseMap<const llvm::Value *, Objects> Underlying;
  /// An origin, whether the access stores, and whether the two share a
  /// iteration.
  using Access = llvm::PointerIntPair<const llvm::Instruction *, 2>;
  /// Each pass and each trial schedule asks about the same pairs.
  llvm::DenseMap<std::pair<Access, Access>, bool> Overlaps;
};

} // namespace rbc::machine

#endif
