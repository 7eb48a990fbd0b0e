// Keeps the linker from replacing a well optimised inline function.

#ifndef RBC_CODEGEN_LOCALBINDING_H
#define RBC_CODEGEN_LOCALBINDING_H

namespace llvm {
class Function;
} // namespace llvm

namespace rbc {

/// The linker keeps any one copy of an inline function, and another module may
/// compile it cheaply. This binds the module's calls to its own copy, if that
/// is safe. The symbol stays, as an alias.
void bindCallsLocally(llvm::Function &F);

} // namespace rbc

#endif
