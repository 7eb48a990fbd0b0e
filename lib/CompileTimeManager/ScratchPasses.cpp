#include "ScratchPasses.h"

using namespace llvm;
using namespace rbc;

ScratchPasses::ScratchPasses(const Pipelines &Host)
    : Passes(PB, Host.hostLevel()) {
  // Of two registrations, the first stands.
  auto NoHooks = [] { return PassInstrumentationAnalysis(); };
  LAM.registerPass(NoHooks);
  FAM.registerPass(NoHooks);
  CGAM.registerPass(NoHooks);
  MAM.registerPass(NoHooks);
  PassBuilder &WithTarget = Host.builder();
  WithTarget.registerLoopAnalyses(LAM);
  WithTarget.registerFunctionAnalyses(FAM);
  WithTarget.registerCGSCCAnalyses(CGAM);
  WithTarget.registerModuleAnalyses(MAM);
  PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);
}
