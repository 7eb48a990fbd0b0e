// Hoists values that change only on a loop's rare paths.
//
//   for each loop, busiest first:
//     path   = blocks on the likely ways from the header to a back edge
//     values = those on the path whose inputs change only off it
//     plan   = the better of
//                repair in place: recompute after each rare write
//                re-enter: make the path an inner loop behind the hoisted code
//     if the plan saves more than it spends: carry it out
//
// All loops that lie apart are planned before any is changed, so the function
// is analysed again only for a loop in or around a changed one.
//
// Usage: opt -load-pass-plugin=libRBC.so -passes=fplicm -pass-remarks=fplicm

#include "rbc/FrequentPathLICM/FrequentPathLICM.h"
#include "Reciprocal.h"
#include "Transforms.h"
#include "rbc/Plan/Hook.h"
#include "rbc/StaticProfile/Frequencies.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/EHPersonalities.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace rbc;

static constexpr unsigned MaxLoopInstructions = 4000;
/// Each change may add code.
static constexpr unsigned MaxChangedLoops = 32;

static void remarkMissed(OptimizationRemarkEmitter &ORE, const Loop &L,
                         StringRef Name, const Twine &Why) {
  ORE.emit([&] {
    return OptimizationRemarkMissed(FrequentPathLICMPass::Name, Name,
                                    L.getStartLoc(), L.getHeader())
           << "loop not changed: " << Why.str();
  });
}

static std::string decimal(double Number) { return formatv("{0:f2}", Number); }

static bool hasChoice(const Loop &L) {
  return any_of(L.blocks(), [&](BasicBlock *BB) {
    return count_if(successors(BB),
                    [&](BasicBlock *To) { return L.contains(To); }) > 1 ||
           any_of(*BB, [](Instruction &I) {
             return isa<SelectInst>(I) && I.hasMetadata(LLVMContext::MD_prof);
           });
  });
}

/// Why \p L cannot be changed, if that shows without any analysis.
static StringRef whyUnsuitable(const Loop &L) {
  // A hot loop can sit in a function whose entry count is zero.
  auto Calls = L.getHeader()->getParent()->getEntryCount();
  if (Calls && Calls->getCount() == 0 &&
      none_of(L.blocks(), [](BasicBlock *BB) {
        return BB->getTerminator()->hasMetadata(LLVMContext::MD_prof);
      }))
    return "the profile says that it never ran";
  size_t Size = 0;
  for (BasicBlock *BB : L.blocks())
    if ((Size += BB->size() + succ_size(BB)) > MaxLoopInstructions)
      return "it is too large";
  return hasChoice(L) ? "" : "it has no rare path";
}

/// A changed loop may no longer suit its pragma, and clang would then warn.
static bool hasPragma(const Loop *L) {
  return is_contained(
      {hasVectorizeTransformation(L), hasUnrollTransformation(L),
       hasUnrollAndJamTransformation(L), hasDistributeTransformation(L)},
      TM_ForcedByUser);
}

/// Can control reach a block other than by the edges of the CFG, or are there
/// blocks that cannot take new code?
static bool hasHiddenControlFlow(const Function &F) {
  return F.isPresplitCoroutine() ||
         (F.hasPersonalityFn() &&
          isScopedEHPersonality(classifyEHPersonality(F.getPersonalityFn()))) ||
         any_of(instructions(F), [](const Instruction &I) {
           const auto *Call = dyn_cast<CallBase>(&I);
           return Call && (Call->hasFnAttr(Attribute::ReturnsTwice) ||
                           Call->getIntrinsicID() == Intrinsic::eh_sjlj_setjmp);
         });
}

static void remarkHoists(OptimizationRemarkEmitter &ORE, const Loop &L,
                         const HoistPlan &Plan) {
  for (const auto &[I, S] : Plan.Hoisted)
    if (S.Kind == AlmostInvariant::Computed ||
        S.Kind == AlmostInvariant::Divisor)
      ORE.emit([I = I, Kind = S.Kind] {
        return OptimizationRemark(FrequentPathLICMPass::Name, "Hoisted", I)
               << (Kind == AlmostInvariant::Divisor
                       ? "hoisted the reciprocal for "
                       : "hoisted ")
               << ore::NV("Inst", describe(*I));
      });
  ORE.emit([&] {
    StringRef Repair = !Plan.Entry ? "repaired in place"
                       : Plan.Prerequisites.empty()
                           ? "re-entered"
                           : "re-entered through a gate";
    return OptimizationRemark(FrequentPathLICMPass::Name, "LoopChanged",
                              L.getStartLoc(), L.getHeader())
           << "loop " << ore::NV("Repair", Repair) << ": saves "
           << ore::NV("Saved", decimal(Plan.Saved)) << " and spends "
           << ore::NV("Spent", decimal(Plan.Spent)) << " per iteration";
  });
}

/// Turns each division in \p Hoisted into a multiplication, and lists the code
/// for its reciprocal in its place.
static AlmostInvariants expandDivisions(const AlmostInvariants &Hoisted) {
  AlmostInvariants Expanded;
  SmallVector<Reciprocal, 1> Reciprocals;
  for (const auto &[I, S] : Hoisted) {
    if (S.Kind != AlmostInvariant::Divisor) {
      Expanded.insert({I, S});
      continue;
    }
    Reciprocal *R = find_if(
        Reciprocals, [I = I](const Reciprocal &R) { return R.serves(*I); });
    if (R == Reciprocals.end()) {
      R = &Reciprocals.emplace_back(*I);
      for (Instruction *Step : R->setup())
        (Expanded[Step] = S).Kind = AlmostInvariant::Computed;
    }
    R->replace(*I);
  }
  return Expanded;
}

static bool looksUnoptimized(const Function &F) {
  return any_of(F.getEntryBlock(), [](const Instruction &I) {
    const auto *Slot = dyn_cast<AllocaInst>(&I);
    return Slot && !Slot->use_empty() && isAllocaPromotable(Slot);
  });
}

/// Whether to carry out \p Plan: if it pays, unless the hook says otherwise.
static bool isWanted(const HoistPlan &Plan, const Loop &L,
                     FunctionAnalysisManager &FAM) {
  Function &F = *L.getHeader()->getParent();
  Choice Hoist("hoist", Plan.netGain() > 0);
  if (Hook *H = Hook::of(F, FAM))
    H->decide(*F.getParent(), {Point::Hoist,
                               &F,
                               loopName(L, FAM.getResult<LoopAnalysis>(F)),
                               Hoist,
                               L.getHeader(),
                               {{"saved", Plan.Saved}, {"spent", Plan.Spent}}});
  return Hoist.as<bool>();
}

/// Returns a plan that pays, or says why there is none.
static std::optional<HoistPlan> planLoop(const PlannerInputs &P,
                                         FunctionAnalysisManager &FAM,
                                         OptimizationRemarkEmitter &ORE) {
  const Loop &L = P.Path.loop();
  if (none_of(P.Values, [](auto &Pair) { return Pair.second.Changes; })) {
    remarkMissed(ORE, L, "NothingSteady",
                 "no value changes only on its rare paths");
    return std::nullopt;
  }

  HoistPlan Plan = planRepairInPlace(P);
  StringRef NoReentry = P.IsUnoptimized && !P.Options.Chains
                            ? "basic mode copies no unoptimised code"
                            : whyNoReentry(P.Path);
  if (NoReentry.empty())
    if (HoistPlan Other = planReentry(P);
        Plan.Saved == 0 || Other.netGain() > Plan.netGain())
      Plan = std::move(Other);
  if (Plan.Saved > 0 && isWanted(Plan, L, FAM))
    return Plan;

  if (Plan.Saved > 0 && Plan.netGain() > 0)
    remarkMissed(ORE, L, "Declined", "a driver or a plan declined the hoist");
  else if (Plan.Saved > 0)
    remarkMissed(ORE, L, "NotProfitable",
                 "hoisting would save " + decimal(Plan.Saved) + " and spend " +
                     decimal(Plan.Spent) + " per iteration, and must gain " +
                     decimal(Plan.Needed));
  else if (!NoReentry.empty())
    remarkMissed(ORE, L, "NoRepair",
                 "no repair in place is safe and pays, and " + NoReentry);
  else
    remarkMissed(ORE, L, "NotProfitable",
                 "no value costs more than its repairs would");
  return std::nullopt;
}

namespace {

struct PlannedLoop {
  FrequentPath Path;
  HoistPlan Plan;
};

class Hoister {
public:
  Hoister(Function &F, FunctionAnalysisManager &FAM,
          const FrequentPathLICMOptions &Options)
      : F(F), FAM(FAM), Options(Options), IsUnoptimized(looksUnoptimized(F)) {}

  /// Returns whether any of the loops with these headers was changed.
  bool run(SmallVector<BasicBlock *> Headers);

private:
  std::optional<PlannedLoop> plan(Loop &L, const Frequencies &Freq);
  void apply(MutableArrayRef<PlannedLoop> Loops);
  OptimizationRemarkEmitter &remarks() {
    return FAM.getResult<OptimizationRemarkEmitterAnalysis>(F);
  }

  Function &F;
  FunctionAnalysisManager &FAM;
  const FrequentPathLICMOptions &Options;
  bool IsUnoptimized;
  StringSet<> Reported;
};

} // namespace

std::optional<PlannedLoop> Hoister::plan(Loop &L, const Frequencies &Freq) {
  OptimizationRemarkEmitter &ORE = remarks();
  FrequentPath Path(L, Freq, Options.LikelyProbability);
  if (Path.blocks().empty()) {
    remarkMissed(ORE, L, "NoPath", "it does not usually reach a back edge");
    return std::nullopt;
  }
  AlmostInvariants Values =
      findAlmostInvariants(Path, Options.LikelyProbability,
                           FAM.getResult<AAManager>(F), ORE, Reported);
  std::optional<HoistPlan> Plan =
      planLoop({Path, Values, Freq, FAM.getResult<TargetIRAnalysis>(F), Options,
                IsUnoptimized},
               FAM, ORE);
  if (!Plan)
    return std::nullopt;
  if (any_of(L.getLoopsInPreorder(), hasPragma)) {
    remarkMissed(ORE, L, "Pragma", "a pragma asks for another transform");
    return std::nullopt;
  }
  remarkHoists(ORE, L, *Plan);
  return PlannedLoop{std::move(Path), std::move(*Plan)};
}

void Hoister::apply(MutableArrayRef<PlannedLoop> Loops) {
  // Behind its preheader, a loop gets no new phi from the change of another.
  for (PlannedLoop &Each : Loops)
    if (Loop &L = Each.Path.loop(); !L.getLoopPreheader())
      InsertPreheaderForLoop(&L, &FAM.getResult<DominatorTreeAnalysis>(F),
                             &FAM.getResult<LoopAnalysis>(F), /*MSSAU=*/nullptr,
                             /*PreserveLCSSA=*/false);
  for (auto &[Path, Plan] : Loops) {
    Plan.Hoisted = expandDivisions(Plan.Hoisted);
    if (Plan.Entry)
      reenter(Path, Plan);
    else
      repairInPlace(Path, Plan);
  }
  FAM.invalidate(F, PreservedAnalyses::none());
}

bool Hoister::run(SmallVector<BasicBlock *> Headers) {
  unsigned Changed = 0;
  while (!Headers.empty()) {
    Frequencies Freq = Frequencies::compute(F);
    sort(Headers, [&](BasicBlock *A, BasicBlock *B) {
      return std::pair(Freq.block(*A), B->getNumber()) >
             std::pair(Freq.block(*B), A->getNumber());
    });
    std::vector<PlannedLoop> Planned;
    for (BasicBlock *Header : std::exchange(Headers, {})) {
      // Re-entering an outer loop may have left an inner one without its
      // header.
      Loop *L = FAM.getResult<LoopAnalysis>(F).getLoopFor(Header);
      if (!L || L->getHeader() != Header)
        continue;
      if (Changed == MaxChangedLoops) {
        remarkMissed(remarks(), *L, "TooMany",
                     "too many loops of its function were changed");
      } else if (any_of(Planned, [L](const PlannedLoop &Other) {
                   return L->contains(&Other.Path.loop()) ||
                          Other.Path.loop().contains(L);
                 })) {
        Headers.push_back(Header);
      } else if (std::optional<PlannedLoop> Found = plan(*L, Freq)) {
        Planned.push_back(std::move(*Found));
        ++Changed;
      }
    }
    if (!Planned.empty())
      apply(Planned);
  }
  return Changed;
}

/// The headers of the loops that are worth a closer look.
static SmallVector<BasicBlock *> findCandidates(Function &F,
                                                FunctionAnalysisManager &FAM) {
  SmallVector<BasicBlock *> Headers;
  std::optional<bool> Hidden;
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    StringRef Why = whyUnsuitable(*L);
    if (Why.empty() && !Hidden)
      Hidden = hasHiddenControlFlow(F);
    if (Why.empty() && *Hidden)
      Why = "its function is a coroutine, calls setjmp or uses funclets";
    if (Why.empty())
      Headers.push_back(L->getHeader());
    else
      remarkMissed(FAM.getResult<OptimizationRemarkEmitterAnalysis>(F), *L,
                   "Unsuitable", Why);
  }
  return Headers;
}

PreservedAnalyses FrequentPathLICMPass::run(Function &F,
                                            FunctionAnalysisManager &FAM) {
  SmallVector<BasicBlock *> Headers = findCandidates(F, FAM);
  return !Headers.empty() && Hoister(F, FAM, Options).run(std::move(Headers))
             ? PreservedAnalyses::none()
             : PreservedAnalyses::all();
}
