// Inlines the calls that are hot or must go, and touches nothing else.

#ifndef RBC_COMPILETIMEMANAGER_INLINER_H
#define RBC_COMPILETIMEMANAGER_INLINER_H

#include "rbc/CompileTimeManager/Pipelines.h"
#include "rbc/StaticProfile/Heat.h"

namespace rbc {

class Inliner {
public:
  /// \p Price is the gain per cost that a step up in level must reach.
  Inliner(Heat &Heats, NeedsMap &Required, Pipelines &Passes,
          llvm::FunctionAnalysisManager &FAM, double Price)
      : Heats(Heats), Required(Required), Passes(Passes), FAM(FAM),
        Price(Price), Presimplified(Passes.isPresimplified()) {}

  /// Inlines into \p F and cleans it up, after the same for its callees. At
  /// level 0 it inlines only what it must, and does not clean up.
  void prepare(llvm::Function &F, Level L);

  /// \p Body was cut out of \p Parent.
  void adopt(const llvm::Function &Body, const llvm::Function &Parent);

  bool isClean(const llvm::Function &F) const { return Clean.contains(&F); }
  /// The modelled time of all the work so far.
  double cost() const { return Cost; }
  /// The code that was cleaned up, for fitting that model.
  const CodeSize &cleaned() const { return Cleaned; }

private:
  struct Site {
    llvm::WeakVH Call;
    double Heat;
    /// In the units of LLVM's inline cost, 5 to an instruction.
    int Threshold;
    /// It was asked for, though its callee is too large for the threshold.
    bool IsChosen = false;
  };
  struct Visit {
    llvm::Function *F;
    Level At;
    std::vector<Site> Sites;
    size_t NextSite = 0;
    unsigned Round = 0;
  };

  int thresholdFor(const llvm::CallBase &Call, double SiteHeat, Level L) const;
  unsigned sizeOf(const llvm::Function &F);
  std::vector<Site> findSites(llvm::Function &F, Level L);
  bool isWorthwhile(llvm::CallBase &Call, int Threshold);
  bool finish(Visit &V);

  Heat &Heats;
  NeedsMap &Required;
  Pipelines &Passes;
  llvm::FunctionAnalysisManager &FAM;
  double Price;
  bool Presimplified;
  llvm::DenseSet<const llvm::Function *> Clean, Open;
  llvm::DenseMap<const llvm::Function *, unsigned> Sizes;
  CodeSize Cleaned;
  double Cost = 0;
};

} // namespace rbc

#endif
