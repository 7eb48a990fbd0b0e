// What flags and branch conditions alone say about a value's range.
//
// This needs no recurrence and no trip count, so finding those can rely on it.

#ifndef RBC_SCEVLITE_VALUERANGES_H
#define RBC_SCEVLITE_VALUERANGES_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

namespace rbc {

struct Comparison {
  llvm::CmpInst::Predicate Predicate;
  llvm::Value *LHS, *RHS;

  Comparison swapped() const {
    return {llvm::CmpInst::getSwappedPredicate(Predicate), RHS, LHS};
  }
};

/// Appends comparisons that hold whenever the edge is taken.
void collectEdgeGuards(const llvm::BasicBlock &From, const llvm::BasicBlock &To,
                       llvm::SmallVectorImpl<Comparison> &Guards);

/// Comparisons that hold whenever \p BB runs, nearest first.
llvm::SmallVector<Comparison, 8> collectGuards(const llvm::BasicBlock &BB,
                                               const llvm::DominatorTree &DT);

/// The meet of all that one iteration may add to a header phi.
struct StepBounds {
  /// Signed, and twice as wide as the phi.
  llvm::ConstantRange Step;
  /// The phi, read as signed (a pointer: as unsigned), moves by just that.
  bool NoWrap = true;
  /// Every step is an addition that does not wrap as unsigned.
  bool NoUnsignedWrap = true;

  bool isIncreasing() const { return NoWrap && Step.isAllNonNegative(); }
  bool isDecreasing() const {
    return NoWrap && Step.getSignedMax().isNonPositive();
  }
};

class ValueRanges {
public:
  ValueRanges(const llvm::DataLayout &DL, const llvm::LoopInfo &LI,
              const llvm::DominatorTree &DT)
      : DL(DL), LI(LI), DT(DT) {}

  /// The values that the integer or pointer \p V may have, poison apart.
  llvm::ConstantRange get(llvm::Value *V);
  /// The same, narrowed by the branches that lead to \p BB.
  llvm::ConstantRange getAt(llvm::Value *V, const llvm::BasicBlock &BB);
  /// Nothing unless every path round the loop adds to the header phi \p Phi.
  std::optional<StepBounds> getStepBounds(llvm::PHINode &Phi);

private:
  using Offsets = llvm::SmallDenseMap<llvm::Value *, std::optional<StepBounds>>;

  llvm::ConstantRange compute(llvm::Instruction &I);
  llvm::ConstantRange computePhi(llvm::PHINode &Phi);
  llvm::ConstantRange narrow(llvm::Value *V, llvm::ArrayRef<Comparison> Guards);
  std::optional<StepBounds> getOffset(llvm::Value *V, const llvm::Loop &L,
                                      Offsets &Known);
  std::optional<StepBounds> computeOffset(llvm::Instruction &I,
                                          const llvm::Loop &L, Offsets &Known);
  unsigned widthOf(const llvm::Value *V) const;

  const llvm::DataLayout &DL;
  const llvm::LoopInfo &LI;
  const llvm::DominatorTree &DT;
  llvm::DenseMap<llvm::Value *, llvm::ConstantRange> Cache;
  unsigned Nesting = 0;
};

} // namespace rbc

#endif
