#include "CallFacts.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/EHPersonalities.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/IPO/InferFunctionAttrs.h"

using namespace llvm;
using namespace rbc;

/// Past this many blocks, one more counter is little beside the rest, and a
/// function's record is better off not depending on its callers'.
constexpr unsigned MaxBlocksCountedByCallers = 24;

static bool canHaveCounters(const Function &F) {
  return !F.isDeclaration() && !F.hasFnAttribute(Attribute::Naked) &&
         !F.hasFnAttribute(Attribute::NoProfile) &&
         !F.hasFnAttribute(Attribute::SkipProfile) &&
         !(F.hasPersonalityFn() &&
           isScopedEHPersonality(classifyEHPersonality(F.getPersonalityFn())));
}

CallFacts::CallFacts(Module &M, ModuleAnalysisManager &AM, Purpose For)
    : For(For) {
  InferFunctionAttrsPass().run(M, AM);
  CallGraph Graph(M);
  for (auto It = scc_begin(&Graph); !It.isAtEnd(); ++It) {
    SmallVector<Function *> Cycle;
    for (const CallGraphNode *Node : *It)
      if (Function *F = Node->getFunction(); F && !F->isDeclaration())
        Cycle.push_back(F);
    addCycle(Cycle);
    copy_if(Cycle, std::back_inserter(Functions),
            [](const Function *F) { return canHaveCounters(*F); });
  }
  // Local functions that nothing calls.
  for (Function &F : M)
    if (canHaveCounters(F) && !Facts.contains(&F))
      Functions.push_back(&F);
  std::reverse(Functions.begin(), Functions.end());
  for (const Function *F : Functions)
    if (For == Profiling && canCountByCallers(*F))
      Facts[F].IsCountedByCallers = true;
}

void CallFacts::addCycle(ArrayRef<Function *> Cycle) {
  unsigned Number = Facts.size() + 1;
  for (const Function *F : Cycle)
    Facts[F] = {Returns::Always, Number, false};
  Returns Worst = Returns::Always;
  for (const Function *F : Cycle)
    for (const Instruction &I : instructions(F))
      if (const auto *Call = dyn_cast<CallBase>(&I))
        Worst = std::max(Worst, returns(*Call));
  for (const Function *F : Cycle)
    Facts[F].Certainty = Worst;
}

CallFacts::Returns CallFacts::returns(const CallBase &Call) const {
  if (Call.isInlineAsm() ||
      (Call.hasFnAttr(Attribute::WillReturn) && Call.doesNotThrow()))
    return Returns::Always;
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee->isInterposable() || Call.doesNotReturn() ||
      Call.hasFnAttr(Attribute::ReturnsTwice))
    return Returns::Perhaps;
  return std::max(Facts.lookup(Callee).Certainty, Callee->hasExternalLinkage()
                                                      ? Returns::InThisFile
                                                      : Returns::Always);
}

bool CallFacts::mayDivert(const Instruction &I) const {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && returns(*Call) > (hasCopiesElsewhere(*I.getFunction())
                                       ? Returns::Always
                                       : Returns::InThisFile);
}

bool CallFacts::isRecursive(const CallBase &Call) const {
  return Facts.lookup(Call.getCalledFunction()).Cycle ==
         Facts.lookup(Call.getFunction()).Cycle;
}

bool CallFacts::canCountByCallers(const Function &F) const {
  if (!F.hasLocalLinkage() || F.use_empty() ||
      hasNItemsOrMore(F, MaxBlocksCountedByCallers + 1))
    return false;
  return all_of(F.uses(), [&](const Use &U) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    if (!Call || !Call->isCallee(&U) || Call->getCalledFunction() != &F)
      return false;
    const Function *Caller = Call->getFunction();
    return Facts.contains(Caller) && canHaveCounters(*Caller) &&
           !hasCopiesElsewhere(*Caller) && !isRecursive(*Call);
  });
}
