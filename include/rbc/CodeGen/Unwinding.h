// Finds the calls that cannot throw. Their landing pads are dear to compile,
// since FastISel knows neither them nor invokes.

#ifndef RBC_CODEGEN_UNWINDING_H
#define RBC_CODEGEN_UNWINDING_H

namespace llvm {
class Module;
} // namespace llvm

namespace rbc {

/// Marks the functions from which no exception can come. Unlike LLVM's pass,
/// and like clang, it takes one copy of an inline function to speak for all,
/// which holds only until they are optimised.
void inferNoUnwind(llvm::Module &M);

} // namespace rbc

#endif
