// The legality rules need know nothing of counters:
//
//   copy the inlined module, remove the copy's counters, and clean it up
//   a function loses its counters if its copy
//     has lost a call, a reference, a local or a loop, has gained a tail call,
//     needs the host's simplification, or leads to a symbol that stock removes
//   so do the callees that stock might then delete or inline

#include "HarmfulCounters.h"
#include "ScratchPasses.h"
#include "rbc/CompileTimeManager/FoldReferences.h"
#include "rbc/Options/Tuning.h"
#include "rbc/StaticProfile/LearningCounters.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace rbc;

/// Deletes what only counters kept alive.
static constexpr StringLiteral DeletingPasses =
    "cgscc(function(simplifycfg),function-attrs),deadargelim,globalopt,"
    "function(early-cse,simplifycfg),globaldce";

static auto definitions(Module &M) {
  return make_filter_range(M, std::not_fn(&Function::isDeclaration));
}

namespace {

struct Uses {
  unsigned Calls = 0, TailCalls = 0, Symbols = 0, Locals = 0;

  bool operator!=(const Uses &Other) const {
    return std::tie(Calls, TailCalls, Symbols, Locals) !=
           std::tie(Other.Calls, Other.TailCalls, Other.Symbols, Other.Locals);
  }
};

} // namespace

static size_t countLoops(const Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  return DenseSet<const BasicBlock *>(from_range, make_second_range(BackEdges))
      .size();
}

static Uses countUses(const Function &F, const GlobalValue *Counters) {
  Uses Count;
  SmallSetVector<const Constant *, 32> Used;
  auto AddOperands = [&](const User &U) {
    for (const Value *Operand : U.operand_values())
      if (isa<GlobalValue, ConstantExpr, ConstantAggregate>(Operand))
        Used.insert(cast<Constant>(Operand));
  };
  for (const Instruction &I : instructions(F)) {
    if (isa<CallBase>(I) && !isa<IntrinsicInst>(I)) {
      ++Count.Calls;
      Count.TailCalls +=
          isa<CallInst>(I) && isInTailPosition(cast<CallInst>(I));
    }
    Count.Locals += isa<AllocaInst>(I) && !onlyUsedByLifetimeMarkers(&I);
    AddOperands(I);
  }
  for (size_t Next = 0; Next < Used.size(); ++Next)
    if (auto *Symbol = dyn_cast<GlobalValue>(Used[Next]))
      Count.Symbols +=
          Symbol != Counters && !Symbol->getName().starts_with("llvm.");
    else
      AddOperands(*Used[Next]);
  return Count;
}

/// Whether meeting \p Needs changes \p Clone in a way that counters might
/// prevent.
static bool reliesOnPasses(ScratchPasses &Scratch, Function &Clone,
                           const Requirements &Needs) {
  if ((Needs.MinSimplification == Simplification::Host && !Needs.IsOptional) ||
      hasConstantQuery(Clone))
    return true;
  if (Needs.LoopPasses) {
    size_t Before = countLoops(Clone);
    Scratch.Passes.run(Needs.LoopPasses, Clone, Scratch.FAM);
    if (countLoops(Clone) < Before)
      return true;
  }
  if (!Needs.IsOptional && !Needs.MayGainTailCalls)
    return false;
  Uses Before = countUses(Clone, nullptr);
  Scratch.Passes.simplify(Needs.MinSimplification, Clone, Scratch.FAM);
  Uses After = countUses(Clone, nullptr);
  return After.TailCalls != Before.TailCalls ||
         After.Symbols < Before.Symbols ||
         (Needs.IsOptional && After.Locals < Before.Locals);
}

/// With each, whether it may get the host's inlining.
using Worklist = SetVector<PointerIntPair<Function *, 1, bool>>;

static Worklist findChangedCopies(Module &M, GlobalVariable &Counters,
                                  Module &Copy, const Pipelines &Host) {
  ScratchPasses Scratch(Host);
  Scratch.Passes.run(DeletingPasses, Copy, Scratch.MAM);
  RequirementMap Found = findSimplificationRequirements(Copy);
  const GlobalVariable *CopiedCounters = findLearningCounters(Copy);
  Worklist Changed;
  for (Function &F : definitions(M)) {
    Function *Clone = Copy.getFunction(F.getName());
    Requirements Needs = Found.lookup(Clone);
    if (!Clone ||
        countUses(*Clone, CopiedCounters) != countUses(F, &Counters) ||
        reliesOnPasses(Scratch, *Clone, Needs))
      Changed.insert({&F, Needs.MinSimplification == Simplification::Host});
  }
  return Changed;
}

static SmallVector<Function *> findHarmed(Module &M, GlobalVariable &Counters,
                                          const Pipelines &Host,
                                          StringSet<> &Witnessed) {
  std::unique_ptr<Module> Copy = CloneModule(M);
  removeLearningCounters(*Copy);
  Worklist Work = findChangedCopies(M, Counters, *Copy, Host);
  for (auto &[F, Needs] : findChainsToRemovedSymbols(M, *Copy, Host, Witnessed))
    Work.insert({F, true});

  SetVector<Function *> Harmed;
  for (size_t Next = 0; Next < Work.size(); ++Next) {
    auto [F, Inlines] = Work[Next];
    Harmed.insert(F);
    for (Instruction &I : instructions(*F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (!Callee || Callee->isDeclaration())
        continue;
      Function *Clone = Copy->getFunction(Callee->getName());
      if (!Clone || Clone->onlyReadsMemory() ||
          Clone->onlyAccessesArgMemory() ||
          (Inlines && !isNeverInlined(*Clone)))
        Work.insert({Callee, Inlines});
    }
  }
  return to_vector(Harmed);
}

static void stopCounting(ModuleState &S, GlobalVariable &Counters,
                         ArrayRef<Function *> Functions) {
  removeLearningCounters(Counters, Functions);
  for (Function *F : Functions) {
    // No later run could correct counts that say that it is cold.
    if (!F->hasFnAttribute(Attribute::Hot) &&
        !F->hasFnAttribute(LearntHotAttribute) &&
        S.record(*F).Entry.Source != Evidence::Estimated) {
      F->setMetadata(LLVMContext::MD_prof, nullptr);
      for (Instruction &I : instructions(*F))
        I.setMetadata(LLVMContext::MD_prof, nullptr);
      S.record(*F).Entry = S.Heat.ofNewFunction(*F);
    }
    // What it had with its counters does not meet a requirement.
    S.record(*F).limitSimplified(Simplification::SSA);
    S.FAM.invalidate(*F, PreservedAnalyses::none());
  }
}

void rbc::removeHarmfulCounters(ModuleState &S, StringSet<> &Witnessed) {
  GlobalVariable *Counters = findLearningCounters(S.M);
  if (!Counters)
    return;
  TimeTraceScope Trace("rbc harmful counters");
  SmallVector<Function *> Harmed =
      findHarmed(S.M, *Counters, S.Passes, Witnessed);
  if (Harmed.empty())
    return;
  stopCounting(S, *Counters, Harmed);
  S.Passes.run(DeletingPasses, S.M, S.MAM);
}

void rbc::removeAllCounters(ModuleState &S) {
  if (GlobalVariable *Counters = findLearningCounters(S.M))
    stopCounting(S, *Counters, to_vector(make_pointer_range(definitions(S.M))));
}
