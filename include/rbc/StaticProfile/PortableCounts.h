// Moves counts between a module and a plan.

#ifndef RBC_STATICPROFILE_PORTABLECOUNTS_H
#define RBC_STATICPROFILE_PORTABLECOUNTS_H

#include "rbc/Plan/Counts.h"

namespace llvm {
class Module;
} // namespace llvm

namespace rbc {

/// Reads the counts that \p M has just been given, if there are any.
std::optional<ModuleCounts> takeCounts(const llvm::Module &M, CountKind Kind);

/// Gives \p M, which has no profile, the counts of the functions that still
/// have their shape.
void applyCounts(const ModuleCounts &Counts, llvm::Module &M);

} // namespace rbc

#endif
