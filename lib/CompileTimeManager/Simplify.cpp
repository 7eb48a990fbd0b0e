// The stage before levels are chosen. It leaves the module with nearly the
// functions and the globals that stock's inliner and module passes would.

#include "HarmfulCounters.h"
#include "Inliner.h"
#include "rbc/CodeGen/Unwinding.h"
#include "rbc/CompileTimeManager/Solver.h"
#include "rbc/Legality/Witnesses.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;
using namespace rbc;

/// Turns __builtin_expect into nothing where counts know better, and elsewhere
/// into weights.
static void lowerExpectations(ModuleState &S) {
  SmallSetVector<Function *, 8> Uncounted;
  for (Function &Expect : S.M) {
    if (!is_contained({Intrinsic::expect, Intrinsic::expect_with_probability},
                      Expect.getIntrinsicID()))
      continue;
    for (User *U : make_early_inc_range(Expect.users())) {
      auto *Call = cast<IntrinsicInst>(U);
      Function &F = *Call->getFunction();
      const EntryHeat &Entry = S.record(F).Entry;
      // LLVM's pass is what compares an expectation with the counts.
      if (Entry.Source != Evidence::Counted || Entry.NeverRan ||
          F.getContext().getMisExpectWarningRequested()) {
        Uncounted.insert(&F);
        continue;
      }
      Call->replaceAllUsesWith(Call->getArgOperand(0));
      Call->eraseFromParent();
    }
  }
  for (Function *F : Uncounted)
    S.Passes.run("lower-expect", *F, S.FAM);
}

/// Callees come before their callers. A handle is cleared if its function goes.
static std::vector<WeakVH> bottomUpOrder(Module &M) {
  std::vector<WeakVH> Order;
  CallGraph Graph(M);
  for (auto SCC = scc_begin(&Graph); !SCC.isAtEnd(); ++SCC) {
    size_t First = Order.size();
    for (CallGraphNode *Node : *SCC)
      if (Function *F = Node->getFunction(); F && !F->isDeclaration())
        Order.emplace_back(F);
    // In a cycle, those that come later can be inlined into the first.
    std::stable_partition(Order.begin() + First, Order.end(), [](Value *F) {
      return !cast<Function>(F)->hasLocalLinkage() || !F->hasOneUse();
    });
  }
  return Order;
}

/// The price at which the module, as the front end made it, takes \p Seconds.
static double inliningPriceWithin(ModuleState &S, double Seconds) {
  std::vector<LevelTable> Tables;
  for (Function &F : S.emittedFunctions()) {
    WeightedCode Code = S.heat(F).weigh(F);
    Seconds -= S.Costs.simplification(Simplification::SSA, Code.Size);
    Code.Size.Locals = 0;
    Tables.push_back(S.table(F, Code));
  }
  return allocateWithin(Tables, Seconds).Price;
}

static void runModulePasses(ModuleState &S, StringRef Passes) {
  TimeTraceScope Trace("rbc module passes");
  S.Passes.run(Passes, S.M, S.MAM);
}

/// Gives the code what is known across functions: constant arguments and
/// results, statics that never change, and inferred attributes.
static void propagateFacts(ModuleState &S, Inliner &Calls) {
  if (S.Passes.promotesArguments())
    runModulePasses(S, "cgscc(argpromotion)");
  runModulePasses(S, "ipsccp,cgscc(function-attrs),deadargelim,"
                     "rpo-function-attrs,globalopt");
  std::vector<WeakVH> Remaining;
  for (Function &F : S.emittedFunctions())
    Remaining.emplace_back(&F);
  for (Value *F : make_filter_range(Remaining, identity()))
    Calls.revisit(*cast<Function>(F));
  // The host's simplification would now find more.
  for (Function &F : S.M)
    if (!F.isDeclaration())
      S.record(F).limitSimplified(Simplification::Combined);
}

static void meet(RequirementMap &Found, ModuleState &S, Inliner &Calls) {
  bool NeedsHost = any_of(make_second_range(Found), [](const Requirements &R) {
    return R.MinSimplification == Simplification::Host;
  });
  ValueMap<const Value *, Simplification> Required;
  for (auto &[F, Needs] : Found) {
    if (Needs.MinSimplification > Simplification::SSA)
      Required[F] = Needs.MinSimplification;
    if (Needs.LoopPasses && Needs.MinSimplification < Simplification::Host)
      S.Passes.run(Needs.LoopPasses, *F, S.FAM);
  }
  if (Required.empty())
    return;

  std::vector<WeakVH> Order = bottomUpOrder(S.M);
  erase_if(Order, [&](Value *F) { return !Required.count(F); });
  if (NeedsHost)
    runModulePasses(S, RequireAliasFacts);
  for (Value *F : make_filter_range(Order, identity()))
    Calls.simplify(*cast<Function>(F), Required[F]);
  // These handles follow a function that loses a parameter.
  std::vector<WeakTrackingVH> Simplified;
  for (Value *F : Order)
    Simplified.emplace_back(F);
  if (NeedsHost)
    runModulePasses(
        S,
        "invalidate<globals-aa>,cgscc(function-attrs),deadargelim,globalopt");
  for (Value *Handle : Simplified)
    if (auto *F = dyn_cast_or_null<Function>(Handle);
        F && (Required[F] == Simplification::Host || hasConstantQuery(*F)))
      S.Passes.run(LateFoldingPasses, *F, S.FAM);
  runModulePasses(S, "globaldce");
}

static void meetRequirements(ModuleState &S, Inliner &Calls) {
  StringSet<> Witnessed;
  removeHarmfulCounters(S, Witnessed);
  TimeTraceScope Trace("rbc legality");
  WitnessSearch Witnesses(S.M, Witnessed);
  for (RequirementMap Found = findSimplificationRequirements(S.M);;
       Found.clear()) {
    Witnesses.addRound(Found);
    if (Found.empty())
      return;
    meet(Found, S, Calls);
  }
}

static void inlineEverywhere(ModuleState &S, Inliner &Calls) {
  TimeTraceScope Trace("rbc inline");
  if (!S.Passes.isPresimplified()) {
    lowerExpectations(S);
    inferNoUnwind(S.M);
  }
  for (WeakVH &Handle : bottomUpOrder(S.M))
    if (auto *F = cast_or_null<Function>(Handle);
        F && !F->isDeclarationForLinker())
      Calls.simplify(*F, Simplification::SSA);
}

/// What is left of `flatten` lies on a cycle. The host would inline it after
/// the last pass that could make the new calls jumps.
static void stopFlattening(Module &M) {
  for (Function &Callee : M)
    if (!Callee.isDeclaration())
      for (User *U : Callee.users())
        if (auto *Call = dyn_cast<CallBase>(U);
            Call && Call->getCalledFunction() == &Callee)
          Call->removeFnAttr(Attribute::AlwaysInline);
}

static void foldSanitizerChecks(ModuleState &S) {
  if (none_of(S.M, [](const Function &F) {
        return F.getIntrinsicID() == Intrinsic::objectsize;
      }))
    return;
  for (Function &F : S.emittedFunctions())
    if (!F.hasOptNone() &&
        answerSanitizerQueries(F, S.FAM.getResult<TargetLibraryAnalysis>(F)))
      S.Passes.run("simplifycfg", F, S.FAM);
}

void rbc::simplifyModule(ModuleState &S) {
  Inliner Calls(S, S.settlePrice(InliningStage, [&](double Seconds) {
    return inliningPriceWithin(S, Seconds);
  }));
  if (S.Passes.presimplification() == Simplification::Host) {
    for (Function &F : S.M)
      S.record(F).Simplified = Simplification::Host;
  } else {
    // The file may define these functions, and stock rewrites before it
    // inlines.
    simplifyOutputCalls(S.M, S.FAM);
    inlineEverywhere(S, Calls);
    runModulePasses(S, "globaldce");
    // Legality relies on these facts, also where nothing is hot.
    propagateFacts(S, Calls);
    foldSanitizerChecks(S);
    simplifyOutputCalls(S.M, S.FAM);
  }
  meetRequirements(S, Calls);
  stopFlattening(S.M);
  // Whole-program devirtualisation reads the vtables that are defined
  // elsewhere.
  if (!S.Passes.precedesLTO())
    runModulePasses(S, "elim-avail-extern");
  runModulePasses(S, "globaldce");
  for (auto &[F, Needs] : findCodeGenRequirements(S.M))
    S.record(*F).Needs = Needs;
  for (Function &F : S.emittedFunctions())
    if (const auto &Library = S.FAM.getResult<TargetLibraryAnalysis>(F);
        Library.isFunctionVectorizable("sin"))
      requireVectorLibrary(F, Library, S.record(F).Needs);
}
