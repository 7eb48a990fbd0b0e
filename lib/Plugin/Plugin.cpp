#include "rbc/Plugin/Plugin.h"
#include "Registry.h"
#include "rbc/DataLayer/OutsideDriver.h"
#include "rbc/FrequentPathLICM/FrequentPathLICM.h"
#include "rbc/HostPipeline/BudgetedPipeline.h"
#include "rbc/Options/Clock.h"
#include "rbc/RegionSelect/Regions.h"
#include "rbc/RegionSelect/Superblock.h"
#include "rbc/Report/Report.h"
#include "rbc/ScevLite/Transforms.h"
#include "rbc/Steering/Follower.h"
#include "rbc/Steering/Recorder.h"

using namespace llvm;
using namespace rbc;

namespace {

struct ErrorPass : PassInfoMixin<ErrorPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    M.getContext().emitError("rbc: " + Message);
    return PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }

  std::string Message;
};

struct ActionPass : PassInfoMixin<ActionPass> {
  PreservedAnalyses run(Module &, ModuleAnalysisManager &) {
    Action();
    return PreservedAnalyses::all();
  }
  static StringRef name() { return "rbc"; }
  static bool isRequired() { return true; }

  std::function<void()> Action;
};

} // namespace

static void registerRegionPasses(PassBuilder &PB, const ActiveOptions &Opts) {
  registerPass<ModulePassManager>(
      PB, "print<rbc-regions>", [Opts](ModulePassManager &MPM) {
        MPM.addPass(RegionPrinterPass(errs(), *Opts));
      });
  registerPass<FunctionPassManager>(PB, TailDuplicatePass::Name,
                                    [Opts](FunctionPassManager &FPM) {
                                      FPM.addPass(TailDuplicatePass(*Opts));
                                    });
  registerPass<FunctionPassManager>(
      PB, SuperblockPass::Name,
      [](FunctionPassManager &FPM) { FPM.addPass(SuperblockPass()); });
}

/// Drivers and plans know a pass by the name that pipelines give it.
template <typename... PassTs>
static void nameTransforms(PassInstrumentationCallbacks &Callbacks) {
  Callbacks.registerClassToPassNameCallback([&Callbacks] {
    (Callbacks.addClassToPassName(PassTs::name(), PassTs::Name), ...);
  });
}

static bool addsToStock(const Options &Opts) {
  return !Opts.Only.empty() && Opts.Driver.empty();
}

/// Adds the plan, driver and recorder that \p Opts ask for, and applies a
/// plan's own options.
static Expected<SteeringConfig> configureSteering(Options &Opts,
                                                  SteeringConfig Config,
                                                  bool IsWholeJob = false) {
  if (!Opts.Only.empty())
    return createStringError(
        "a driver cannot steer a stock build; drop the option 'only'");
  if (!Opts.FollowPlan.empty())
    if (Error E = followPlan(Opts).moveInto(Config.Follower))
      return E;
  if (!Opts.Driver.empty())
    Config.Drivers.insert(Config.Drivers.begin(), outsideDriver(Opts));
  if (Opts.WritePlan.empty() && Opts.Report.empty() && Config.Drivers.empty())
    return Config;
  auto Recorder = std::make_shared<PlanRecorder>(
      Opts, [Opts, IsWholeJob, Started = cpuSeconds()](const ProgramPlan &P) {
        return IsWholeJob ? publishTimed(P, Opts, Started) : publish(P, Opts);
      });
  for (auto &Driver : Config.Drivers)
    Driver->attach(Opts, [Recorder] { return Recorder->soFar(); });
  Config.Recorders.push_back(Recorder);
  return Config;
}

void rbc::registerPasses(PassBuilder &PB, Activation When, const Options &Given,
                         const SteeringConfig &Config) {
  ActiveOptions Opts(Given);
  registerScevLitePasses(PB, Opts);
  registerStaticProfilePasses(PB, Opts);
  registerRegionPasses(PB, Opts);
  registerFrequentPathLICMPasses(PB, Opts);
  registerMachinePasses(PB, Opts);
  if (auto *Callbacks = PB.getPassInstrumentationCallbacks())
    nameTransforms<FrequentPathLICMPass, ExitValuesPass, FoldComparisonsPass,
                   InterchangePass, MarkParallelPass, TailDuplicatePass,
                   SuperblockPass>(*Callbacks);

  PB.registerAnalysisRegistrationCallback([](ModuleAnalysisManager &MAM) {
    MAM.registerPass([] { return HookAnalysis(); });
  });
  BudgetedPipeline Pipeline(PB);
  registerPassWithParameters<ModulePassManager>(
      PB, "rbc",
      [&PB, Pipeline, Opts, Config](ModulePassManager &MPM,
                                    StringRef Parameters) -> Error {
        Options Own = *Opts;
        if (Error E = Own.parse(Parameters))
          return E;
        SteeringConfig All;
        if (!addsToStock(Own))
          if (Error E = configureSteering(Own, Config).moveInto(All))
            return E;
        // Some of its passes are made now, and the levels' when it runs.
        MPM.addPass(ActionPass{{}, [Opts, Own] { Opts.enter(Own); }});
        Opts.enter(Own);
        if (addsToStock(Own))
          MPM.addPass(PB.buildPerModuleDefaultPipeline(OptimizationLevel::O2));
        else
          Pipeline.addTo(MPM, Own, std::move(All));
        Opts.leave();
        MPM.addPass(ActionPass{{}, [Opts] { Opts.leave(); }});
        return Error::success();
      });
  if (When == Activation::ByName || addsToStock(Given))
    return;

  Options Local = Given;
  Expected<SteeringConfig> All =
      configureSteering(Local, Config, /*IsWholeJob=*/true);
  if (All)
    return Pipeline.takeOverHost(Local, std::move(*All));
  // Only a pass has a context to report to, and clang takes any other error for
  // a crash.
  PB.registerPipelineStartEPCallback(
      [Message = toString(All.takeError())](ModulePassManager &MPM,
                                            OptimizationLevel) {
        MPM.addPass(ErrorPass{{}, Message});
      });
}
