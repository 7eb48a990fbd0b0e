// Records a compile's decisions as a plan.

#ifndef RBC_STEERING_RECORDER_H
#define RBC_STEERING_RECORDER_H

#include "rbc/Plan/Names.h"
#include "rbc/Plan/ProgramPlan.h"
#include <functional>

namespace rbc {

Fingerprints fingerprint(const llvm::Module &M);

/// Its methods are called in the order in which they are declared.
class PlanRecorder final : public Hook {
public:
  using Consumer = std::function<llvm::Error(ProgramPlan)>;

  /// \p Consume gets a plan for each module. That has the regions' graphs if
  /// \p Opts ask for a report.
  PlanRecorder(const Options &Opts, Consumer Consume)
      : Settings(Opts.Given), WantsGraphs(!Opts.Report.empty()),
        Consume(std::move(Consume)) {}

  void recordCounts(const llvm::Module &M, CountKind Kind);
  void begin(llvm::Module &M, bool UsesHost);
  void recordRegion(const llvm::Function &F, const PlannedRegion &Entry);
  void decide(llvm::Module &, const DecisionPoint &P) override;
  void recordPlan(llvm::Module &M, const Plan &Final);
  void end(llvm::Module &M) override;
  /// If that adds to the plan, the consumer gets it a second time.
  void recordBackEnd(llvm::Module &M, llvm::ArrayRef<GeneratedRegion> Regions);

  ProgramPlan soFar() const { return {Settings, std::nullopt, {Result}}; }

private:
  void linkOutlinedRegions();

  /// A call whose callee may turn out to be an outlined region.
  struct Call {
    unsigned Region, Block;
    const llvm::Function *Callee;
  };

  Options::Settings Settings;
  bool WantsGraphs;
  Consumer Consume;

  std::optional<ModuleCounts> Counts;
  ModulePlan Result;
  std::vector<Call> Calls;
  llvm::DenseMap<const llvm::Function *, unsigned> PartNumbers;
};

} // namespace rbc

#endif
