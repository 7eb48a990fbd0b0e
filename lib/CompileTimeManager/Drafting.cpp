// The manager's first steps, which turn a module's functions into the units
// that get a level each.

#include "CostModel.h"
#include "rbc/CompileTimeManager/Manager.h"
#include "rbc/RegionSelect/Encapsulate.h"
#include "llvm/Support/TimeProfiler.h"
#include <cmath>

using namespace llvm;
using namespace rbc;

/// Beyond this factor, a function too large to be handwritten is not optimised
/// on a mere guess.
static constexpr double MaxGuessedBulk = 5;
/// Where the host has simplified everything first, the same step up adds less
/// to the compile in proportion, so the elbow lies at a lower price.
static constexpr double PresimplifiedDiscount = 0.45;

Needs Manager::floorOf(const Function &F, const Candidate &C) const {
  Needs Floor = Required.lookup(&F);
  if (Opts.UniformLevel) {
    Floor.raise(*Opts.UniformLevel, "the level option");
  } else {
    // Code in SSA form runs slower at level 0 than it would have untouched. The
    // pivot policy does not weigh that, and a budget may have run out.
    if (C.IsClean && C.MayHaveRun &&
        (Opts.LevelPolicy == Policy::Pivot || (isLimited() && C.heat() > 1)))
      Floor.raise(LocalOpt, "it is in SSA form already");
    if (!C.MayHaveRun && Opts.UntrainedLevel)
      Floor.raise(*Opts.UntrainedLevel, "the untrained option");
    // A budget that the user names comes before these.
    if (Opts.TimeBudget.In == Budget::Auto) {
      if (F.hasFnAttribute(Attribute::Hot))
        Floor.raise(LoopOpt, "it is marked hot");
      if (!Heats.isCounted(F) &&
          cost::bulk(C.HotterSize + C.Size.Instructions) < MaxGuessedBulk)
        Floor.raise(LocalOpt, "no counts show it to be cold");
      if (Passes.optimisesForSize())
        Floor.raise(GlobalOpt, "the build is optimised for size");
    }
  }
  return Floor;
}

Candidate Manager::describe(Function &F, FunctionHeat &Heated) {
  Candidate C;
  for (const BasicBlock &BB : F)
    C += Heated.describe(BB);
  C.IsClean = Calls && Calls->isClean(F);
  C.Floor = floorOf(F, C).Floor;
  return C;
}

Allocation Manager::allocate(ArrayRef<Candidate> Candidates) const {
  if (Opts.UniformLevel) {
    Allocation Result = allocateAtPrice(Candidates, HUGE_VAL);
    Result.Price = elbowPrice();
    return Result;
  }
  if (Opts.TimeBudget.In == Budget::Auto)
    return allocateAtPrice(
        Candidates,
        elbowPrice() * (Passes.isPresimplified() ? PresimplifiedDiscount : 1));
  return allocateWithin(Candidates, Account.remaining());
}

double Manager::settlePrice(PricedStage Stage, double Proposed) {
  double &Price = Record.Prices[Stage] = Proposed;
  for (auto &A : Advice)
    Price = A->price(Stage, Price);
  IsOverruled |= Price != Proposed;
  return Price;
}

Manager::Survey Manager::survey(Function &F) {
  FunctionHeat Heated = Heats.of(F);
  Candidate Whole = describe(F, Heated);
  if (!Heated.ran() || Opts.UniformLevel ||
      Whole.Size.Instructions <= Opts.MinRegionSize || Required[&F].Recursive ||
      Required[&F].Fold != Folding::None || !canCutFrom(F))
    return {&F, {}, {Whole}, {}};

  Survey S{&F, selectRegions(F, Heated.counts(), Opts), {}, {}};
  unsigned HotterSize = 0;
  for (const Region &R : S.Regions) {
    Candidate &C = S.Candidates.emplace_back();
    C.HotterSize = std::exchange(HotterSize, HotterSize + R.Size.Instructions);
    for (const BasicBlock *BB : R.Blocks)
      C += Heated.describe(*BB);
    C.IsClean = Whole.IsClean;
    C.Floor = floorOf(F, C).Floor;
  }
  return S;
}

void Manager::draft(std::vector<Survey> &Surveys, PricedStage Stage) {
  std::vector<Candidate> All;
  for (const Survey &S : Surveys)
    append_range(All, S.Candidates);
  double Price = settlePrice(Stage, allocate(All).Price);
  Allocation Result =
      allocateAtPrice(All, Opts.UniformLevel ? HUGE_VAL : Price);
  ArrayRef<Level> Rest = Result.Levels;
  for (Survey &S : Surveys) {
    S.Levels = Rest.take_front(S.Candidates.size());
    Rest = Rest.drop_front(S.Candidates.size());
  }
}

SmallVector<Function *> Manager::cut(Function &F, ArrayRef<Part> Parts) {
  if (Parts.empty())
    return {};
  FunctionHeat Heated = Heats.of(F);
  Heats.willChange(F);
  SmallVector<Function *> Bodies;
  for (const Part &Blocks : Parts) {
    double Exposure = Heated.exposure(*Blocks.front());
    auto [Body, EntryCount] = encapsulate(Blocks, Heated.counts());
    if (!Body)
      continue;
    Body->addFnAttr(Attribute::NoInline);
    Heats.adopt(*Body, F, EntryCount, Exposure);
    Calls->adopt(*Body, F);
    Needs Whole = Required.lookup(&F);
    Required[Body] = {Whole.Floor, Whole.WhyFloor};
    Function *Origin = Origins.lookup_or(&F, &F);
    Origins[Body] = Origin;
    Bodies.push_back(Body);
  }
  analyses().clear(F, F.getName());
  return Bodies;
}

/// Returns the functions that were made.
SmallVector<Function *> Manager::split(const Survey &S, bool Early) {
  if (all_equal(S.Levels))
    return {};
  DenseMap<const BasicBlock *, Level> Wanted;
  for (auto [R, L] : zip(S.Regions, S.Levels))
    for (const BasicBlock *BB : R.Blocks)
      Wanted[BB] = L;
  auto SplitterOf = [&](Function &F) {
    return Splitter(
        F, [&](const BasicBlock &BB) { return Wanted.lookup(&BB); },
        Required[&F], Opts);
  };

  SmallVector<Function *> Made =
      cut(*S.F, SplitterOf(*S.F).findHotParts(Early));
  // A function that was not worth cleaning up is not worth a back end either.
  if (!Early && Calls->isClean(*S.F))
    for (Function *F : to_vector(concat<Function *const>(ArrayRef(S.F), Made)))
      append_range(Made, cut(*F, SplitterOf(*F).findColdParts()));
  return Made;
}

void Manager::prepare(Function &F, Level L) {
  double Before = Calls->cost();
  Calls->prepare(F, L);
  Account.charge(Calls->cost() - Before);
}

/// Leaves in \p Surveys those of the functions that did not change.
void Manager::inlineHotCalls(std::vector<Survey> &Surveys) {
  TimeTraceScope Trace("rbc inline");
  Calls.emplace(Heats, Required, Passes, analyses(),
                Record.Prices[InliningStage]);
  std::vector<std::pair<Function *, Level>> Roots;
  for (Survey &S : Surveys) {
    SmallVector<Function *> Loops = split(S, /*Early=*/true);
    Level Highest = *max_element(S.Levels);
    for (Function *Loop : Loops)
      Roots.emplace_back(Loop, Highest);
    // A hot region that could not leave a huge function must pay for all of it.
    Candidate Whole;
    for (const Candidate &C : S.Candidates)
      Whole += C;
    Whole.Floor = floorOf(*S.F, Whole).Floor;
    if (!Loops.empty())
      Highest = Whole.Floor;
    else if (Whole.Size.Instructions > Opts.MaxRegionSize && !Opts.UniformLevel)
      Highest =
          allocateAtPrice(Whole, Record.Prices[InliningStage]).Levels.front();
    Roots.emplace_back(S.F, Highest);
  }
  // A callee is prepared only for a caller that stays, or if it stays itself.
  for (auto [F, L] : Roots)
    if (!F->hasFnAttribute(Attribute::AlwaysInline) ||
        !F->isDiscardableIfUnused() || F->hasAddressTaken())
      prepare(*F, L);
  erase_if(Surveys, [&](const Survey &S) { return Heats.hasChanged(*S.F); });
  Passes.run("globaldce", M, MAM);
}

void Manager::formUnits(std::vector<Survey> Drafted) {
  TimeTraceScope Trace("rbc split");
  DenseMap<const Function *, Survey *> Unchanged;
  for (Survey &S : Drafted)
    Unchanged[S.F] = &S;
  std::vector<Survey> Surveys;
  DenseSet<const Function *> Alive;
  for (Function &F : make_filter_range(M, isEmitted)) {
    Survey *Old = Unchanged.lookup(&F);
    Surveys.push_back(Old ? std::move(*Old) : survey(F));
    Alive.insert(&F);
  }
  for (auto It = Origins.begin(); It != Origins.end(); ++It)
    if (!Alive.contains(It->first) || !Alive.contains(It->second))
      Origins.erase(It);
  draft(Surveys, SplittingStage);

  DenseMap<const Function *, unsigned> PartCounts;
  auto Add = [&](Function &F, const Candidate &Stake) {
    Function *Origin = Origins.lookup_or(&F, &F);
    // The user's own optnone leaves nothing to decide.
    if (F.hasOptNone())
      Account.charge(0, costOf(Stake, NoOpt));
    else
      Units.push_back(
          {&F, Origin, Origin == &F ? 0 : ++PartCounts[Origin], Stake});
  };
  for (const Survey &S : Surveys) {
    SmallVector<Function *> Made = split(S, /*Early=*/false);
    if (S.Regions.empty()) {
      Add(*S.F, S.Candidates.front());
      continue;
    }
    Made.insert(Made.begin(), S.F);
    for (Function *F : Made) {
      FunctionHeat Heated = Heats.of(*F);
      Add(*F, describe(*F, Heated));
    }
  }
  sortByScope(
      Units, Opts.SeedScope, [](const Unit &U) { return U.Origin; },
      [](const Unit &U) { return U.Stake.heat(); });
}
