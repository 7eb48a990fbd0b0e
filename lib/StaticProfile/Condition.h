// What does a branch test? Reads clang's unoptimised output as well as SSA.

#ifndef RBC_LIB_STATICPROFILE_CONDITION_H
#define RBC_LIB_STATICPROFILE_CONDITION_H

#include "rbc/StaticProfile/FlowGraph.h"
#include "llvm/IR/Instructions.h"
#include <optional>

namespace rbc {

/// A condition without the casts, negations and hints around it.
struct Condition {
  explicit Condition(const llvm::BranchInst &Branch);

  /// The successor that is taken when Tested is \p Value.
  unsigned successorIf(bool Value) const { return Value == Negated; }

  const llvm::Value *Tested;
  bool Negated = false;
  /// The successor that __builtin_expect names.
  std::optional<unsigned> Expected;
};

/// \p V before any casts.
const llvm::Value *stripCasts(const llvm::Value *V);

/// If \p Branch counts a variable from one constant to another, how often it
/// takes successor \p Stay before it leaves the loop. This is a guess, not a
/// proof: other writes to the variable go unseen.
std::optional<double> constantTrips(const llvm::BranchInst &Branch,
                                    unsigned Stay,
                                    const llvm::BasicBlock &Header,
                                    const LoopForest &Loops);

} // namespace rbc

#endif
