// Compiles one module within its budget.

#ifndef RBC_COMPILETIMEMANAGER_MANAGER_H
#define RBC_COMPILETIMEMANAGER_MANAGER_H

#include "rbc/CompileTimeManager/BackEndChoice.h"
#include "rbc/CompileTimeManager/Inliner.h"
#include "rbc/CompileTimeManager/Ledger.h"
#include "rbc/CompileTimeManager/Policy.h"
#include "rbc/RegionSelect/Splitter.h"
#include "rbc/Steering/Steering.h"

namespace rbc {

class Manager {
public:
  Manager(llvm::Module &M, llvm::ModuleAnalysisManager &MAM, Pipelines &Passes,
          const Options &Opts, const Advisors &Advice);

  /// Returns false if the host's pipeline must take over: because it is asked
  /// for or fits in the budget, or because the module does not build with less.
  bool run(bool HostOnly, Steering &Steer);

private:
  /// A function's regions, each with the level that it would like.
  struct Survey {
    llvm::Function *F;
    std::vector<Region> Regions;
    std::vector<Candidate> Candidates;
    std::vector<Level> Levels;
  };

  /// A function, or a part that was cut out of one: it gets one level.
  struct Unit {
    llvm::Function *Body;
    llvm::Function *Origin;
    unsigned Part;
    Candidate Stake;
    Level At = NoOpt;
    /// What the account expects its back end to take.
    double Owed = 0;
  };

  static bool isEmitted(const llvm::Function &F) {
    return !F.isDeclarationForLinker();
  }
  llvm::FunctionAnalysisManager &analyses();
  Needs floorOf(const llvm::Function &F, const Candidate &C) const;
  bool isLimited() const {
    return !Opts.UniformLevel && Opts.TimeBudget.In != Budget::Auto;
  }
  double settlePrice(PricedStage Stage, double Proposed);
  Candidate describe(llvm::Function &F, FunctionHeat &Heated);
  Allocation allocate(llvm::ArrayRef<Candidate> Candidates) const;

  Survey survey(llvm::Function &F);
  void draft(std::vector<Survey> &Surveys, PricedStage Stage);
  llvm::SmallVector<llvm::Function *> split(const Survey &S, bool Early);
  llvm::SmallVector<llvm::Function *> cut(llvm::Function &F,
                                          llvm::ArrayRef<Part> Parts);
  void prepare(llvm::Function &F, Level L);

  void inlineHotCalls(std::vector<Survey> &Surveys);
  void formUnits(std::vector<Survey> Drafted);
  void compileUnits();
  PlannedRegion propose(const Unit &U) const;
  std::optional<BackEndChoice> backEndsFor(const Unit &U, bool InAnyTier);
  void compile(Unit &U);
  void reintegrateUnits();
  void chooseBackEnds();
  bool foldDiagnosedCalls();
  void recordLevels();
  bool compileModule();
  void recordHost();

  llvm::Module &M;
  llvm::ModuleAnalysisManager &MAM;
  Pipelines &Passes;
  const Options &Opts;
  const Advisors &Advice;
  Plan Record;
  Ledger Account;
  Heat Heats;
  NeedsMap Required;
  /// Whether an advisor has replaced the budget or a price.
  bool IsOverruled = false;

  std::optional<Inliner> Calls;
  /// The function that each cut-out part came from.
  llvm::DenseMap<const llvm::Function *, llvm::Function *> Origins;
  std::vector<Unit> Units;
};

} // namespace rbc

#endif
