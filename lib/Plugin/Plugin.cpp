#include "rbc/Plugin/Plugin.h"
#include "Registry.h"
#include "rbc/CompileTimeManager/BudgetedPipeline.h"
#include "rbc/CompileTimeManager/TieredBackEnd.h"
#include "rbc/RegionSelect/Regions.h"
#include "rbc/RegionSelect/Superblock.h"

using namespace llvm;
using namespace rbc;

static void registerRegionPasses(PassBuilder &PB, const Options &Opts) {
  registerPass<ModulePassManager>(
      PB, "print<rbc-regions>", [&](ModulePassManager &MPM) {
        MPM.addPass(RegionPrinterPass(errs(), Opts));
      });
  registerPass<FunctionPassManager>(
      PB, "rbc-tail-duplicate",
      [&](FunctionPassManager &FPM) { FPM.addPass(TailDuplicatePass(Opts)); });
  registerPass<FunctionPassManager>(
      PB, "rbc-superblock",
      [](FunctionPassManager &FPM) { FPM.addPass(SuperblockPass()); });
}

void rbc::registerPasses(PassBuilder &PB, Activation When) {
  const Options &Opts = Options::fromFlags();
  registerScevLitePasses(PB, Opts);
  registerStaticProfilePasses(PB, Opts);
  registerRegionPasses(PB, Opts);
  registerFrequentPathLICMPasses(PB, Opts);

  BudgetedPipeline Pipeline(PB);
  registerPassWithParameters<ModulePassManager>(
      PB, "rbc",
      [Pipeline, &Opts](ModulePassManager &MPM, StringRef Parameters) {
        Options Local = Opts;
        Error E = Local.parse(Parameters);
        if (!E)
          Pipeline.addTo(MPM, Local);
        return E;
      });
  if (When == Activation::Always && Opts.Only.empty())
    Pipeline.takeOverHost(Opts);
}

bool rbc::generateCode(Module &M, TargetMachine &TM, CodeGenFileType FileType,
                       raw_pwrite_stream &OS) {
  return Options::fromFlags().CodeGenerator == BackEnd::Tiered &&
         emitTiered(M, TM, FileType, OS);
}
