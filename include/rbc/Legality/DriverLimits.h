// Which functions may not get less optimisation than the compiler proposes,
// whatever a driver asks?

#ifndef RBC_LEGALITY_DRIVERLIMITS_H
#define RBC_LEGALITY_DRIVERLIMITS_H

#include "rbc/Legality/Requirements.h"
#include "llvm/ADT/StringSet.h"

namespace rbc {

/// Goes by name, so that it holds for a function's clones and outlined regions.
class DriverLimits {
public:
  /// \p Referring is the code that leads to the symbols which stock removes.
  DriverLimits(llvm::Module &M, const RequirementMap &Referring);

  /// Why \p F needs all its passes, or an empty string. Null stands for the
  /// whole module.
  std::string whyAllPasses(const llvm::Function *F) const;
  bool needsFolding(const llvm::Function &F) const;
  bool needsSmallFrame(const llvm::Function &F) const;
  bool needsInlining(const llvm::Function &Callee) const;

private:
  llvm::StringSet<> Folded, Recursive, Inlined;
};

} // namespace rbc

#endif
