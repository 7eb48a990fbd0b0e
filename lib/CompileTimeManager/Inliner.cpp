// The host's inliner gives every function all of its simplification, and most
// of those functions then vanish into their callers. This one starts cheaply:
//
//   simplify(F):
//     for each call:
//       if the callee nearly fits, or may unroll, simplify it further
//       inline it if LLVM's cost analysis accepts it at the host's threshold
//     run the passes that were asked for, and start again if much has changed

#include "Inliner.h"
#include "rbc/Options/Tuning.h"
#include "rbc/Steering/Steering.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Transforms/IPO/FunctionAttrs.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace rbc;

/// Calls deeper than this are judged by the callee as it stands.
static constexpr unsigned MaxDepth = 100;

Inliner::Inliner(ModuleState &S, double Price)
    : S(S), Summary(S.M), HostParams(S.Passes.hostInlineParams()),
      ThresholdPerHeat(tuning::ThresholdPerHeat * S.AutoPrice /
                       std::max(Price, 1e-9)) {}

static Function &calleeOf(Value *Call) {
  return *cast<CallBase>(Call)->getCalledFunction();
}

/// Whether to inline \p F shows in the object's symbols. Stock may drop a copy
/// that another file builds for another processor, or that no file defines.
static bool affectsSymbols(const Function &F) {
  return F.hasLinkOnceLinkage() || F.hasAvailableExternallyLinkage();
}

/// Whether \p F has a loop that counts up to a constant, or walks over a local.
static bool mayUnroll(const Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  return any_of(make_second_range(BackEdges), [](const BasicBlock *Header) {
    return any_of(Header->phis(), [](const PHINode &Phi) {
      return any_of(Phi.incoming_values(),
                    [](const Value *First) {
                      return isa<Constant, AllocaInst>(
                          First->stripInBoundsConstantOffsets());
                    }) &&
             any_of(Phi.users(), [](const User *Test) {
               return isa<ICmpInst>(Test) &&
                      isa<Constant, AllocaInst>(
                          Test->getOperand(1)->stripInBoundsConstantOffsets());
             });
    });
  });
}

static bool isNarrowInteger(const Argument &Parameter) {
  return Parameter.getType()->isIntegerTy(8) ||
         Parameter.getType()->isIntegerTy(16);
}

void Inliner::measure(const Function &F) {
  FunctionRecord &Record = S.record(F);
  Record.Instructions = Record.IndirectCalls = 0;
  for (const Instruction &I : instructions(F)) {
    Record.Instructions += !isa<LifetimeIntrinsic>(I);
    auto *Call = dyn_cast<CallBase>(&I);
    Record.IndirectCalls += Call && Call->isIndirectCall();
  }
  Record.MayUnroll =
      Record.Instructions <= tuning::MaxUnrolledCalleeSize && mayUnroll(F);
}

bool Inliner::fits(const Site &At, Simplification Wanted, double Slack) {
  auto &Call = *cast<CallBase>(At.Call);
  Function &Callee = calleeOf(&Call);
  bool IsOptional = Wanted != Simplification::Host && !affectsSymbols(Callee);
  int Cap = IsOptional && S.record(*Call.getCaller()).Instructions >
                              tuning::MaxCallerSize
                ? tuning::TrivialThreshold
                : INT_MAX;
  auto Adjust = [&](int Threshold) -> int {
    return Slack * std::min(Threshold, Cap) +
           (Slack - 1) * tuning::SlackAllowance;
  };

  // LLVM would class the call by block frequencies, which are dear.
  InlineParams Params = HostParams;
  if (At.Kind == Site::Cold)
    Params.DefaultThreshold =
        std::min(Params.DefaultThreshold, *Params.ColdCallSiteThreshold);
  if (At.Kind == Site::Hot && !Call.getCaller()->hasOptSize())
    Params.DefaultThreshold =
        IsOptional
            ? std::min<double>(std::max<double>(ThresholdPerHeat * At.Heat,
                                                *Params.HintThreshold),
                               *Params.HotCallSiteThreshold)
            : *Params.HotCallSiteThreshold;
  if (At.Kind != Site::Ordinary)
    Params.HintThreshold = Params.ColdThreshold = std::nullopt;
  Params.DefaultThreshold = Adjust(Params.DefaultThreshold);
  for (std::optional<int> *Threshold :
       {&Params.HintThreshold, &Params.ColdThreshold, &Params.OptSizeThreshold,
        &Params.OptMinSizeThreshold})
    if (*Threshold)
      *Threshold = Adjust(**Threshold);

  auto GetLibrary = [&](Function &F) -> const TargetLibraryInfo & {
    return S.FAM.getResult<TargetLibraryAnalysis>(F);
  };
  auto GetAssumptions = [&](Function &F) -> AssumptionCache & {
    return S.FAM.getResult<AssumptionAnalysis>(F);
  };
  InlineCost Cost = getInlineCost(
      Call, Params, S.FAM.getResult<TargetIRAnalysis>(Callee), GetAssumptions,
      GetLibrary, nullptr, At.Kind == Site::Ordinary ? &Summary : nullptr);
  // A cold call gets none of the bonuses.
  if (At.Kind == Site::Cold && Cost.isVariable())
    return Cost.getCost() + Cost.getStaticBonusApplied() <
           std::min(Cost.getThreshold(), Params.DefaultThreshold);
  return bool(Cost);
}

/// Changes with what the inline cost of \p Call depends on.
static size_t hashOperands(const CallBase &Call) {
  hash_code Hash = hash_value(Call.getCalledFunction()->hasOneUse());
  for (const Value *Operand : Call.operand_values()) {
    const Value *Base = Operand->stripInBoundsConstantOffsets();
    Hash = hash_combine(Hash, isa<Constant>(Base) ? Base : nullptr,
                        isa<AllocaInst>(Base));
  }
  return Hash;
}

std::vector<Inliner::Site> Inliner::findSites(Function &F,
                                              Simplification Wanted,
                                              const Refusals &Refused) {
  std::vector<Site> Sites;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (Callee && !Callee->isDeclaration() &&
        !S.record(*Callee).IsBeingSimplified &&
        (Call->hasFnAttr(Attribute::AlwaysInline) ||
         !(Call->isNoInline() || F.hasOptNone() || Callee->isInterposable())) &&
        (!Refused.count(Call) || Refused.lookup(Call) != hashOperands(*Call)))
      Sites.push_back({Call});
  }

  std::optional<FunctionHeat> Heat;
  const EntryHeat &Entry = S.record(F).Entry;
  for (Site &At : Sites) {
    auto &Call = *cast<CallBase>(At.Call);
    simplify(calleeOf(&Call), Simplification::SSA);
    if (Call.hasFnAttr(Attribute::AlwaysInline) ||
        (S.record(calleeOf(&Call)).Instructions <= tuning::SmallCalleeSize &&
         !S.record(calleeOf(&Call)).MayUnroll &&
         S.record(calleeOf(&Call)).Entry.MostRunsPerCall <=
             tuning::MaxUndercount &&
         fits(At, Wanted))) {
      At.Count = -1;
      continue;
    }
    if (!Heat)
      Heat.emplace(S.heat(F));
    const BasicBlock &BB = *Call.getParent();
    At.Count = Heat->count(BB);
    At.Heat = Heat->expected(BB);
    uint64_t Count = std::min(At.Count, 0x1p62);
    bool HasRecord = F.hasProfileData() && Summary.hasProfileSummary();
    // Under minsize, LLVM ignores how often a call runs.
    if (F.hasMinSize())
      At.Kind = Site::Ordinary;
    else if (HasRecord && Summary.isHotCount(Count))
      At.Kind = Site::Hot;
    else if (HasRecord
                 ? !Summary.isColdCount(Count) ||
                       (Heat->isInCycle(BB) && Heat->trained(BB) >= 1)
                 : Summary.hasProfileSummary() || Heat->isInCycle(BB) ||
                       At.Count >= tuning::RareEstimatedHeat * Entry.Calls)
      At.Kind = Site::Ordinary;
  }
  return Sites;
}

bool Inliner::decide(const Site &At, Simplification Wanted) {
  Function &Callee = calleeOf(At.Call);
  FunctionRecord &Record = S.record(Callee);
  if (At.Count < 0)
    return !cast<CallBase>(At.Call)->hasFnAttr(Attribute::AlwaysInline) ||
           fits(At, Wanted);
  bool IsWarm = ThresholdPerHeat * At.Heat >=
                tuning::ThresholdPerHeat * tuning::WarmCallHeat;
  if (Wanted == Simplification::Host) {
    if (Record.Instructions <= tuning::MarginalInlineSize ||
        fits(At, Wanted, tuning::NearMissFactor))
      simplify(Callee, Simplification::Host);
    // Too much inlining is the safe side, where it may fold something.
    auto Passed = cast<CallBase>(At.Call)->args();
    bool MayFold =
        (Callee.hasLocalLinkage() || any_of(Passed, IsaPred<AllocaInst>)) &&
        (any_of(Passed, IsaPred<ConstantInt>) || hasConstantQuery(Callee));
    return fits(At, Wanted, MayFold ? tuning::NearMissFactor : 1);
  }
  // Hot callees get the host's simplification. So does a short loop, which may
  // unroll and let SROA promote the locals that it indexes.
  if ((At.Kind == Site::Hot && At.Heat >= 1 && IsWarm &&
       Record.Instructions <= tuning::NeverInlinedSize) ||
      (Record.MayUnroll &&
       (IsWarm || (At.Kind != Site::Cold && affectsSymbols(Callee)))))
    simplify(Callee, Simplification::Host);
  if (fits(At, Wanted)) {
    // C widens narrow values, and only in the callee can that be undone.
    if (IsWarm && any_of(Callee.args(), isNarrowInteger))
      simplify(Callee, Simplification::Combined);
    return true;
  }
  if (Record.Simplified >= Simplification::Combined ||
      !(IsWarm || affectsSymbols(Callee)) ||
      !fits(At, Wanted, tuning::NearMissFactor))
    return false;
  simplify(Callee, Simplification::Combined);
  return fits(At, Wanted);
}

static void inferReadOnly(Function &F, FunctionAnalysisManager &FAM) {
  if (F.onlyReadsMemory() || !F.hasExactDefinition())
    return;
  // Its calls of itself write only if the rest of it does.
  SmallVector<std::pair<CallBase *, AttributeList>> OwnCalls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I);
        Call && Call->getCalledFunction() == &F) {
      OwnCalls.emplace_back(Call, Call->getAttributes());
      Call->setOnlyReadsMemory();
    }
  MemoryEffects Effects =
      computeFunctionBodyMemoryAccess(F, FAM.getResult<AAManager>(F));
  for (auto [Call, Before] : OwnCalls)
    Call->setAttributes(Before);
  if (!Effects.onlyReadsMemory())
    return;
  F.setOnlyReadsMemory();
  for (Argument &Parameter : F.args())
    Parameter.removeAttr(Attribute::Writable);
}

bool Inliner::inlineCall(const Site &At) {
  auto &Call = *cast<CallBase>(At.Call);
  Function &Caller = *Call.getCaller(), &Callee = calleeOf(&Call);
  auto GetAssumptions = [&](Function &F) -> AssumptionCache & {
    return S.FAM.getResult<AssumptionAnalysis>(F);
  };
  InlineFunctionInfo Info(GetAssumptions);
  Info.UpdateProfile = false;
  // A callee that only reads needs no copy of what it is passed by value.
  if (Call.hasByValArgument())
    inferReadOnly(Callee, S.FAM);
  bool HasNoAlias =
      any_of(Callee.args(), std::mem_fn(&Argument::hasNoAliasAttr));
  if (!InlineFunction(Call, Info, /*MergeAttributes=*/true,
                      HasNoAlias ? &S.FAM.getResult<AAManager>(Callee)
                                 : nullptr)
           .isSuccess())
    return false;

  FunctionRecord &Record = S.record(Callee);
  S.record(Caller).Instructions += Record.Instructions;
  if (At.Count > 0 && Record.Entry.isCounted() &&
      S.record(Caller).Entry.isCounted()) {
    EntryHeat &Into = S.record(Caller).Entry;
    Into.MostRunsPerCall =
        std::max(Into.MostRunsPerCall,
                 Record.Entry.MostRunsPerCall * At.Count / Into.Calls);
    Record.Entry.Calls = std::max(Record.Entry.Calls - At.Count, 0.0);
    if (std::optional<Function::ProfileCount> Old = Callee.getEntryCount())
      Callee.setEntryCount(At.Count < Old->getCount()
                               ? Old->getCount() - uint64_t(At.Count)
                               : 0);
  }
  // Its own callees may now be down to their last call.
  if (Callee.use_empty() && Callee.isDiscardableIfUnused() &&
      (!Callee.hasComdat() || Callee.getComdat()->getUsers().size() == 1)) {
    S.FAM.clear(Callee, Callee.getName());
    Callee.eraseFromParent();
  }
  return true;
}

bool Inliner::inlineCalls(Function &F, Simplification Wanted,
                          Refusals &Refused) {
  std::vector<Site> Sites = findSites(F, Wanted, Refused);
  // Inlining moves the rest of the block, so a block's calls go from the last.
  std::reverse(Sites.begin(), Sites.end());
  stable_sort(Sites,
              [](const Site &A, const Site &B) { return A.Heat > B.Heat; });
  bool Changed = false;
  for (const Site &At : Sites) {
    if (!At.Call)
      continue;
    bool Proposed = decide(At, Wanted);
    if (Steering::inlines(*cast<CallBase>(At.Call), S.FAM, Proposed,
                          At.Count < 0 ? std::nullopt : std::optional(At.Heat)))
      Changed |= inlineCall(At);
    // A warm call gets another chance in each round.
    if (At.Call && Wanted < Simplification::Host &&
        At.Heat < tuning::WarmCallHeat)
      Refused[At.Call] = hashOperands(*cast<CallBase>(At.Call));
  }
  if (Changed) {
    PreservedAnalyses Kept;
    Kept.preserve<AssumptionAnalysis>();
    S.FAM.invalidate(F, Kept);
  }
  return Changed;
}

void Inliner::runPasses(Function &F, Simplification Wanted) {
  if (F.hasOptNone())
    return;
  if (S.Account.isLimited() || S.Steer.isEnabled()) {
    CodeSize Size = CodeSize::of(F);
    if (Wanted == Simplification::SSA)
      S.Result.Cleaned += Size;
    S.Account.charge(S.Costs.simplification(Wanted, Size));
  }
  // Repeated calls must merge before one of them becomes a loop, as with stock.
  if (Wanted == Simplification::Host && callsItself(F)) {
    inferReadOnly(F, S.FAM);
    S.FAM.invalidate(F, PreservedAnalyses::allInSet<CFGAnalyses>());
  }
  S.Passes.simplify(Wanted, F, S.FAM);
  // Once it is inlined into a block that throws, the first store would stay.
  if (Wanted < Simplification::Host && F.isDiscardableIfUnused() &&
      !isNeverInlined(F) && mayOverwriteReference(F))
    S.Passes.run("dse", F, S.FAM);
}

void Inliner::simplify(Function &F, Simplification Wanted) {
  FunctionRecord &Record = S.record(F);
  if (Record.Simplified >= Wanted || Record.IsBeingSimplified ||
      Depth >= MaxDepth)
    return;
  SaveAndRestore Deeper(Depth, Depth + 1);
  SaveAndRestore Open(Record.IsBeingSimplified, true);
  if (Record.Simplified == Simplification::None) {
    pinAssemblyLabels(F);
    S.Passes.promoteLocals(F, S.FAM);
    Record.Instructions = F.getInstructionCount();
  }

  bool IsDone = Wanted == Simplification::SSA && S.Passes.isPresimplified();
  Refusals Refused;
  for (unsigned Round = 0; Round < tuning::MaxInlineRounds; ++Round) {
    if (!inlineCalls(F, Wanted, Refused) && IsDone)
      break;
    runPasses(F, Wanted);
    IsDone = true;
  }
  Record.Simplified = Wanted;
  measure(F);
  PreservedAnalyses Kept;
  Kept.preserve<AssumptionAnalysis>();
  S.FAM.invalidate(F, Kept);
}

void Inliner::revisit(Function &F) {
  FunctionRecord &Record = S.record(F);
  unsigned Before = Record.IndirectCalls;
  if (Before)
    measure(F);
  if (Record.IndirectCalls < Before ||
      Record.Simplified == Simplification::None)
    simplify(F, std::max(std::exchange(Record.Simplified, Simplification::None),
                         Simplification::SSA));
}
