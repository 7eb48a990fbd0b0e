// Emits the instructions that compute an expression before a loop.

#ifndef RBC_LIB_SCEVLITE_EXPANDER_H
#define RBC_LIB_SCEVLITE_EXPANDER_H

#include "rbc/ScevLite/Expr.h"
#include "llvm/IR/IRBuilder.h"

namespace rbc {

/// The code never traps and is never poison, so it may run when the loop does
/// not, or when the loop would have left before it computed an operand.
class Expander {
public:
  explicit Expander(llvm::Instruction *InsertBefore) : Builder(InsertBefore) {}

  /// Whether the symbolic expression \p E can be computed before \p L.
  static bool canExpandBefore(const Expr *E, const llvm::Loop &L);

  /// Always an integer.
  llvm::Value *expand(const Expr *E);
  llvm::Value *freeze(llvm::Value *V);

  llvm::IRBuilder<> Builder;

private:
  llvm::Value *emit(const Expr *E);
  llvm::Value *emitBinary(const Expr *E);
  llvm::Value *emitBinomial(const Expr *E);

  llvm::SmallDenseMap<const Expr *, llvm::Value *, 16> Emitted;
};

} // namespace rbc

#endif
