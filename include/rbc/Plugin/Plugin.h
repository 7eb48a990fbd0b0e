// Connects rbc to a host: clang, opt or one of rbc's tools.

#ifndef RBC_PLUGIN_PLUGIN_H
#define RBC_PLUGIN_PLUGIN_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace rbc {

/// Makes rbc's passes and analyses known to \p PB.
void registerPasses(llvm::PassBuilder &PB);

} // namespace rbc

#endif
