// The object may need no symbol that stock's does not, since it may not exist.
// Stock's needs a symbol if a chain of references leads there from a definition
// that the link keeps, and each function on the way keeps its reference under
// the host's simplification. Such a chain is the symbol's witness:
//
//   while some symbol is neither known to exist nor has a witness:
//     simplify the cheapest chain to it, or after two tries every chain

#ifndef RBC_LEGALITY_WITNESSES_H
#define RBC_LEGALITY_WITNESSES_H

#include "rbc/Legality/Requirements.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/ValueMap.h"

namespace rbc {

/// It may add slices of large functions to the module. Once it has gone,
/// GlobalDCE deletes them.
class WitnessSearch {
public:
  /// It skips the symbols in \p Witnessed, and at last adds those that it
  /// settles.
  WitnessSearch(llvm::Module &M, llvm::StringSet<> &Witnessed)
      : M(M), Witnessed(Witnessed) {}
  ~WitnessSearch();

  /// Adds the next round's functions to \p Result. The caller meets all of
  /// \p Result and asks again, until there are none.
  void addRound(RequirementMap &Result);

private:
  class Graph;

  struct Progress {
    bool IsSimplified = false, IsWitness = false, IsSliced = false;
  };

  void addCheapestChains(Graph &References, RequirementMap &Result);

  llvm::Module &M;
  llvm::StringSet<> &Witnessed;
  unsigned Rounds = 0;
  llvm::ValueMap<const llvm::Value *, Progress> Functions;
  /// For each slice, the function that it stands for.
  llvm::MapVector<llvm::Function *, llvm::WeakVH> Originals;
};

/// The outside symbols of \p M that are not known to exist. An intrinsic that
/// may become a call to libm counts as one.
llvm::SmallVector<llvm::GlobalValue *> findSymbolsToWitness(llvm::Module &M);

/// Whether \p Other uses a symbol with the name of \p Symbol.
bool isUsedIn(const llvm::Module &Other, const llvm::GlobalValue &Symbol);

/// Adds to \p Result the functions that stock may inline into those in it.
void addInlinableCallees(RequirementMap &Result);

/// The functions that stock may need to simplify to get rid of \p Symbols.
RequirementMap findAllChains(llvm::ArrayRef<llvm::GlobalValue *> Symbols);

} // namespace rbc

#endif
