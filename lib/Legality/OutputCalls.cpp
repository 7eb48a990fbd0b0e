// Stock calls puts for `printf("text\n")`. A program that wraps or defines
// either function can tell, so every level makes the same calls.

#include "rbc/Legality/Requirements.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/SimplifyLibCalls.h"

using namespace llvm;

/// Each may turn into one that comes later.
static constexpr StringLiteral OutputFunctions[] = {"printf", "fprintf",
                                                    "fputs", "fwrite", "puts"};

static bool simplifyCall(CallInst &Call, const TargetLibraryInfo &Library) {
  OptimizationRemarkEmitter Remarks(Call.getFunction(), nullptr);
  IRBuilder<> Builder(&Call);
  Value *Simpler =
      LibCallSimplifier(Call.getDataLayout(), &Library, nullptr, nullptr,
                        nullptr, Remarks, nullptr, nullptr)
          .optimizeCall(&Call, Builder);
  if (!Simpler)
    return false;
  if (!Call.use_empty())
    Call.replaceAllUsesWith(Simpler);
  Call.eraseFromParent();
  return true;
}

void rbc::simplifyOutputCalls(Module &M, FunctionAnalysisManager &FAM) {
  for (StringRef Name : OutputFunctions) {
    Function *Callee = M.getFunction(Name);
    if (!Callee)
      continue;
    SmallVector<CallInst *> Calls;
    for (Use &U : Callee->uses())
      if (auto *Call = dyn_cast<CallInst>(U.getUser());
          Call && Call->isCallee(&U) && Call->getCalledFunction() &&
          !Call->isMustTailCall() && !Call->isNoTailCall() &&
          !Call->getFunction()->hasOptNone())
        Calls.push_back(Call);
    for (CallInst *Call : Calls)
      if (Function &F = *Call->getFunction();
          simplifyCall(*Call, FAM.getResult<TargetLibraryAnalysis>(F)))
        FAM.invalidate(F, PreservedAnalyses::allInSet<CFGAnalyses>());
  }
}
