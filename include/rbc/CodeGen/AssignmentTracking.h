// The host tracks the assignments to locals, so that a debugger shows the right
// value after a store has been deleted. FastISel does not follow that.

#ifndef RBC_CODEGEN_ASSIGNMENTTRACKING_H
#define RBC_CODEGEN_ASSIGNMENTTRACKING_H

namespace llvm {
class Function;
} // namespace llvm

namespace rbc {

bool hasTrackedLocals(const llvm::Function &F);

/// Declares each tracked local of \p F to be in its stack slot, unless the slot
/// may be stale. A debugger then shows it as optimised out.
void endAssignmentTracking(llvm::Function &F);

/// Whether a sanitizer will take \p F's locals out of their slots, so that this
/// must be done before.
bool movesLocals(const llvm::Function &F);

} // namespace rbc

#endif
