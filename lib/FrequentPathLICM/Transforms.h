// The two ways to carry out a plan.

#ifndef RBC_LIB_FREQUENTPATHLICM_TRANSFORMS_H
#define RBC_LIB_FREQUENTPATHLICM_TRANSFORMS_H

#include "HoistPlan.h"

namespace rbc {

/// The almost invariant values that can be recomputed right after each rare
/// write.
llvm::SmallPtrSet<llvm::Instruction *, 16>
findRepairable(const FrequentPath &Path, const AlmostInvariants &Values);
/// Whether \p Writer stores to a local variable, and \p IsReplaced holds for
/// each load that may read the value. A debugger counts as another reader.
bool isOnlyReadBy(llvm::Instruction &Writer,
                  llvm::function_ref<bool(llvm::Instruction &)> IsReplaced);
/// The loop must have a preheader.
void repairInPlace(const FrequentPath &Path, const HoistPlan &Plan);

/// Why the path cannot become a loop of its own, or an empty string.
llvm::StringRef whyNoReentry(const FrequentPath &Path);
/// Fills in the plan's Entry and Prerequisites.
void chooseEntry(const FrequentPath &Path, HoistPlan &Plan);
void reenter(const FrequentPath &Path, const HoistPlan &Plan);

/// Hoisted instructions and their values at some point outside the path.
using Recomputed = llvm::DenseMap<llvm::Value *, llvm::Value *>;

/// Copies \p I to the end of \p BB, with the operands in \p Values, and adds
/// the copy to them.
inline void recompute(llvm::Instruction &I, llvm::BasicBlock &BB,
                      const llvm::Twine &Suffix, Recomputed &Values) {
  llvm::Instruction *Copy = I.clone();
  Copy->insertBefore(BB.getTerminator()->getIterator());
  if (I.hasName())
    Copy->setName(I.getName() + Suffix);
  for (llvm::Use &Operand : Copy->operands())
    Operand = Values.lookup_or(Operand.get(), Operand.get());
  Copy->dropUBImplyingAttrsAndMetadata();
  Copy->updateLocationAfterHoist();
  Values[&I] = Copy;
}

} // namespace rbc

#endif
