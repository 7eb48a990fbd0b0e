// Puts the decisions of a pipeline to its advisors, and carries out the
// answers.
//
// rbc's own passes ask through the hook. LLVM's cannot, so this asks for them:
// from the pass manager's callbacks, and as the inliner's advisor. It changes
// nothing until an answer differs from what was proposed.

#ifndef RBC_STEERING_STEERING_H
#define RBC_STEERING_STEERING_H

#include "rbc/Plan/Advisor.h"
#include "rbc/Steering/LoopFactors.h"
#include "llvm/ADT/Any.h"

namespace llvm {
class CallBase;
class PassInstrumentationCallbacks;
} // namespace llvm

namespace rbc {

class Steering final : public Hook {
public:
  Steering(llvm::PassInstrumentationCallbacks &Callbacks, Advisors Advice)
      : Callbacks(Callbacks), Advice(std::move(Advice)) {}

  /// From here to end(), questions are asked if an advisor steers.
  void start(llvm::Module &M, llvm::ModuleAnalysisManager &MAM);
  void end(llvm::Module &M);

  /// For an optional pass that nothing else has vetoed.
  bool allows(llvm::StringRef PassClass, const llvm::Any &IR) {
    return !Installed || askAboutPass(PassClass, IR);
  }

  void ask(Question Q) override;

  // Each of these returns what was proposed, if nobody steers.

  static Level level(llvm::Function &F, llvm::FunctionAnalysisManager &FAM,
                     const PlannedRegion &Proposed, Level MinLevel,
                     llvm::StringRef WhyMinLevel);
  static bool inlines(llvm::CallBase &Call, llvm::FunctionAnalysisManager &FAM,
                      bool Proposed, std::optional<double> Heat = std::nullopt);
  /// What is to run in place of the passes that \p L adds.
  static std::optional<std::string>
  order(llvm::Function &F, llvm::FunctionAnalysisManager &FAM, Level L);

private:
  bool askAboutPass(llvm::StringRef PassClass, const llvm::Any &IR);
  void visitLoops(llvm::Function &F, std::optional<Point> AskAt);

  llvm::PassInstrumentationCallbacks &Callbacks;
  Advisors Advice;
  llvm::Module *Started = nullptr;
  HookAnalysis::Result *Installed = nullptr;
  std::optional<DriverLimits> Limits;
  bool HasOverruled = false;
  llvm::StringMap<unsigned> Occurrences;
};

} // namespace rbc

#endif
