// Lets locals whose scopes are disjoint share stack, where the code generator
// does not.

#ifndef RBC_CODEGEN_STACKSLOTSHARING_H
#define RBC_CODEGEN_STACKSLOTSHARING_H

namespace llvm {
class Function;
} // namespace llvm

namespace rbc {

/// Whether \p F's frame may be much larger unless its locals are overlaid.
bool needsOverlay(const llvm::Function &F);

/// Overlays \p F's locals if it needs that, and removes all lifetime markers.
/// No pass that uses alias analysis may follow.
void overlayLocals(llvm::Function &F);

} // namespace rbc

#endif
