#include "rbc/Steering/Steering.h"
#include "rbc/Legality/Requirements.h"
#include "rbc/Options/Levels.h"
#include "rbc/Steering/Follower.h"
#include "rbc/Steering/Recorder.h"
#include "rbc/Steering/SafePasses.h"
#include "llvm/Analysis/InlineAdvisor.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;
using namespace rbc;

/// Inlining every call can grow a function exponentially.
static constexpr unsigned MaxCallerInstructions = 50000;

namespace {

/// LLVM's own advice, unless the hook overrules it.
class SteeredInlineAdvisor : public InlineAdvisor {
public:
  SteeredInlineAdvisor(Module &M, FunctionAnalysisManager &FAM,
                       InlineParams Params, InlineContext Context)
      : InlineAdvisor(M, FAM, Context), Default(M, FAM, Params, Context) {}

private:
  std::unique_ptr<InlineAdvice> getAdviceImpl(CallBase &Call) override {
    std::unique_ptr<InlineAdvice> Advice = Default.getAdvice(Call);
    bool Proposed = Advice->isInliningRecommended();
    if (Steering::inlines(Call, FAM, Proposed) == Proposed)
      return Advice;
    Advice->recordUnattemptedInlining();
    return std::make_unique<InlineAdvice>(this, Call, getCallerORE(Call),
                                          !Proposed);
  }

  DefaultInlineAdvisor Default;
};

} // namespace

static Steering *steeringOf(Function &F, FunctionAnalysisManager &FAM) {
  return F.hasOptNone() ? nullptr : static_cast<Steering *>(Hook::of(F, FAM));
}

Steering::Steering(PassInstrumentationCallbacks &Callbacks,
                   SteeringConfig Given)
    : Callbacks(Callbacks), Config(std::move(Given)) {
  if (Config.Follower)
    Hooks.push_back(Config.Follower.get());
  for (auto &Driver : Config.Drivers)
    Hooks.push_back(Driver.get());
  for (auto &Recorder : Config.Recorders)
    Hooks.push_back(Recorder.get());
}

const ModuleCounts *Steering::plannedCounts(const Module &M) {
  return Config.Follower ? Config.Follower->counts(M) : nullptr;
}

Directions Steering::directions(const Module &M) {
  if (Config.Fixed)
    return *Config.Fixed;
  return Config.Follower ? Config.Follower->directions(M) : Directions();
}

void Steering::recordCounts(const Module &M, CountKind Kind) {
  for (auto &Recorder : Config.Recorders)
    Recorder->recordCounts(M, Kind);
}

void Steering::recordRegion(const Function &F, const PlannedRegion &Proposed) {
  for (auto &Recorder : Config.Recorders)
    Recorder->recordRegion(F, Proposed);
}

void Steering::recordPlan(Module &M, const Plan &Final) {
  for (auto &Recorder : Config.Recorders)
    Recorder->recordPlan(M, Final);
}

void Steering::start(Module &M, ModuleAnalysisManager &MAM,
                     function_ref<RequirementMap()> FindReferring,
                     bool UsesHost) {
  Started = &M;
  for (auto &Recorder : Config.Recorders)
    Recorder->begin(M, UsesHost);
  if (Config.Drivers.empty() &&
      !(Config.Follower && Config.Follower->hasDecisions()))
    return;
  Installed = &MAM.getResult<HookAnalysis>(M);
  Installed->Current = this;
  Limits.emplace(M, FindReferring());
  MAM.registerPass([] {
    return PluginInlineAdvisorAnalysis(
        [](Module &M, FunctionAnalysisManager &FAM, InlineParams Params,
           InlineContext Context) -> InlineAdvisor * {
          return new SteeredInlineAdvisor(M, FAM, Params, Context);
        });
  });
  decide(M, {Point::Start});
  for (Function &F : M)
    visitLoops(F, Point::SourceLoop);
}

void Steering::end(Module &M) {
  if (!Started)
    return;
  if (Installed) {
    // A later vectoriser, as at link time, would not check the hints again.
    for (Function &F : make_filter_range(M, hasFactors))
      visitLoops(F, std::nullopt);
    decide(M, {Point::Finish});
    std::exchange(Installed, nullptr)->Current = nullptr;
  }
  Started = nullptr;
  for (Hook *H : Hooks)
    H->end(M);
}

void Steering::decide(Module &M, const DecisionPoint &Proposed) {
  DecisionPoint P = Proposed;
  SmallString<128> Key({pointName(P.At), ":", P.Subject, ":",
                        P.F ? P.F->getName() : StringRef()});
  P.Occurrence = Occurrences[Key]++;
  for (Hook *H : Hooks)
    H->decide(M, P);
  if (any_of(P.Choices, std::mem_fn(&Choice::isOverruled)) &&
      !std::exchange(HasOverruled, true))
    // Stock happens not to copy a label, but any other decision may lead to it.
    for_each(M, pinAssemblyLabels);
}

void Steering::visitLoops(Function &F, std::optional<Point> At) {
  if (F.isDeclaration() || F.hasOptNone())
    return;
  // Not the pass manager's: LLVM's passes can tell which analyses are cached.
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  for (auto [Index, L] : enumerate(loopsInOrder(F, Loops))) {
    LoopFactors Factors =
        factorsOf(*L, [this]() -> const DriverLimits & { return *Limits; });
    // What was chosen earlier is in the plan already.
    if (At == Point::Loop)
      for (Choice &C : Factors)
        C.Proposed = C.Value;
    if (At)
      decide(*Started, {*At, &F, loopName(Index), Factors, L->getHeader()});
    setFactors(*L, Factors,
               At == Point::Loop ? VectorHints::With : VectorHints::Without);
  }
}

bool Steering::decidePass(StringRef PassClass, const Any &IR) {
  Function *F = nullptr;
  BasicBlock *Header = nullptr;
  if (const auto *Unit = any_cast<const Function *>(&IR))
    F = const_cast<Function *>(*Unit);
  else if (const auto *L = any_cast<const Loop *>(&IR))
    F = (Header = (*L)->getHeader())->getParent();
  if (F && F->hasOptNone())
    return true;
  // A factor is only a hint, and must not fail a build with -Werror.
  if (PassClass == "WarnMissedTransformationsPass")
    return !hasFactors(*F);

  StringRef Name = Callbacks.getPassNameForClassName(PassClass);
  Choice Skip("skip", false, [&](const ChoiceValue &) -> std::string {
    return isSkippable(Name) ? Limits->whyAllPasses(F)
                             : "the pass may do more than optimise";
  });
  decide(*Started, {Point::Pass, F, (Name.empty() ? PassClass : Name).str(),
                    Skip, Header});
  if (!Skip.as<bool>() && Name == "loop-vectorize")
    visitLoops(*F, Point::Loop);
  return !Skip.as<bool>();
}

Level Steering::level(Function &F, FunctionAnalysisManager &FAM,
                      const PlannedRegion &Proposed, Level MinLevel,
                      StringRef WhyMinLevel) {
  Steering *S = steeringOf(F, FAM);
  if (!S)
    return Proposed.At;
  Choice At(
      "level", int64_t(Proposed.At), [&](const ChoiceValue &A) -> std::string {
        int64_t Wanted = std::get<int64_t>(A);
        if (Wanted < 0 || Wanted >= NumLevels)
          return "expected a level from 0 to 6";
        if (Wanted < MinLevel)
          return ("it needs level " + Twine(MinLevel) + ": " + WhyMinLevel)
              .str();
        return "";
      });
  At.IsDecision = false;
  S->decide(*S->Started, {Point::Region,
                          &F,
                          Proposed.Function,
                          At,
                          nullptr,
                          {{"part", Proposed.Part},
                           {"weight", Proposed.Weight},
                           {"instructions", Proposed.Size.Instructions},
                           {"lowest_level", MinLevel}}});
  return Level(At.as<int64_t>());
}

static std::string whyNotInline(CallBase &Call, FunctionAnalysisManager &FAM,
                                const DriverLimits &Limits) {
  Function &Caller = *Call.getCaller(), &Callee = *Call.getCalledFunction();
  if (&Caller == &Callee)
    return "the call is recursive";
  std::optional<InlineResult> ByAttributes = getAttributeBasedInliningDecision(
      Call, &Callee, FAM.getResult<TargetIRAnalysis>(Callee),
      [&](Function &F) -> const TargetLibraryInfo & {
        return FAM.getResult<TargetLibraryAnalysis>(F);
      });
  if (InlineResult Verdict =
          ByAttributes ? *ByAttributes : isInlineViable(Callee);
      !Verdict.isSuccess())
    return std::string("LLVM cannot inline it: ") + Verdict.getFailureReason();
  if (definesAssemblyLabel(Callee) ||
      any_of(instructions(Callee), [](const Instruction &I) {
        auto *Inner = dyn_cast<CallBase>(&I);
        return Inner && Inner->cannotDuplicate();
      }))
    return "the callee holds code that must not be copied";
  if (Limits.needsSmallFrame(Caller))
    return "the caller may recurse, so its frame must not grow";
  if (Limits.needsFolding(Callee) && !Limits.needsFolding(Caller))
    return "the callee may build only with passes that the caller can lose";
  if (Caller.getInstructionCount() + Callee.getInstructionCount() >
      MaxCallerInstructions)
    return "the caller would grow past " +
           std::to_string(MaxCallerInstructions) + " instructions";
  return "";
}

static std::string whyNotKeep(const CallBase &Call,
                              const DriverLimits &Limits) {
  if (Call.hasFnAttr(Attribute::AlwaysInline))
    return "the callee is always_inline";
  if (Limits.needsInlining(*Call.getCalledFunction()))
    return "the program may build or run only when the callee is inlined";
  return "";
}

bool Steering::inlines(CallBase &Call, FunctionAnalysisManager &FAM,
                       bool Proposed, std::optional<double> Heat) {
  Steering *S = steeringOf(*Call.getCaller(), FAM);
  if (!S)
    return Proposed;
  Choice Inline("inline", Proposed, [&](const ChoiceValue &) {
    return Proposed ? whyNotKeep(Call, *S->Limits)
                    : whyNotInline(Call, FAM, *S->Limits);
  });
  Function &Callee = *Call.getCalledFunction();
  SmallVector<std::pair<StringRef, double>> Facts = {
      {"callee_instructions", Callee.getInstructionCount()},
      {"caller_instructions", Call.getCaller()->getInstructionCount()},
      {"callee_uses", Callee.getNumUses()},
      {"constant_arguments", count_if(Call.args(), IsaPred<Constant>)}};
  if (Heat)
    Facts.emplace_back("heat", *Heat);
  S->decide(*S->Started, {Point::Call, Call.getCaller(), Callee.getName().str(),
                          Inline, &Call, Facts});
  return Inline.as<bool>();
}

std::optional<std::string>
Steering::order(Function &F, FunctionAnalysisManager &FAM, Level L) {
  Steering *S = L == NoOpt ? nullptr : steeringOf(F, FAM);
  if (!S)
    return std::nullopt;
  Choice Passes("passes", levelInfo(L).Passes.str(), [&](const ChoiceValue &A) {
    std::string Why = whyNotOrder(std::get<std::string>(A));
    return Why.empty() ? S->Limits->whyAllPasses(&F) : Why;
  });
  S->decide(*S->Started,
            {Point::Order, &F, "level" + std::to_string(L), Passes});
  if (!Passes.isOverruled())
    return std::nullopt;
  return Passes.as<std::string>();
}
