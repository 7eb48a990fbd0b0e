// Inlines what stock would, bottom up, but simplifies each function only as far
// as its callers' decisions need.

#ifndef RBC_LIB_COMPILETIMEMANAGER_INLINER_H
#define RBC_LIB_COMPILETIMEMANAGER_INLINER_H

#include "ModuleState.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"

namespace rbc {

class Inliner {
public:
  /// A higher \p Price than that of `budget=auto` lowers the threshold of hot
  /// calls, and what is spent on callees.
  Inliner(ModuleState &S, double Price);

  /// Inlines into \p F and simplifies it, unless it has had that much already.
  /// A callee that loses its last call is deleted.
  void simplify(llvm::Function &F, Simplification Wanted);
  /// Starts again, if a call through a pointer has become direct.
  void revisit(llvm::Function &F);

private:
  struct Site {
    llvm::WeakVH Call;
    /// How the host would class it.
    enum { Cold, Ordinary, Hot } Kind = Cold;
    /// 0 if the callee is too small for it to matter.
    double Count = 0, Heat = 0;
  };

  /// The calls that were refused, each with a hash of its operands then.
  using Refusals = llvm::ValueMap<const llvm::Value *, size_t, KeepKeys>;

  std::vector<Site> findSites(llvm::Function &F, Simplification Wanted,
                              const Refusals &Refused);
  /// \p Slack is a factor on the threshold.
  bool fits(const Site &At, Simplification Wanted, double Slack = 1);
  bool decide(const Site &At, Simplification Wanted);
  bool inlineCall(const Site &At);
  bool inlineCalls(llvm::Function &F, Simplification Wanted, Refusals &Refused);
  void runPasses(llvm::Function &F, Simplification Wanted);
  void measure(const llvm::Function &F);

  ModuleState &S;
  llvm::ProfileSummaryInfo Summary;
  llvm::InlineParams HostParams;
  double ThresholdPerHeat;
  unsigned Depth = 0;
};

} // namespace rbc

#endif
