// Runs the part of a loop that depends only on constants.

#ifndef RBC_LIB_SCEVLITE_CONSTANTRUN_H
#define RBC_LIB_SCEVLITE_CONSTANTRUN_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

namespace rbc {

/// Gives the values of one instruction in the first iterations of a loop.
class ConstantRun {
public:
  ConstantRun(llvm::Value *Watched, const llvm::Loop &L);

  /// The value in the next iteration, from 0. Null if it is not a constant.
  llvm::ConstantInt *next();
  /// Whether the next iteration repeats the first.
  bool isBackAtStart() const { return State == Start; }

private:
  bool schedule(llvm::Value *V, unsigned Nesting);
  llvm::Constant *valueOf(llvm::Value *V) const;

  llvm::Value *Watched;
  const llvm::Loop &L;
  llvm::BasicBlock *Entry, *Latch;
  bool Runnable;
  llvm::SmallVector<llvm::PHINode *, 2> Phis;
  llvm::SmallVector<llvm::Constant *, 2> Start, State;
  /// Each instruction comes after its operands.
  llvm::SmallVector<llvm::Instruction *, 8> Order;
  llvm::SmallDenseMap<llvm::Value *, llvm::Constant *, 16> Values;
};

} // namespace rbc

#endif
