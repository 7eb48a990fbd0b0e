// Lets locals whose scopes are disjoint share stack. FastISel ignores lifetime
// markers, so LLVM's stack colouring does nothing after it.

#ifndef RBC_LIB_CODEGEN_STACKSLOTSHARING_H
#define RBC_LIB_CODEGEN_STACKSLOTSHARING_H

namespace llvm {
class Function;
} // namespace llvm

namespace rbc {

/// Also removes the lifetime markers. No pass that infers alias facts may
/// follow.
void shareStackSlots(llvm::Function &F);

} // namespace rbc

#endif
