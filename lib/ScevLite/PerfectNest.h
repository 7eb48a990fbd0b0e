// Recognises a rectangular, perfect loop nest, and permutes its loops.

#ifndef RBC_LIB_SCEVLITE_PERFECTNEST_H
#define RBC_LIB_SCEVLITE_PERFECTNEST_H

#include "rbc/ScevLite/ScevLite.h"

namespace rbc {

class Expander;

/// All effects are in the innermost loop, and no trip count varies in the nest.
/// The code of each outer loop, here called its shell, only computes values.
class PerfectNest {
public:
  /// \p Outer has one child, as has each loop down to the innermost \p Inner.
  PerfectNest(llvm::Loop &Outer, llvm::Loop &Inner, ScevLite &SL);

  /// Why the nest's shape rules out an interchange; empty if it does not.
  llvm::StringRef check();

  /// Lets the outermost and the innermost loop trade their iterations. No block
  /// moves: they trade counts and counters, and the shells move into the body.
  void interchange();

private:
  struct Induction {
    llvm::PHINode *Phi;
    const Expr *Step;
    bool NoSignedWrap;
  };
  struct Level {
    llvm::Loop *L;
    llvm::BranchInst *Exit = nullptr;
    /// Skips the next level on a condition that is fixed during the nest.
    llvm::BranchInst *Guard = nullptr;
    bool EntersIfTrue = false;
    const Expr *Count = nullptr;
    llvm::SmallVector<Induction, 2> Inductions = {};
    /// The shell's instructions that run before the next level, and the others.
    llvm::SmallVector<llvm::Instruction *, 8> Before = {}, After = {};
  };

  llvm::StringRef checkControl(Level &At);
  llvm::StringRef checkBlock(llvm::BasicBlock &BB);
  bool matchGuard(Level &At, llvm::BranchInst &Branch);
  bool matchInduction(Level &At, llvm::PHINode &Phi);
  bool matchReduction(llvm::PHINode &Phi);
  bool isReductionStep(llvm::Instruction &I, llvm::Value *Total) const;
  bool isShell(const llvm::BasicBlock &BB) const;

  llvm::SmallVector<llvm::Value *, 4> emitCounts(Expander &Code);
  llvm::Value *emitInduction(const Induction &Old, const Level &From,
                             const Level &To, Expander &Code,
                             llvm::BasicBlock::iterator Body);
  void emitExitTest(const Level &At, llvm::Value *Count);

  llvm::Loop &Outer, &Inner;
  ScevLite &SL;
  /// Outermost first.
  llvm::SmallVector<Level, 3> Levels;
  /// In reverse post-order.
  llvm::SmallVector<llvm::BasicBlock *, 16> Blocks;
  /// The phis and the steps of all reductions.
  llvm::SmallPtrSet<llvm::Instruction *, 8> Reducing;
  bool TestsFirst = false;
};

} // namespace rbc

#endif
