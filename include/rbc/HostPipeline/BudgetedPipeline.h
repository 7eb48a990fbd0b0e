// Puts rbc in charge of the host's optimisation pipeline.

#ifndef RBC_HOSTPIPELINE_BUDGETEDPIPELINE_H
#define RBC_HOSTPIPELINE_BUDGETEDPIPELINE_H

#include "rbc/Steering/SteeringConfig.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace rbc {

class Takeover;

/// A handle on rbc's callbacks in one PassBuilder.
class BudgetedPipeline {
public:
  explicit BudgetedPipeline(llvm::PassBuilder &PB);

  /// Takes over the default pipeline that the host is about to build.
  void takeOverHost(const Options &Opts, SteeringConfig Config = {}) const;

  /// Adds the `rbc` pass: a pipeline for -O2 that is taken over likewise.
  void addTo(llvm::ModulePassManager &MPM, const Options &Opts,
             SteeringConfig Config = {}) const;

private:
  llvm::PassBuilder &PB;
  /// The takeover for the pipeline that is being built, if any.
  std::shared_ptr<std::shared_ptr<Takeover>> Current;
};

} // namespace rbc

#endif
