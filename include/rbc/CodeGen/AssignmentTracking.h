// The host tracks the assignments to locals, so that a debugger shows the right
// value after a store has been deleted. FastISel does not follow that.

#ifndef RBC_CODEGEN_ASSIGNMENTTRACKING_H
#define RBC_CODEGEN_ASSIGNMENTTRACKING_H

namespace llvm {
class Function;
} // namespace llvm

namespace rbc {

bool hasTrackedLocals(const llvm::Function &F);

/// Describes each tracked local of \p F as being in its stack slot. Where the
/// slot may be stale, a debugger shows it as optimised out.
void endAssignmentTracking(llvm::Function &F);

/// Whether a sanitizer will take \p F's locals out of their slots. Tracking
/// must end before that.
bool movesLocals(const llvm::Function &F);

} // namespace rbc

#endif
