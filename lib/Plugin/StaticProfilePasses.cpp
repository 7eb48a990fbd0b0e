// The names of the passes and analyses in lib/StaticProfile.

#include "Registry.h"
#include "rbc/StaticProfile/Passes.h"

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
        PM.addPass(
            Make(Model.empty() ? BranchModel::Heuristics : BranchModel::Plain));
        return Error::success();
      });
}

void rbc::registerStaticProfilePasses(PassBuilder &PB, const Options &) {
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
  registerEstimatingPass(PB, "print<rbc-branches>",
                         Printer(ProfileView::Branches));
  registerEstimatingPass(PB, "print<rbc-freq-dot>", Printer(ProfileView::Dot));
  registerPass<ModulePassManager>(
      PB, "print<rbc-counts>",
      [](ModulePassManager &PM) { PM.addPass(CountPrinterPass(errs())); });
}
