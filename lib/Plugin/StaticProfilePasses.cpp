// The names of the passes and analyses in lib/StaticProfile.

#include "Registry.h"
#include "rbc/StaticProfile/Counting.h"
#include "rbc/StaticProfile/Passes.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace rbc;

/// Registers `Name` and `Name<plain>`. \p Make takes the model and gives the
/// pass.
template <typename MakeT>
static void registerEstimatingPass(PassBuilder &PB, StringLiteral Name,
                                   MakeT Make) {
  registerPassWithParameters<FunctionPassManager>(
      PB, Name, [Make](FunctionPassManager &PM, StringRef Model) -> Error {
        if (!Model.empty() && Model != "plain")
          return createStringError("unknown parameter '" + Model +
                                   "'; the only one is 'plain'");
        PM.addPass(Make(BranchModel{/*IsPlain=*/!Model.empty()}));
        return Error::success();
      });
}

static Error addInstrumentPass(ModulePassManager &PM, StringRef Parameters,
                               bool Atomic) {
  Counting Mode = Counting::Edges;
  for (StringRef Parameter : split(Parameters, ';')) {
    if (Parameter == "edges" || Parameter == "blocks")
      Mode = Parameter == "edges" ? Counting::Edges : Counting::Blocks;
    else if (Parameter == "atomic")
      Atomic = true;
    else if (!Parameter.empty())
      return createStringError("unknown parameter '" + Parameter +
                               "'; expected 'edges', 'blocks' or 'atomic'");
  }
  PM.addPass(InstrumentPass(Mode, Atomic));
  return Error::success();
}

static Error addProfileUsePass(ModulePassManager &PM, StringRef Parameters) {
  if (!Parameters.consume_front("file=") || Parameters.empty())
    return createStringError("expected 'file=PROFILE'");
  PM.addPass(ProfileUsePass(Parameters.str()));
  return Error::success();
}

static void registerCountingPasses(PassBuilder &PB, const ActiveOptions &Opts) {
  registerPassWithParameters<ModulePassManager>(
      PB, "rbc-instrument",
      [Opts](ModulePassManager &PM, StringRef Parameters) {
        return addInstrumentPass(PM, Parameters, Opts->AtomicCounters);
      });
  registerPassWithParameters<ModulePassManager>(PB, "rbc-profile-use",
                                                addProfileUsePass);
  PB.registerPipelineStartEPCallback(
      [Opts](ModulePassManager &PM, OptimizationLevel) {
        addCountingPasses(PM, *Opts);
      });
}

void rbc::registerStaticProfilePasses(PassBuilder &PB,
                                      const ActiveOptions &Opts) {
  registerCountingPasses(PB, Opts);
  registerEstimatingPass(PB, "rbc-static-profile", [](BranchModel Model) {
    return StaticProfilePass(Model);
  });
  auto Printer = [](ProfileView View) {
    return [View](BranchModel Model) {
      return ProfilePrinterPass(View == ProfileView::Dot ? outs() : errs(),
                                View, Model);
    };
  };
  registerEstimatingPass(PB, "print<rbc-freq>",
                         Printer(ProfileView::Frequencies));
  registerEstimatingPass(PB, "print<rbc-edge-freq>",
                         Printer(ProfileView::Edges));
  registerEstimatingPass(PB, "print<rbc-branches>",
                         Printer(ProfileView::Branches));
  registerEstimatingPass(PB, "print<rbc-freq-dot>", Printer(ProfileView::Dot));
  registerPass<ModulePassManager>(
      PB, "print<rbc-counts>",
      [](ModulePassManager &PM) { PM.addPass(CountPrinterPass(errs())); });
}
