// Loads a module: gives each symbol an address, and each global its contents.

#ifndef RBC_LIB_SIMULATOR_IMAGE_H
#define RBC_LIB_SIMULATOR_IMAGE_H

#include "rbc/Machine/Code.h"
#include "llvm/IR/Module.h"

namespace rbc::machine {

class Image {
public:
  /// Fails, with the symbol's name, if anything cannot be resolved.
  static llvm::Expected<Image> load(const llvm::Module &M,
                                    llvm::ArrayRef<Routine> Routines);

  /// The value of a symbol of the routines.
  uint64_t valueOf(const llvm::Constant &C) const { return Values.at(&C); }
  /// Whether the program refers to the library function \p Name.
  bool uses(llvm::StringRef Name) const {
    const llvm::Function *F = M->getFunction(Name);
    return F && F->isDeclaration() && Values.contains(F);
  }
  /// The name of the library function at \p Address.
  llvm::StringRef libraryName(uint64_t Address) const {
    return LibraryNames.lookup_or(Address, "(unnamed)");
  }
  /// The functions in `llvm.global_ctors` or `_dtors`, by priority.
  std::vector<uint64_t> functionsIn(llvm::StringRef List) const;

private:
  explicit Image(const llvm::Module &M) : M(&M) {}
  void fail(const llvm::Twine &Why);
  uint64_t allocate(llvm::Type *Ty, llvm::Align Alignment);
  uint64_t resolve(const llvm::GlobalValue &Symbol);
  uint64_t compute(const llvm::Constant &C);
  uint64_t evaluate(const llvm::Constant &C);
  void write(const llvm::Constant &C, uint64_t Address);

  const llvm::Module *M;
  llvm::DenseMap<const llvm::Constant *, uint64_t> Values;
  llvm::DenseMap<uint64_t, llvm::StringRef> LibraryNames;
  llvm::DenseMap<const llvm::Function *, Labels> LabelsIn;
  /// The first thing that went wrong.
  std::string Failure;
};

} // namespace rbc::machine

#endif
