// Division by a value that is known only at run time, as a multiplication.

#ifndef RBC_LIB_FREQUENTPATHLICM_RECIPROCAL_H
#define RBC_LIB_FREQUENTPATHLICM_RECIPROCAL_H

#include "llvm/IR/IRBuilder.h"

namespace rbc {

/// What dividing by one value needs, apart from the dividend. Computing it
/// costs one division, and is safe for any divisor, even zero or poison.
class Reciprocal {
public:
  /// Is \p I a division or remainder that the target can do this way?
  static bool canReplace(const llvm::Instruction &I);
  /// The instructions that \p Division still takes once it is replaced.
  static unsigned remainingCost(const llvm::Instruction &Division);

  /// Does the replacement also deliver its result sooner than a fast divider?
  static bool shortensLatency(const llvm::Instruction &Division);

  /// Computes the reciprocal of its divisor just before \p Division.
  explicit Reciprocal(llvm::Instruction &Division);

  /// The new instructions. They depend on the divisor alone.
  llvm::ArrayRef<llvm::Instruction *> setup() const { return Setup; }
  /// Can this also serve \p Division, which comes later?
  bool serves(const llvm::Instruction &Division) const;
  /// Replaces and erases \p Division.
  void replace(llvm::Instruction &Division) const;

private:
  llvm::Value *divideNarrow(llvm::IRBuilderBase &B, llvm::Value *X,
                            bool Remainder) const;
  llvm::Value *divideWide(llvm::IRBuilderBase &B, llvm::Value *X,
                          bool Remainder) const;

  llvm::SmallVector<llvm::Instruction *, 6> Setup;
  llvm::Value *Divisor;
  bool Signed;
  llvm::Value *Frozen;
  llvm::Value *Sign = nullptr; ///< All ones if the divisor is negative.
  llvm::Value *Magnitude;
  llvm::Value *Multiplier;
};

} // namespace rbc

#endif
