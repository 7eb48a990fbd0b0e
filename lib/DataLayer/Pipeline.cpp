#include "Pipeline.h"
#include "rbc/CompileTimeManager/FoldReferences.h"
#include "rbc/Steering/SafePasses.h"
#include "rbc/Steering/Steering.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;
using namespace rbc;
using namespace rbc::data;

/// LLVM's parser recurses, with no limit of its own.
static constexpr int MaxNesting = 32;

static PipelineTuningOptions asInClang() {
  PipelineTuningOptions Tuning;
  Tuning.SLPVectorization = true;
  return Tuning;
}

/// Builds run these passes without the verifier, which costs about as much.
static bool isOneOrderablePass(StringRef Text) {
  if (Text.starts_with("function(") && Text.consume_back(")"))
    Text.consume_front("function(");
  static const SmallVector<StringRef> Orderable = orderablePasses();
  return is_contained(Orderable, Text);
}

Pipeline::Pipeline(TargetMachine &TM, Toolchain &Tools,
                   const SteeringConfig &Config)
    : PB(&TM, asInClang(), std::nullopt, &Callbacks) {
  OptNone.registerCallbacks(Callbacks);
  Tools.addPasses(PB, Config);
  PB.registerModuleAnalyses(MAM);
  PB.registerCGSCCAnalyses(CGAM);
  PB.registerFunctionAnalyses(FAM);
  PB.registerLoopAnalyses(LAM);
  PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);
}

Error Pipeline::parse(StringRef Text) {
  int Depth = 0;
  for (char C : Text)
    if ((Depth += (C == '(') - (C == ')')) > MaxNesting)
      return createStringError("the pipeline is nested more than " +
                               Twine(MaxNesting) + " deep");
  NeedsVerifier = !isOneOrderablePass(Text);
  return PB.parsePassPipeline(Passes, Text);
}

std::string Pipeline::print() {
  std::string Text;
  raw_string_ostream OS(Text);
  Passes.printPipeline(OS, [&](StringRef Class) {
    StringRef Name = Callbacks.getPassNameForClassName(Class);
    return Name.empty() ? Class : Name;
  });
  return Text;
}

Error Pipeline::run(Module &M, const SteeringConfig &Config) {
  Steering Steer(Callbacks, Config);
  if (!Config.empty())
    Callbacks.registerShouldRunOptionalPassCallback(
        [&](StringRef Pass, Any IR) { return Steer.allows(Pass, IR); });
  Steer.start(M, MAM, [&] {
    return findChainsToRemovableSymbols(M,
                                        Pipelines(PB, OptimizationLevel::O2));
  });
  bool Changed = !Passes.run(M, MAM).areAllPreserved();
  Steer.end(M);
  Passes = ModulePassManager();
  // The proxies among its results clear the other managers.
  MAM.clear();

  std::string Faults;
  if (raw_string_ostream OS(Faults);
      Changed && NeedsVerifier && verifyModule(M, &OS))
    return createStringError("the passes made invalid IR: " +
                             StringRef(Faults).split('\n').first);
  return Error::success();
}
