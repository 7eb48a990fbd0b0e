// Turns a module's functions into units. A function stays whole unless it is
// huge, and its regions want different levels.

#include "ModuleState.h"
#include "rbc/CompileTimeManager/Solver.h"
#include "rbc/Options/Tuning.h"
#include "rbc/RegionSelect/Encapsulate.h"
#include "rbc/RegionSelect/Regions.h"
#include "rbc/RegionSelect/Splitter.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/TimeProfiler.h"
#include <cmath>

using namespace llvm;
using namespace rbc;

namespace {

/// A function with its regions, or with none if it stays whole.
struct RegionInfo {
  Function *F;
  WeightedCode Whole;
  std::vector<Region> Regions;
  /// For each region, or else for the whole.
  std::vector<LevelTable> Tables;
};

} // namespace

static bool mayOutlineFrom(ModuleState &S, const Function &F,
                           const WeightedCode &Whole) {
  const Requirements &Needs = S.record(F).Needs;
  // The smallest setting outlines all that it can, for tests.
  uint64_t LeastSize =
      S.Opts.MinRegionSize > 1
          ? uint64_t(tuning::OutlinedFunctionFactor) * S.Opts.MinRegionSize
          : 0;
  // An estimate cannot tell which part of an interpreter is hot, so it
  // outlines only from what is too large to optimise whole.
  if (S.record(F).Entry.Source == Evidence::Estimated && LeastSize)
    LeastSize = tuning::MaxHandwrittenSize;
  return S.weighsRegions() && Whole.Size.Instructions > LeastSize &&
         Needs.MinLevel < LoopOpt && canOutlineFrom(F);
}

/// Makes up for the counts that simplification has lost.
static FunctionHeat correctedHeat(ModuleState &S, Function &F) {
  FunctionHeat Heat = S.heat(F);
  double Undercount = Heat.undercount(F);
  if (Undercount <= tuning::MaxUndercount)
    return Heat;
  S.record(F).Entry.HeatPerCount *= Undercount;
  return S.heat(F);
}

static RegionInfo selectRegionsOf(ModuleState &S, Function &F) {
  FunctionHeat Heat = correctedHeat(S, F);
  RegionInfo Info{&F, Heat.weigh(F), {}, {}};
  if (!Heat.ran() || !mayOutlineFrom(S, F, Info.Whole)) {
    Info.Tables.push_back(S.table(F, Info.Whole));
    return Info;
  }
  Info.Regions = selectRegions(F, Heat.counts(), S.Opts);
  unsigned HotterSize = 0;
  for (const Region &R : Info.Regions) {
    WeightedCode Code;
    for (const BasicBlock *BB : R.Blocks)
      Code += Heat.weigh(*BB);
    Info.Tables.push_back(S.table(F, Code, HotterSize));
    HotterSize += R.Size.Instructions;
  }
  return Info;
}

static SmallVector<Function *> outline(ModuleState &S, Function &F,
                                       ArrayRef<BlockGroup> Groups) {
  if (Groups.empty())
    return {};
  S.record(F).limitSimplified(Simplification::SSA);
  FunctionHeat Heat = S.heat(F);
  SmallVector<Function *> Bodies;
  for (const BlockGroup &Blocks : Groups) {
    double Exposure = Heat.exposure(*Blocks.front());
    auto [Body, Calls] = encapsulate(Blocks, Heat.counts());
    if (!Body)
      continue;
    Body->addFnAttr(Attribute::NoInline);
    FunctionRecord &Record = S.record(*Body) = S.record(F);
    Record.Entry.Calls = Calls;
    Record.Entry.Exposure = Exposure;
    Record.Entry.IsOutlined = true;
    Record.Origin = Record.Origin ? Record.Origin : &F;
    if (Record.Entry.isCounted() && F.hasProfileData())
      Body->setEntryCount(std::min(std::ceil(Calls), 0x1p63));
    Bodies.push_back(Body);
  }
  S.FAM.clear(F, F.getName());
  return Bodies;
}

/// Returns the functions that were made.
static SmallVector<Function *> split(ModuleState &S, const RegionInfo &Info,
                                     double Price) {
  DenseMap<const BasicBlock *, Level> Wanted;
  for (auto [R, Table] : zip(Info.Regions, Info.Tables))
    for (const BasicBlock *BB : R.Blocks)
      Wanted[BB] = levelAtPrice(Table, Price);
  if (all_equal(make_second_range(Wanted)))
    return {};
  const Requirements &Needs = S.record(*Info.F).Needs;
  // A region's frame would come on top of its parent's, at each depth.
  auto MustStay = [&](const BasicBlock &BB) {
    return any_of(BB, [&](const Instruction &I) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || isa<IntrinsicInst>(Call))
        return false;
      Function *Callee = Call->getCalledFunction();
      return (Needs.NeedsJumps && isa<CallInst>(Call) &&
              isInTailPosition(*cast<CallInst>(Call))) ||
             (Needs.IsRecursive && Callee == Info.F);
    });
  };
  auto SplitterOf = [&](Function &F) {
    return Splitter(
        F, [&](const BasicBlock &BB) { return Wanted.lookup(&BB); }, MustStay,
        S.Opts);
  };

  SmallVector<Function *> Made =
      outline(S, *Info.F, SplitterOf(*Info.F).findHotGroups());
  for (Function *F : to_vector(concat<Function *const>(ArrayRef(Info.F), Made)))
    append_range(Made, outline(S, *F, SplitterOf(*F).findColdGroups()));
  return Made;
}

std::vector<Unit> rbc::formUnits(ModuleState &S) {
  TimeTraceScope Trace("rbc form units");
  std::vector<RegionInfo> Functions;
  for (Function &F : S.emittedFunctions())
    Functions.push_back(selectRegionsOf(S, F));
  double Price = S.settlePrice(SplittingStage, [&](double Seconds) {
    std::vector<LevelTable> Tables;
    for (const RegionInfo &Info : Functions)
      append_range(Tables, Info.Tables);
    return allocateWithin(Tables, Seconds).Price;
  });

  std::vector<Unit> Units;
  DenseMap<const Function *, unsigned> Parts;
  for (const RegionInfo &Info : Functions) {
    SmallVector<Function *> Made = split(S, Info, Price);
    // The user's own optnone leaves nothing to decide.
    if (Info.F->hasOptNone())
      S.Account.charge(0, S.Costs.backEnd(NoOpt, Info.Whole.Size));
    else
      Units.push_back(
          {Info.F, Made.empty() ? Info.Whole : S.heat(*Info.F).weigh(*Info.F)});
    for (auto [Index, F] : enumerate(Made)) {
      Units.push_back({F, S.heat(*F).weigh(*F)});
      Parts[F] = Index + 1;
    }
  }

  auto OriginOf = [&](const Unit &U) {
    Function *Origin = S.record(*U.Body).Origin;
    return Origin ? Origin : U.Body;
  };
  sortByScope(Units, S.Opts.SeedScope, OriginOf,
              [](const Unit &U) { return U.Code.heat(); });
  for (const Unit &U : Units) {
    PlannedRegion &Entry = S.Result.Regions.emplace_back();
    static_cast<LevelTable &>(Entry) = S.table(*U.Body, U.Code);
    Entry.Function = OriginOf(U)->getName();
    Entry.Part = Parts.lookup(U.Body);
    Entry.Size = U.Code.Size;
    Entry.Weight = U.Code.Weight;
  }
  return Units;
}

void rbc::reintegrateUnits(ModuleState &S, MutableArrayRef<Unit> Units) {
  DenseMap<const Function *, size_t> IndexOf;
  for (auto [Index, U] : enumerate(Units))
    IndexOf[U.Body] = Index;
  SmallSetVector<Unit *, 8> Joined;
  for (auto [U, Entry] : zip_equal(Units, S.Result.Regions)) {
    if (!Entry.Part || !U.Body->hasOneUse())
      continue;
    size_t Index =
        IndexOf[cast<Instruction>(U.Body->user_back())->getFunction()];
    Unit &Parent = Units[Index];
    CodeSize Both = Parent.Code.Size;
    Both += U.Code.Size;
    Both.Functions = 1;
    // The parent keeps the level of its passes, and takes the better back end.
    Level ParentLevel = Parent.BackEndLevel,
          Higher = std::max(U.BackEndLevel, ParentLevel);
    double Extra = S.Costs.backEnd(Higher, Both) -
                   S.Costs.backEnd(U.BackEndLevel, U.Code.Size) -
                   S.Costs.backEnd(ParentLevel, Parent.Code.Size);
    // A described machine's back end keeps each region at its own level.
    if (S.Costs.targetsMachine()) {
      recordRegionLevel(*U.Body, Entry.At);
      recordRegionLevel(*Parent.Body, S.Result.Regions[Index].At);
      Extra = 0;
    }
    if (Both.Instructions > S.Opts.MaxRegionSize ||
        tuning::CallOverhead * S.record(*U.Body).Entry.heat() <
            S.Result.Prices[SplittingStage] * Extra ||
        !reintegrate(*U.Body))
      continue;
    U.Body = nullptr;
    Entry.Reintegrated = true;
    Parent.BackEndLevel = Higher;
    Parent.Code.Size = Both;
    Joined.insert(&Parent);
  }
  for (Unit *U : Joined)
    if (U->Body) {
      S.FAM.clear(*U->Body, U->Body->getName());
      S.Passes.run("sroa,simplifycfg", *U->Body, S.FAM);
    }
}
