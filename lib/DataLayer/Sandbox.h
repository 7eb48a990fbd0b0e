// A client may name any pass and any file, and many mistakes in those make LLVM
// exit or crash. This turns that into an error.

#ifndef RBC_LIB_DATALAYER_SANDBOX_H
#define RBC_LIB_DATALAYER_SANDBOX_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace llvm {
class LLVMContext;
} // namespace llvm

namespace rbc::data {

/// It replaces the process's handler of fatal errors, so there can be only one.
class Sandbox {
public:
  Sandbox();
  ~Sandbox();

  /// Errors that are reported to \p Context make the current run() fail.
  void watch(llvm::LLVMContext &Context);

  llvm::Error run(llvm::function_ref<llvm::Error()> Work);
  /// Whether the last work crashed. Then no destructor has run, and what
  /// it was changing may not even be freed.
  bool crashed() const { return Crashed; }

private:
  std::string Reported;
  bool Crashed = false;
};

} // namespace rbc::data

#endif
