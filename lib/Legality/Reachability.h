// Proves that references survive any optimiser, by finding an execution in
// which they have an effect.

#ifndef RBC_LIB_LEGALITY_REACHABILITY_H
#define RBC_LIB_LEGALITY_REACHABILITY_H

#include "llvm/ADT/DenseSet.h"

namespace llvm {
class Function;
class GlobalValue;
class Module;
} // namespace llvm

namespace rbc {

struct Survivors {
  /// Symbols that the stock object uses, and functions that run.
  llvm::DenseSet<const llvm::GlobalValue *> Used;
  /// Those of them that were reached without an approximation.
  llvm::DenseSet<const llvm::GlobalValue *> ProvenUsed;
  /// Functions that surely call outside code or touch volatile memory.
  llvm::DenseSet<const llvm::Function *> Effectful;
  bool UsesLibm = false;
};

/// Looks only for \p Symbols and into \p Functions, and the ways to them.
Survivors findSurvivors(llvm::Module &M,
                        llvm::ArrayRef<llvm::GlobalValue *> Symbols,
                        llvm::ArrayRef<llvm::Function *> Functions);

} // namespace rbc

#endif
