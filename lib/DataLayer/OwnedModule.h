// A module with a context of its own, so that closing it frees all it took.

#ifndef RBC_LIB_DATALAYER_OWNEDMODULE_H
#define RBC_LIB_DATALAYER_OWNEDMODULE_H

#include "Sandbox.h"
#include "llvm/IR/Module.h"

namespace rbc::data {

/// A module as bitcode. It keeps the order of uses, on which passes depend.
struct SerializedModule {
  explicit SerializedModule(const llvm::Module &M);

  std::string Name;
  llvm::SmallVector<char, 0> Bitcode;
};

struct OwnedModule {
  using Loader =
      llvm::function_ref<llvm::Expected<std::unique_ptr<llvm::Module>>(
          llvm::LLVMContext &)>;

  static llvm::Expected<std::unique_ptr<OwnedModule>> load(Sandbox &Box,
                                                           Loader Load);
  static llvm::Expected<std::unique_ptr<OwnedModule>>
  load(Sandbox &Box, const SerializedModule &From);

  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> M;
};

/// Runs \p Work in the sandbox. After a crash, \p Owned is leaked and null.
llvm::Error runGuarded(Sandbox &Box, std::unique_ptr<OwnedModule> &Owned,
                       llvm::function_ref<llvm::Error()> Work);

} // namespace rbc::data

#endif
