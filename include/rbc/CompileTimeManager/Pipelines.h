// Runs the passes of the levels on single functions.

#ifndef RBC_COMPILETIMEMANAGER_PIPELINES_H
#define RBC_COMPILETIMEMANAGER_PIPELINES_H

#include "rbc/Options/Levels.h"
#include "llvm/Passes/PassBuilder.h"

namespace rbc {

/// Builds each pipeline when it is first used: a small file needs few of them.
class Pipelines {
public:
  Pipelines(llvm::PassBuilder &PB, llvm::OptimizationLevel HostLevel)
      : PB(PB), HostLevel(HostLevel) {}

  bool optimisesForSize() const { return HostLevel.isOptimizingForSize(); }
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
  void runLevel(Level L, llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
  void runVectorPasses(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
  /// The host's inliner, with its function simplification.
  void runHostInliner(llvm::Module &M, llvm::ModuleAnalysisManager &MAM);

  /// Whether this object is calling the host's extension points itself.
  bool isCollectingExtensions() const { return Collecting; }

private:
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
  bool Collecting = false;
};

} // namespace rbc

#endif
