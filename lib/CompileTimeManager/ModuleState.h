// What the manager's stages share, and the stages themselves.

#ifndef RBC_LIB_COMPILETIMEMANAGER_MODULESTATE_H
#define RBC_LIB_COMPILETIMEMANAGER_MODULESTATE_H

#include "BackEndChoice.h"
#include "rbc/CompileTimeManager/LevelPolicy.h"
#include "rbc/CompileTimeManager/Pipelines.h"
#include "rbc/Legality/Requirements.h"
#include "rbc/Steering/Steering.h"
#include "llvm/IR/ValueMap.h"

namespace rbc {

/// For a ValueMap whose entry goes with its key, and never moves to another.
struct KeepKeys : llvm::ValueMapConfig<const llvm::Value *> {
  enum { FollowRAUW = false };
};

/// All that the manager knows of one function. It goes when the function does.
struct FunctionRecord {
  EntryHeat Entry;
  Simplification Simplified = Simplification::None;
  /// Whether the inliner is working on it.
  bool IsBeingSimplified = false;
  /// As the inliner last saw it.
  unsigned Instructions = 0, IndirectCalls = 0;
  bool MayUnroll = false;
  Requirements Needs;
  /// For an outlined region: the function that it came from.
  llvm::Function *Origin = nullptr;

  /// Notes that the function has changed, so that more passes may pay again.
  void limitSimplified(Simplification Most) {
    Simplified = std::min(Simplified, Most);
  }
};

/// A function or an outlined region, which gets one level. The plan has an
/// entry for each, in the same order.
struct Unit {
  /// Null once it is reintegrated.
  llvm::Function *Body;
  WeightedCode Code;
  /// The level whose back end it gets. A reintegrated region may raise it.
  Level BackEndLevel = NoOpt;
  /// What the account expects its back end to take.
  double PendingCodeGenCost = 0;
  /// Has no value if its tier is fixed.
  std::optional<LevelRange> Tiers = std::nullopt;
};

class ModuleState {
public:
  ModuleState(llvm::Module &M, llvm::ModuleAnalysisManager &MAM,
              Pipelines &Passes, const Options &Opts, Steering &Steer,
              const Directions &Given);

  FunctionRecord &record(const llvm::Function &F);
  FunctionHeat heat(llvm::Function &F) {
    return FunctionHeat(F, record(F).Entry, Heat.Kind);
  }
  auto emittedFunctions() {
    return llvm::make_filter_range(
        M, std::not_fn(&llvm::Function::isDeclarationForLinker));
  }
  /// What each level would cost and buy in \p Code, which is all or part of
  /// \p F. The hotter parts have \p HotterSize instructions.
  LevelTable table(const llvm::Function &F, const WeightedCode &Code,
                   unsigned HotterSize = 0) {
    return table(F, Code, HotterSize, Account.isLimited());
  }
  /// The same, as if the user had named a budget or had not.
  LevelTable table(const llvm::Function &F, const WeightedCode &Code,
                   unsigned HotterSize, bool HasBudget);
  /// The lowest level that a policy may choose for \p Code, and why.
  Requirements leastLevel(const llvm::Function &F, const WeightedCode &Code,
                          bool HasBudget);
  /// Asks the policy for a price, and notes it in the plan.
  double settlePrice(PricedStage Stage,
                     llvm::function_ref<double(double)> PriceWithin);
  /// Whether the levels differ from region to region.
  bool weighsRegions() const { return !Opts.UniformLevel; }

  llvm::Module &M;
  llvm::ModuleAnalysisManager &MAM;
  llvm::FunctionAnalysisManager &FAM;
  Pipelines &Passes;
  const Options &Opts;
  Steering &Steer;
  CostModel Costs;
  Plan Result;
  BudgetAccount Account;
  ModuleHeat Heat;
  double AutoPrice = 0;
  /// What the levels of `budget=auto` would cost more than those chosen.
  double AutoExtraCost = 0;
  std::unique_ptr<LevelPolicy> Policy;

private:
  llvm::ValueMap<const llvm::Value *, std::unique_ptr<FunctionRecord>> Records;
};

/// Inlines, puts every function in SSA form, and runs the module passes. Gives
/// more to the code that might not work without. (Simplify.cpp)
void simplifyModule(ModuleState &S);
/// Outlines where that pays. The units come hottest first. (FormUnits.cpp)
std::vector<Unit> formUnits(ModuleState &S);
/// Gives each unit in turn its level, and runs its passes. (Optimise.cpp)
void optimiseUnits(ModuleState &S, llvm::MutableArrayRef<Unit> Units);
/// Puts back the regions whose call costs more than it saves. (FormUnits.cpp)
void reintegrateUnits(ModuleState &S, llvm::MutableArrayRef<Unit> Units);
/// Spends what is left on tiers and instruction selectors. (ChooseBackEnds.cpp)
void chooseBackEnds(ModuleState &S, llvm::MutableArrayRef<Unit> Units);
/// What \p U's back end would take as things stand. (ChooseBackEnds.cpp)
double predictBackEnd(ModuleState &S, const Unit &U);
/// Leaves a controller for the back end, if that is to be steered or timed.
/// (SteerBackEnd.cpp)
void steerBackEnd(ModuleState &S, llvm::ArrayRef<Unit> Units);

} // namespace rbc

#endif
