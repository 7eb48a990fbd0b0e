// Decodes the condition of a branch. Reads clang's unoptimised output as well
// as SSA.

#ifndef RBC_LIB_STATICPROFILE_CONDITION_H
#define RBC_LIB_STATICPROFILE_CONDITION_H

#include "BranchEvidence.h"
#include "rbc/StaticProfile/FlowGraph.h"
#include "llvm/IR/Instructions.h"
#include <optional>

namespace rbc {

/// A condition without the casts, negations and hints around it.
struct Condition {
  explicit Condition(const llvm::BranchInst &Branch);

  /// The successor that is taken when Tested is \p Value.
  unsigned successorIf(bool Value) const { return Value == Negated; }

  /// Whether Tested is always true or always false.
  std::optional<bool> constantValue() const;

  const llvm::Value *Tested;
  bool Negated = false;
  /// The successor that __builtin_expect names.
  std::optional<unsigned> Expected;
};

/// \p V before any casts.
const llvm::Value *stripCasts(const llvm::Value *V);

/// What is last stored to \p Slot shortly before \p Before, in its block or the
/// one block that leads there; or null.
const llvm::Value *lastStored(const llvm::Value *Slot,
                              const llvm::Instruction *Before);

enum class Origin { Result, Field, Element, Global, Flag, Bits, Variable };
/// Where a compared value comes from.
Origin originOf(const llvm::Value *V);

/// Adds the features of the condition that \p Branch tests.
void addConditionFeatures(const Condition &Test, const llvm::BranchInst &Branch,
                          BranchEvidence &Result);
/// Adds the marks that follow from the kind of comparison.
void markCondition(const Condition &Test, BranchEvidence &Result);
/// Whether block \p To starts by using the value that was compared.
bool usesCompared(const Condition &Test, const llvm::BasicBlock &To);

/// If \p Test counts a variable from one constant to another, how often it
/// takes successor \p Stay before it leaves the loop. This is a guess, not a
/// proof: other writes to the variable go unseen.
std::optional<double> constantTrips(const Condition &Test, unsigned Stay,
                                    const llvm::BasicBlock &Header,
                                    const LoopForest &Loops);

} // namespace rbc

#endif
