// Runs the passes of the levels on single functions.

#ifndef RBC_COMPILETIMEMANAGER_PIPELINES_H
#define RBC_COMPILETIMEMANAGER_PIPELINES_H

#include "rbc/Options/Levels.h"
#include "llvm/Passes/PassBuilder.h"

namespace rbc {

/// While the summary is cached, every run of InstCombine computes the block
/// frequencies, only to choose between library calls.
void hideProfileSummary(llvm::Module &M, llvm::ModuleAnalysisManager &MAM);

/// Builds each pipeline when it is first used: a small file needs few of them.
class Pipelines {
public:
  Pipelines(llvm::PassBuilder &PB, llvm::OptimizationLevel HostLevel)
      : PB(PB), HostLevel(HostLevel) {}

  llvm::PassBuilder &builder() const { return PB; }
  llvm::OptimizationLevel hostLevel() const { return HostLevel; }
  bool optimisesForSize() const { return HostLevel.isOptimizingForSize(); }
  bool promotesArguments() const {
    return HostLevel == llvm::OptimizationLevel::O3;
  }
  llvm::InlineParams hostInlineParams() const {
    return llvm::getInlineParams(HostLevel.getSpeedupLevel(),
                                 HostLevel.getSizeLevel());
  }
  /// How far the host has simplified every function before the manager runs.
  Simplification presimplification() const { return Presimplified; }
  bool isPresimplified() const { return Presimplified > Simplification::None; }
  void setPresimplified(Simplification Depth) {
    Presimplified = std::max(Presimplified, Depth);
  }
  void setPhase(llvm::ThinOrFullLTOPhase Current) { Phase = Current; }
  bool precedesLTO() const { return Phase != llvm::ThinOrFullLTOPhase::None; }
  /// Takes over the host's function passes from after inlining up to the end of
  /// vectorisation, which level 4 runs.
  void adoptVectorPasses(llvm::FunctionPassManager Passes) {
    VectorPasses = std::move(Passes);
  }
  bool hasVectorPasses() const { return VectorPasses.has_value(); }

  llvm::PreservedAnalyses run(llvm::StringRef Passes, llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
  void run(llvm::StringRef Passes, llvm::Module &M,
           llvm::ModuleAnalysisManager &MAM);

  /// The cheap part of SROA, so that inlining sees the arguments' values.
  void promoteLocals(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
  void simplify(Simplification Depth, llvm::Function &F,
                llvm::FunctionAnalysisManager &FAM);
  /// What is known of a function when it gets its level.
  struct FunctionTraits {
    Simplification Depth;
    bool IsVectorisable, HasFloatingPointKernel;
  };
  void runLevel(Level L, FunctionTraits Traits, llvm::Function &F,
                llvm::ModuleAnalysisManager &MAM);
  void runVectorPasses(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
  /// The host's inliner, with its function simplification.
  void runHostInliner(llvm::Module &M, llvm::ModuleAnalysisManager &MAM);

  /// Whether this object is calling the host's extension points itself.
  bool isCollectingExtensions() const { return Collecting; }

  /// Whether the level in hand leaves out this one of the host's passes.
  bool omits(llvm::StringRef PassClass) const {
    return llvm::is_contained(Omitted, PassClass);
  }

private:
  void runLightLoopPasses(FunctionTraits Traits, llvm::Function &F,
                          llvm::ModuleAnalysisManager &MAM);
  void vectorise(llvm::Function &F, llvm::ModuleAnalysisManager &MAM,
                 llvm::ArrayRef<llvm::StringRef> Without);
  void runScalarExtensions(llvm::Function &F,
                           llvm::FunctionAnalysisManager &FAM);
  void runVectorExtensions(llvm::Function &F,
                           llvm::FunctionAnalysisManager &FAM);

  llvm::PassBuilder &PB;
  llvm::OptimizationLevel HostLevel;
  llvm::ThinOrFullLTOPhase Phase = llvm::ThinOrFullLTOPhase::None;
  llvm::StringMap<llvm::FunctionPassManager> Parsed;
  std::optional<llvm::FunctionPassManager> HostSimplification, VectorPasses,
      ScalarExtensions, VectorExtensions;
  Simplification Presimplified = Simplification::None;
  llvm::ArrayRef<llvm::StringRef> Omitted;
  bool Collecting = false;
};

} // namespace rbc

#endif
