// The names of the passes in lib/FrequentPathLICM, and `-rbc-only=fplicm`.

#include "Registry.h"
#include "rbc/FrequentPathLICM/FrequentPathLICM.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/IndVarSimplify.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopRotation.h"
#include "llvm/Transforms/Scalar/SimpleLoopUnswitch.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace rbc;

namespace {

/// The pass as a user names it: it says why it leaves optnone code alone.
struct NamedPass : FrequentPathLICMPass {
  using FrequentPathLICMPass::FrequentPathLICMPass;
  static bool isRequired() { return true; }

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM) {
    if (!F.hasOptNone())
      return FrequentPathLICMPass::run(F, FAM);
    if (!FAM.getResult<LoopAnalysis>(F).empty())
      F.getContext().diagnose(
          DiagnosticInfoGeneric(Twine(Name) + " skips '" + F.getName() +
                                    "', which is optnone; compile it with "
                                    "-Xclang -disable-O0-optnone",
                                DS_Warning));
    return PreservedAnalyses::all();
  }
};

/// The pass in a stock build, whose loop passes have already run: a function
/// that it changes gets them again.
struct StockPass : FrequentPathLICMPass {
  using FrequentPathLICMPass::FrequentPathLICMPass;

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM) {
    if (FrequentPathLICMPass::run(F, FAM).areAllPreserved())
      return PreservedAnalyses::all();
    FAM.invalidate(F, PreservedAnalyses::none());
    LoopPassManager Hoisting;
    Hoisting.addPass(LoopRotatePass());
    Hoisting.addPass(LICMPass(LICMOptions()));
    Hoisting.addPass(SimpleLoopUnswitchPass());
    FunctionPassManager Cleanup;
    Cleanup.addPass(InstCombinePass());
    Cleanup.addPass(SimplifyCFGPass());
    Cleanup.addPass(createFunctionToLoopPassAdaptor(std::move(Hoisting),
                                                    /*UseMemorySSA=*/true));
    Cleanup.addPass(createFunctionToLoopPassAdaptor(IndVarSimplifyPass()));
    Cleanup.run(F, FAM);
    return PreservedAnalyses::none();
  }
};

} // namespace

/// Applies `basic;likely=P;min-gain=S`.
static Error parseParameters(StringRef Parameters,
                             FrequentPathLICMOptions &Result) {
  for (StringRef Parameter : split(Parameters, ';')) {
    auto [Name, Value] = Parameter.split('=');
    double *Number = Name == "likely"     ? &Result.LikelyProbability
                     : Name == "min-gain" ? &Result.GainWorthACopy
                                          : nullptr;
    if (Parameter == "basic")
      Result.Chains = false;
    else if (!Number && !Parameter.empty())
      return createStringError("unknown parameter '" + Parameter +
                               "'; there are basic, likely and min-gain");
    if (Number &&
        (Value.getAsDouble(*Number) || !(*Number >= 0 && *Number <= 1)))
      return createStringError(Name + " must be from 0 to 1, not '" + Value +
                               "'");
  }
  return Error::success();
}

static FrequentPathLICMOptions optionsFrom(const Options &Opts,
                                           bool BeforeVectorizer = false) {
  FrequentPathLICMOptions Result;
  Result.LikelyProbability = Opts.LikelyProbability;
  Result.BeforeVectorizer = BeforeVectorizer;
  return Result;
}

void rbc::registerFrequentPathLICMPasses(PassBuilder &PB,
                                         const ActiveOptions &Opts) {
  registerPassWithParameters<FunctionPassManager>(
      PB, FrequentPathLICMPass::Name,
      [Opts](FunctionPassManager &PM, StringRef Parameters) {
        FrequentPathLICMOptions Chosen = optionsFrom(*Opts);
        // Whoever names the pass wants every hoist that pays.
        Chosen.GainWorthACopy = 0;
        Error Failure = parseParameters(Parameters, Chosen);
        PM.addPass(NamedPass(Chosen));
        return Failure;
      });

  // These run when inlining is over, and what is plainly invariant is hoisted.
  auto AddBeforeVectorizer = [Opts](FunctionPassManager &PM) {
    PM.addPass(StockPass(optionsFrom(*Opts, true)));
  };
  registerPass<FunctionPassManager>(PB, "fplicm-late",
                                    [Opts](FunctionPassManager &PM) {
                                      PM.addPass(StockPass(optionsFrom(*Opts)));
                                    });
  registerPass<FunctionPassManager>(PB, "fplicm-before-vectoriser",
                                    AddBeforeVectorizer);
  PB.registerVectorizerStartEPCallback(
      [Opts, AddBeforeVectorizer](FunctionPassManager &PM,
                                  OptimizationLevel Level) {
        if (Opts->Only == FrequentPathLICMPass::Name &&
            Level != OptimizationLevel::O0)
          AddBeforeVectorizer(PM);
      });
}
