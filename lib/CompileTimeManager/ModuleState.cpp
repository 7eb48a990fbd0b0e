#include "ModuleState.h"
#include "HostWork.h"
#include "rbc/Options/Tuning.h"
#include "rbc/StaticProfile/LearningCounters.h"

using namespace llvm;
using namespace rbc;

/// The module's sizes, if a budget, a plan or a driver has a use for them.
static Plan measure(const Module &M, const Options &Opts,
                    const Steering &Steer) {
  Plan Sized;
  if (Opts.TimeBudget.In != Budget::Auto || Steer.isEnabled())
    std::tie(Sized.Size, Sized.Inlined) = sizesAtO0AndO2(M);
  return Sized;
}

static Budget budgetFor(const Options &Opts, const Directions &Given) {
  if (Opts.UniformLevel)
    return {};
  return {Opts.TimeBudget.In, Given.Budget.value_or(Opts.TimeBudget.Amount)};
}

ModuleState::ModuleState(Module &M, ModuleAnalysisManager &MAM,
                         Pipelines &Passes, const Options &Opts,
                         Steering &Steer, const Directions &Given)
    : M(M), MAM(MAM),
      FAM(MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager()),
      Passes(Passes), Opts(Opts), Steer(Steer),
      Costs(M, Passes.isPresimplified()), Result(measure(M, Opts, Steer)),
      Account(budgetFor(Opts, Given), Costs, Result) {}

FunctionRecord &ModuleState::record(const Function &F) {
  std::unique_ptr<FunctionRecord> &Record = Records[&F];
  if (!Record) {
    Record = std::make_unique<FunctionRecord>();
    Record->Entry = Heat.ofNewFunction(F);
  }
  return *Record;
}

Requirements ModuleState::leastLevel(const Function &F,
                                     const WeightedCode &Code, bool HasBudget) {
  Requirements Least = record(F).Needs;
  if (!weighsRegions())
    return Least;
  if (!Code.MayHaveRun && Opts.UntrainedLevel)
    Least.require(*Opts.UntrainedLevel, "the untrained option");
  // A budget that the user names comes before these.
  if (HasBudget)
    return Least;
  if (F.hasFnAttribute(Attribute::Hot))
    Least.require(LoopOpt, "it is marked hot");
  if (F.hasFnAttribute(LearntHotAttribute))
    Least.require(JumpOpt, "it was hot in a run");
  if (Passes.optimisesForSize())
    Least.require(GlobalOpt, "the build is optimised for size");
  if (record(F).Entry.Source == Evidence::Estimated && Code.LoopDepth > 0 &&
      Code.heat() >= tuning::LeastEstimatedHeat && Code.IsInHandwrittenFunction)
    Least.require(JumpOpt, "any loop may be hot, as nothing was counted");
  if (Code.MayHaveRun)
    Least.require(LocalOpt, "more would not pay");
  else if (!Opts.UntrainedLevel)
    Least.require(LocalOpt, "it never ran in training");
  return Least;
}

LevelTable ModuleState::table(const Function &F, const WeightedCode &Code,
                              unsigned HotterSize, bool HasBudget) {
  Level Most = Code.LargestBlock > tuning::MaxBlockSize ? NoOpt
               : Code.LoopDepth > tuning::MaxLoopDepth  ? LocalOpt
                                                        : HighestLevel;
  Level Least =
      std::max(std::min(leastLevel(F, Code, HasBudget).MinLevel, Most),
               record(F).Needs.MinLevel);
  return Costs.table(Code, Least, std::max(Least, Most),
                     HotterSize + Code.Size.Instructions);
}

double ModuleState::settlePrice(PricedStage Stage,
                                function_ref<double(double)> PriceWithin) {
  return Result.Prices[Stage] = Policy->price(Stage, PriceWithin);
}
