// The host's inliner simplifies every function, bottom up. This one starts from
// a function that is worth optimising and visits only the callees that it might
// inline there:
//
//   prepare(F):
//     sites = calls whose callee is small enough for their heat
//     prepare(each callee)
//     inline the sites that LLVM's cost analysis accepts
//     clean up F, and start again if a call became direct or now takes a local

#include "rbc/CompileTimeManager/Inliner.h"
#include "CostModel.h"
#include "rbc/CompileTimeManager/Policy.h"
#include "rbc/Options/Levels.h"
#include "rbc/Steering/Steering.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace rbc;

static constexpr int Always = INT_MAX, Never = -1;
/// For a callee that is about as small as its call.
static constexpr int TinyThreshold = 25;
/// The host's for any call, and for a function declared inline.
static constexpr int HostThreshold = 225, HintThreshold = 325;
/// What a call of average heat gets at the elbow, and what the hottest get. The
/// host gives those 3000, but to a callee that it has simplified further.
static constexpr int AverageThreshold = 400, HotThreshold = 8000;
/// A callee is not even cleaned up unless its instructions are within this
/// share of the threshold, plus a few. That is twice what would fit as it
/// stands.
static constexpr double SizePerThreshold = 0.4, SizeAllowance = 15;
/// An object is worth freeing from memory if its uses are this much hotter than
/// the function's entry, or this hot.
static constexpr double HotObjectRatio = 8, HotObjectHeat = 5;
/// A caller past this size takes only tiny callees, or it would become too dear
/// to optimise. Its hottest calls go first.
static constexpr unsigned MaxCallerSize = 10000;
static constexpr unsigned MaxRounds = 4;

int Inliner::thresholdFor(const CallBase &Call, double SiteHeat,
                          Level L) const {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee->isDeclaration() || Open.contains(Callee))
    return Never;
  if (Call.hasFnAttr(Attribute::AlwaysInline))
    return Call.getAttributes().hasFnAttr(Attribute::NoInline) ? Never : Always;
  if (Call.isNoInline() || Call.getCaller()->hasOptNone() ||
      Callee->isInterposable())
    return Never;

  int Threshold = Never;
  if (L != NoOpt) {
    // Only counts can justify more than the host's threshold for any call.
    int Cap = Heats.isCounted(*Call.getCaller()) && SiteHeat >= 0.1
                  ? HotThreshold
                  : HostThreshold;
    double Earned =
        AverageThreshold * SiteHeat * elbowPrice() / std::max(Price, 1e-9);
    Threshold = std::clamp<double>(Earned, TinyThreshold, Cap);
  }
  return Required.lookup(Callee).Inlining ? std::max(Threshold, HintThreshold)
                                          : Threshold;
}

unsigned Inliner::sizeOf(const Function &F) {
  auto [It, IsNew] = Sizes.try_emplace(&F);
  if (IsNew)
    It->second = CodeSize::of(F).Instructions;
  return It->second;
}

/// The object in its caller's frame that \p Passed points to, if any.
static const AllocaInst *lentObject(const Value *Passed) {
  auto *Local = dyn_cast<AllocaInst>(Passed->stripInBoundsConstantOffsets());
  return Local && !Local->getAllocatedType()->isArrayTy() ? Local : nullptr;
}

std::vector<Inliner::Site> Inliner::findSites(Function &F, Level L) {
  std::vector<Site> Sites;
  std::optional<FunctionHeat> Heated;
  DenseMap<const AllocaInst *, double> LocalHeats;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || thresholdFor(*Call, 0, L) == Never)
      continue;
    if (!Heated)
      Heated = Heats.of(F);
    int Threshold = thresholdFor(*Call, Heated->total(*I.getParent()), L);
    // Even a cold call keeps an object in memory, however hot its other uses
    // are.
    for (const AllocaInst *Local :
         make_filter_range(map_range(Call->args(), lentObject), identity())) {
      auto [It, IsNew] = LocalHeats.try_emplace(Local, 0);
      if (IsNew)
        for (const User *U : Local->users())
          It->second = std::max(
              It->second, Heated->trained(*cast<Instruction>(U)->getParent()));
      if (It->second > HotObjectRatio * Heated->trained(F.getEntryBlock()) ||
          It->second > HotObjectHeat)
        Threshold =
            std::max(Threshold, std::min(thresholdFor(*Call, It->second, L),
                                         HintThreshold));
    }
    const Function &Callee = *Call->getCalledFunction();
    if (Threshold == Always || Required.lookup(&Callee).Inlining ||
        sizeOf(Callee) <= SizePerThreshold * Threshold + SizeAllowance)
      Sites.push_back({Call, Heated->trained(*I.getParent()), Threshold});
    else if (Steering::inlines(*Call, FAM, /*Proposed=*/false))
      Sites.push_back({Call, Heated->trained(*I.getParent()), Threshold, true});
  }
  return Sites;
}

bool Inliner::isWorthwhile(CallBase &Call, int Threshold) {
  Function &Callee = *Call.getCalledFunction();
  auto GetLibrary = [&](Function &F) -> const TargetLibraryInfo & {
    return FAM.getResult<TargetLibraryAnalysis>(F);
  };
  auto GetAssumptions = [&](Function &F) -> AssumptionCache & {
    return FAM.getResult<AssumptionAnalysis>(F);
  };
  InlineParams Params;
  // An always_inline call is judged by its attributes alone.
  Params.DefaultThreshold = Threshold == Always ? 0 : Threshold;
  Params.ColdThreshold =
      Required.lookup(&Callee).Inlining ? Threshold : TinyThreshold;
  Params.OptSizeThreshold = InlineConstants::OptSizeThreshold;
  Params.OptMinSizeThreshold = InlineConstants::OptMinSizeThreshold;
  return bool(getInlineCost(Call, Params,
                            FAM.getResult<TargetIRAnalysis>(Callee),
                            GetAssumptions, GetLibrary));
}

/// Turns __builtin_expect into nothing where counts know better. Elsewhere
/// lower-expect turns it into weights.
static void dropExpectations(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I))
      if (is_contained({Intrinsic::expect, Intrinsic::expect_with_probability},
                       Call->getIntrinsicID())) {
        Call->replaceAllUsesWith(Call->getArgOperand(0));
        Call->eraseFromParent();
      }
}

/// Returns whether another round may find more to inline.
bool Inliner::finish(Visit &V) {
  Function &F = *V.F;
  if (V.At == NoOpt && V.Sites.empty())
    return false;
  Heats.willChange(F);
  if (V.At != NoOpt && V.Round == 0 && !Presimplified) {
    if (Heats.hasBranchCounts(F))
      dropExpectations(F);
    else
      Passes.run("lower-expect", F, FAM);
  }

  auto GetAssumptions = [&](Function &Of) -> AssumptionCache & {
    return FAM.getResult<AssumptionAnalysis>(Of);
  };
  bool Inlined = false, Revealed = false;
  unsigned CallerSize = sizeOf(F);
  // Inlining moves the rest of the block, so a block's calls go from the last.
  std::reverse(V.Sites.begin(), V.Sites.end());
  stable_sort(V.Sites,
              [](const Site &A, const Site &B) { return A.Heat > B.Heat; });
  for (Site &S : V.Sites) {
    auto *Call = cast_or_null<CallBase>(S.Call);
    if (!Call)
      continue;
    Function &Callee = *Call->getCalledFunction();
    bool IsOptional =
        S.Threshold != Always && !Required.lookup(&Callee).Inlining;
    int Threshold =
        IsOptional && CallerSize > MaxCallerSize ? TinyThreshold : S.Threshold;
    if (!Steering::inlines(*Call, FAM, isWorthwhile(*Call, Threshold),
                           S.IsChosen))
      continue;
    bool PassesFunction = any_of(Call->args(), IsaPred<Function>);
    InlineFunctionInfo Info(GetAssumptions);
    Info.UpdateProfile = false;
    bool HasNoAlias =
        any_of(Callee.args(), std::mem_fn(&Argument::hasNoAliasAttr));
    if (!InlineFunction(*Call, Info, /*MergeAttributes=*/true,
                        HasNoAlias ? &FAM.getResult<AAManager>(Callee)
                                   : nullptr)
             .isSuccess())
      continue;
    Heats.inlined(Callee, S.Heat);
    Needs Inherited = Required.lookup(&Callee);
    Required[&F].absorb(Inherited);
    Inlined = true;
    CallerSize += sizeOf(Callee);
    Revealed |= PassesFunction ||
                (V.At != NoOpt &&
                 any_of(Info.InlinedCallSites, [](const CallBase *Inner) {
                   const Function *Target = Inner->getCalledFunction();
                   return Target && !Target->isDeclaration() &&
                          any_of(Inner->args(), lentObject);
                 }));
  }
  PreservedAnalyses Kept;
  Kept.preserve<AssumptionAnalysis>();
  FAM.invalidate(F, Kept);
  Sizes.erase(&F);
  if (V.At == NoOpt || (!Inlined && (V.Round > 0 || Presimplified))) {
    if (V.At != NoOpt)
      Clean.insert(&F);
    return Revealed;
  }

  SmallVector<WeakVH> Indirect;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->isIndirectCall())
      Indirect.push_back(Call);
  CodeSize Size = CodeSize::of(F);
  Cleaned += Size;
  Cost += cost::cleanup(Size);
  Passes.run(CleanupPasses, F, FAM);
  FAM.invalidate(F, Kept);
  Clean.insert(&F);
  return Revealed || any_of(Indirect, [](Value *Call) {
           return Call && cast<CallBase>(Call)->getCalledFunction();
         });
}

void Inliner::adopt(const Function &Body, const Function &Parent) {
  if (isClean(Parent))
    Clean.insert(&Body);
  else
    Clean.erase(&Body);
  Sizes.erase(&Parent);
}

void Inliner::prepare(Function &Root, Level L) {
  std::vector<Visit> Stack;
  auto Enter = [&](Function &F, Level At) {
    if (isClean(F) || !Open.insert(&F).second)
      return;
    At = F.hasOptNone() ? NoOpt : At;
    Stack.push_back({&F, At, findSites(F, At)});
  };
  Enter(Root, L);
  while (!Stack.empty()) {
    Visit &V = Stack.back();
    if (V.NextSite < V.Sites.size()) {
      Enter(*cast<CallBase>(V.Sites[V.NextSite++].Call)->getCalledFunction(),
            LocalOpt);
      continue;
    }
    if (finish(V) && ++V.Round < MaxRounds) {
      V.Sites = findSites(*V.F, V.At);
      V.NextSite = 0;
      if (!V.Sites.empty())
        continue;
    }
    Open.erase(V.F);
    Stack.pop_back();
  }
}
