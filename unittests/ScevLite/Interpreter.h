// Runs integer IR, with poison, and counts the iterations of its loops.

#ifndef RBC_UNITTESTS_SCEVLITE_INTERPRETER_H
#define RBC_UNITTESTS_SCEVLITE_INTERPRETER_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Constants.h"
#include <map>

namespace rbc {

/// A pointer is an i64. Memory that was never written holds a hash of its
/// address.
class Interpreter {
public:
  enum class Outcome { Returned, Undefined, TimedOut };

  Interpreter(llvm::Function &F, const llvm::LoopInfo &LI) : F(F), LI(LI) {}
  virtual ~Interpreter() = default;

  Outcome run(llvm::ArrayRef<uint64_t> Arguments, unsigned MaxBlocks);

  /// Null if \p V is poison or has not been computed.
  llvm::ConstantInt *valueOf(llvm::Value *V) const;

  llvm::ConstantInt *Result = nullptr;
  std::map<uint64_t, uint8_t> Memory;

protected:
  virtual void executed(llvm::Instruction &) {}
  virtual void leaving(const llvm::Loop &) {}

  llvm::Function &F;
  const llvm::LoopInfo &LI;
  llvm::DenseMap<const llvm::Loop *, uint64_t> Iterations;

private:
  void enter(llvm::BasicBlock *From, llvm::BasicBlock &To);
  llvm::Constant *compute(llvm::Instruction &I);
  llvm::Constant *access(llvm::Instruction &I, uint64_t Address);

  llvm::DenseMap<llvm::Value *, llvm::ConstantInt *> Values;
};

} // namespace rbc

#endif
