// A module with a context of its own, so that closing it frees all it took.

#ifndef RBC_LIB_DATALAYER_WORKPIECE_H
#define RBC_LIB_DATALAYER_WORKPIECE_H

#include "Sandbox.h"
#include "llvm/IR/Module.h"

namespace rbc::data {

/// A module at rest. It keeps the order of uses, which passes go by.
struct Image {
  explicit Image(const llvm::Module &M);

  std::string Name;
  llvm::SmallVector<char, 0> Bitcode;
};

struct Workpiece {
  using Loader =
      llvm::function_ref<llvm::Expected<std::unique_ptr<llvm::Module>>(
          llvm::LLVMContext &)>;

  static llvm::Expected<std::unique_ptr<Workpiece>> load(Sandbox &Box,
                                                         Loader Load);
  static llvm::Expected<std::unique_ptr<Workpiece>> load(Sandbox &Box,
                                                         const Image &From);

  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> M;
};

/// Runs \p Work on the piece. If that is cut short, the piece is given up.
llvm::Error workOn(Sandbox &Box, std::unique_ptr<Workpiece> &Piece,
                   llvm::function_ref<llvm::Error()> Work);

} // namespace rbc::data

#endif
