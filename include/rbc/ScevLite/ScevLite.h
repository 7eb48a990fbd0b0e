// How values evolve in loops: recurrences, trip counts, exit values, ranges.
//
// Everything is found on demand, on loops of any shape, in three layers:
//
//   symbolic  a value in terms of header phis, which stay opaque
//   solved    the phis of one loop replaced by their recurrences
//   resolved  all phis replaced; this is what the get functions return
//
// The first layer has no cycles, so nothing is ever computed from a guess and
// then forgotten. An expression equals its value unless that value is poison.

#ifndef RBC_SCEVLITE_SCEVLITE_H
#define RBC_SCEVLITE_SCEVLITE_H

#include "rbc/ScevLite/Expr.h"
#include "rbc/ScevLite/ValueRanges.h"
#include "llvm/IR/PassManager.h"

namespace rbc {

/// How often a loop's back edges are taken each time that it is entered. A call
/// that throws or does not return may end the loop sooner.
struct BackedgeCount {
  /// Unsigned, and invariant in the loop. Null if unknown.
  const Expr *Exact = nullptr;
  /// The least count among the exits that have one. Null if none has.
  const Expr *SymbolicMax = nullptr;
  std::optional<uint64_t> ConstantMax;
};

/// Changing the function's values or loops invalidates the results.
class ScevLite {
public:
  /// How deep the analysis follows operands, and how large an expression may
  /// grow. A value past either limit is opaque.
  static constexpr unsigned MaxNesting = 160, MaxSize = 96;

  ScevLite(llvm::Function &F, const llvm::LoopInfo &LI,
           const llvm::DominatorTree &DT);

  /// How often the header of \p L runs each time that the loop is entered.
  std::optional<uint64_t> getConstantTripCount(const llvm::Loop &L);
  /// An upper bound on that. It may be merely the limit of the counter's type.
  std::optional<uint64_t> getMaxTripCount(const llvm::Loop &L);
  BackedgeCount getBackedgeCount(const llvm::Loop &L);

  /// Integers and plain pointers of at most 64 bits. The functions below take
  /// only values of such types.
  bool isAnalyzable(llvm::Type *Ty) const;

  /// \p V where it is defined. Never null: an unknown value is opaque.
  const Expr *get(llvm::Value *V);
  /// \p V as a use in \p UseLoop (null: in no loop) sees it, which is with its
  /// exit value for each loop that has ended by then.
  const Expr *getAt(llvm::Value *V, const llvm::Loop *UseLoop);

  llvm::ConstantRange getRange(llvm::Value *V);
  llvm::ConstantRange getRange(const Expr *E) {
    return rangeOf(E, /*UseCounts=*/true);
  }
  /// Bounds and monotonicity, for header phis that have no exact recurrence.
  std::optional<StepBounds> getStepBounds(llvm::PHINode &Phi) {
    return Ranges.getStepBounds(Phi);
  }

  /// How a value's bits are read. Read as an integer, a value is a polynomial
  /// of 64 bits that also holds without wrapping: whatever might wrap is one
  /// term, inside an extension.
  enum class Reading { Wrapping, Signed, Unsigned };

  /// The layers one by one, for clients that emit code or must not wrap.
  /// @{
  const Expr *symbolicAt(llvm::Value *V, const llvm::Loop *UseLoop,
                         Reading As = Reading::Wrapping);
  /// The recurrence of a header phi or of an extension of one; else null.
  const Expr *replacePhi(const Expr *E);
  const Expr *solve(const Expr *E, const llvm::Loop &L);
  BackedgeCount solvedCount(const llvm::Loop &L);
  const Expr *resolve(const Expr *E);
  /// @}

  /// The blocks that leave \p L and run in every iteration that completes.
  llvm::SmallVector<llvm::BasicBlock *, 4>
  getControllingExits(const llvm::Loop &L, bool *HasOthers = nullptr) const;

  Algebra &getAlgebra() { return Exprs; }
  const llvm::LoopInfo &getLoopInfo() const { return LI; }
  const llvm::DominatorTree &getDomTree() const { return DT; }

  bool invalidate(llvm::Function &F, const llvm::PreservedAnalyses &PA,
                  llvm::FunctionAnalysisManager::Invalidator &Invalidator);

private:
  friend class ExitCounter;
  friend class PhiSolver;

  using Key = llvm::PointerIntPair<llvm::Value *, 2, Reading>;

  unsigned widthOf(const llvm::Value *V) const;
  const llvm::Loop *loopOf(const llvm::Value *V) const;
  const Expr *opaque(llvm::Value *V);
  const Expr *read(const Expr *E, Reading As);

  const Expr *symbolic(llvm::Value *V, Reading As = Reading::Wrapping);
  const Expr *translate(llvm::Instruction &I);
  const Expr *translateInteger(llvm::Instruction &I, Reading As);
  const Expr *translateAddress(llvm::GetElementPtrInst &GEP, Reading As);
  const Expr *translateSelect(llvm::SelectInst &Select);
  const Expr *meet(llvm::PHINode &Phi, Reading As,
                   llvm::function_ref<bool(const llvm::BasicBlock *)> Follow);
  bool cannotWrap(llvm::BinaryOperator &Op, bool Signed);

  const Expr *recurrence(llvm::PHINode &Phi, Reading As);
  const Expr *resolveMerge(const Expr *E);
  const Expr *distributeExtension(const Expr *E);
  const Expr *divideChain(const Expr *E);

  std::optional<llvm::ConstantRange> rangeWithoutWrap(const Expr *Chain,
                                                      bool Signed);
  llvm::ConstantRange rangeOf(const Expr *E, bool UseCounts);
  llvm::ConstantRange rangeOfOpaque(const Expr *E, bool UseCounts);
  llvm::ConstantRange rangeOfChain(const Expr *E, bool UseCounts);

  const llvm::DataLayout &DL;
  const llvm::LoopInfo &LI;
  const llvm::DominatorTree &DT;
  Algebra Exprs;
  ValueRanges Ranges;
  llvm::DenseMap<Key, const Expr *> Symbolic, Recurrences;
  llvm::DenseMap<const Expr *, const Expr *> Resolved;
  llvm::DenseMap<const Expr *, llvm::ConstantRange> ExprRanges;
  llvm::SmallDenseMap<const llvm::Loop *, BackedgeCount> SolvedCounts, Counts;
  unsigned Nesting = 0;
};

class ScevLiteAnalysis : public llvm::AnalysisInfoMixin<ScevLiteAnalysis> {
  friend llvm::AnalysisInfoMixin<ScevLiteAnalysis>;
  static llvm::AnalysisKey Key;

public:
  using Result = ScevLite;
  Result run(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
};

} // namespace rbc

#endif
