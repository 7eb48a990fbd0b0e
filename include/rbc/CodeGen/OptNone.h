// Lowers the cost of the host's own back end, where the tiered one cannot run.

#ifndef RBC_CODEGEN_OPTNONE_H
#define RBC_CODEGEN_OPTNONE_H

namespace llvm {
class Module;
} // namespace llvm

namespace rbc {

/// Marks the functions of the two lowest tiers `optnone`, which gives them
/// about the middle tier. Call this after the last IR pass. Returns whether it
/// marked any.
bool markLowTiersOptNone(llvm::Module &M);

} // namespace rbc

#endif
