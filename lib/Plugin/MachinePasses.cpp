// The names of the passes for the described machine.

#include "Registry.h"
#include "rbc/Options/Levels.h"
#include "rbc/RegionSelect/LoopVersioning.h"
#include "rbc/RegionSelect/Superblock.h"
#include "rbc/Schedule/Compile.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace rbc;
using namespace rbc::machine;

/// Reads `mdes=M;level=N;FIELD=V`.
static Error addSchedulePrinter(FunctionPassManager &PM, StringRef Parameters,
                                Options Opts) {
  StringRef Machine = DefaultMachine;
  std::vector<std::string> Overrides;
  for (StringRef Parameter : split(Parameters, ';')) {
    if (Parameter.consume_front("mdes="))
      Machine = Parameter;
    else if (!Parameter.starts_with("level=") && !Parameter.empty())
      Overrides.emplace_back(Parameter);
    else if (Error E = Opts.parse(Parameter))
      return E;
  }
  Expected<Description> MD = Description::load(Machine, Overrides);
  if (!MD)
    return MD.takeError();
  auto LevelOf = [Level = Opts.UniformLevel](const Function &F) {
    return Level.value_or(recordedLevel(F).value_or(HighestLevel));
  };
  PM.addPass(
      SchedulePrinterPass(errs(), std::move(*MD), {LevelOf, /*Verify=*/true}));
  return Error::success();
}

void rbc::registerMachinePasses(PassBuilder &PB, const ActiveOptions &Opts) {
  registerPass<FunctionPassManager>(
      PB, "rbc-version-loops",
      [](FunctionPassManager &FPM) { FPM.addPass(VersionLoopsPass()); });
  registerPass<FunctionPassManager>(
      PB, "rbc-superblock-with-arms", [](FunctionPassManager &FPM) {
        FPM.addPass(SuperblockPass(SuperblockPass::DeferredWithArms));
      });
  registerPassWithParameters<FunctionPassManager>(
      PB, "print<rbc-schedule>",
      [Opts](FunctionPassManager &PM, StringRef Parameters) {
        return addSchedulePrinter(PM, Parameters, *Opts);
      });
}
