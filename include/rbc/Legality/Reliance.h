// Code written for -O2 may build or run only because it is optimised. Which
// functions may therefore not get less than the compiler proposes?

#ifndef RBC_LEGALITY_RELIANCE_H
#define RBC_LEGALITY_RELIANCE_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringSet.h"

namespace llvm {
class CallBase;
class Function;
class InlineAsm;
class Module;
} // namespace llvm

namespace rbc {

/// Goes by name, so that it holds for the clones and parts of a function too.
class Reliance {
public:
  explicit Reliance(const llvm::Module &M);

  /// Why \p F needs all its passes, or an empty string. Null stands for the
  /// whole module.
  std::string whyAllPasses(const llvm::Function *F) const;
  bool needsFolding(const llvm::Function &F) const;
  bool needsSmallFrame(const llvm::Function &F) const;
  bool needsInlining(const llvm::Function &Callee) const;

  /// Forbids copies of the assembly that defines a label. Stock clang happens
  /// not to copy it, but any other decision may lead to that.
  void pinLabels() const;
  bool isLabel(const llvm::CallBase &Call) const;

private:
  llvm::SmallVector<llvm::InlineAsm *, 0> Labels;
  llvm::StringSet<> Folded, Recursive, Inlined;
};

} // namespace rbc

#endif
