// The vertical loop.
//
//   draft:    select regions, and find the level that each would like
//   inline:   into the functions that would like any; drop what is then dead
//   split:    select regions again, now across the inlined calls, and cut
//             functions where their regions' levels differ
//   compile:  each unit in turn, hottest first, at the policy's level
//   rejoin:   the units whose call costs more than it saves
//   select:   each unit's way through the back end, by what is left

#include "rbc/CompileTimeManager/Manager.h"
#include "CostModel.h"
#include "HostWork.h"
#include "rbc/CodeGen/Unwinding.h"
#include "rbc/Options/Levels.h"
#include "rbc/Options/Notes.h"
#include "rbc/RegionSelect/Encapsulate.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/TimeProfiler.h"
#include <cmath>

using namespace llvm;
using namespace rbc;

/// The instructions that a call to a cut-out part runs, with its spills.
static constexpr double CallOverhead = 30;

static void notice(const Module &M, const Twine &Text) {
  printNote(M.getSourceFileName() + ": " + Text);
}

static void remark(Function &F, const PlannedRegion &Entry) {
  OptimizationRemarkEmitter(&F, nullptr).emit([&] {
    OptimizationRemark Remark("rbc", "Level", &F);
    if (Entry.Part)
      Remark << "part " << ore::NV("Part", Entry.Part) << " of ";
    return Remark << "'" << ore::NV("Function", Entry.Function)
                  << "' got level " << ore::NV("Level", unsigned(Entry.At))
                  << " (" << levelInfo(Entry.At).Name
                  << "): " << ore::NV("Reason", Entry.Reason) << "; size "
                  << ore::NV("Size", Entry.Size.Instructions) << ", weight "
                  << ore::NV("Weight", formatv("{0:f1}", Entry.Weight).str())
                  << (Entry.Reintegrated ? "; reintegrated" : "");
  });
}

/// The module's sizes, if a budget or an advisor has a use for them.
static Plan measure(const Module &M, const Options &Opts,
                    const Advisors &Advice) {
  Plan Sized;
  if (Opts.TimeBudget.In != Budget::Auto || !Advice.empty()) {
    Sized.Size = sizeAtO0(M);
    Sized.Inlined = sizeAtO2(M);
  }
  return Sized;
}

Manager::Manager(Module &M, ModuleAnalysisManager &MAM, Pipelines &Passes,
                 const Options &Opts, const Advisors &Advice)
    : M(M), MAM(MAM), Passes(Passes), Opts(Opts), Advice(Advice),
      Record(measure(M, Opts, Advice)),
      Account(Opts.TimeBudget, Record, Passes.isPresimplified()), Heats(M) {}

FunctionAnalysisManager &Manager::analyses() {
  return MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
}

PlannedRegion Manager::propose(const Unit &U) const {
  PlannedRegion Entry;
  Entry.Function = U.Origin->getName();
  Entry.Part = U.Part;
  Entry.Size = U.Stake.Size;
  Entry.Weight = U.Stake.Weight;
  Entry.At = U.At;
  for (unsigned L : seq(NumLevels)) {
    Entry.Costs[L] = L < U.Stake.Floor ? HUGE_VAL : costOf(U.Stake, Level(L));
    Entry.RunTimes[L] =
        L < U.Stake.Floor ? HUGE_VAL : runTimeOf(U.Stake, Level(L));
  }
  if (Needs Floor = floorOf(*U.Body, U.Stake);
      U.At == Floor.Floor && U.At != NoOpt)
    Entry.Reason = Floor.WhyFloor;
  else if (Opts.UniformLevel)
    Entry.Reason = "the level option";
  else if (Opts.LevelPolicy == Policy::Pivot)
    Entry.Reason = "the pivot controller";
  else if (!U.Stake.MayHaveRun)
    Entry.Reason = "it never ran in training";
  else
    Entry.Reason = Opts.TimeBudget.In == Budget::Auto
                       ? "more would not pay"
                       : "the budget gains more elsewhere";
  return Entry;
}

/// Has no value if the level leaves nothing to choose.
std::optional<BackEndChoice> Manager::backEndsFor(const Unit &U,
                                                  bool InAnyTier) {
  if (U.At < (InAnyTier ? LocalOpt : GlobalOpt) || Opts.UniformLevel ||
      Passes.optimisesForSize() || U.Stake.Size.ForMachine)
    return std::nullopt;
  Level Least = U.At, Most = U.At;
  if (InAnyTier) {
    Least = std::clamp(floorOf(*U.Body, U.Stake).Floor, LocalOpt, U.At);
    Most = std::max(U.At, U.Stake.Ceiling);
  }
  return BackEndChoice(*U.Body, Heats.of(*U.Body), Least, Most);
}

void Manager::compile(Unit &U) {
  Function &F = *U.Body;
  PlannedRegion &Entry = Record.Regions.emplace_back(propose(U));
  Needs Least = Required.lookup(&F);
  for (auto &A : Advice)
    Entry.At = std::max(A->level(F, Entry), Least.Floor);
  Entry.At = Steering::level(F, analyses(), Entry, Least.Floor, Least.WhyFloor);
  if (std::exchange(U.At, Entry.At) != Entry.At)
    Entry.Reason = "it was asked for";
  TimeTraceScope Trace("rbc region", [&] {
    return formatv("{0} at level {1}", F.getName(), unsigned(U.At)).str();
  });
  double Start = cpuSeconds();
  if (U.At != NoOpt)
    prepare(F, U.At);
  // Inlining may have added to its needs.
  Needs Need = Required.lookup(&F);
  CodeSize Size =
      U.At == NoOpt || U.Stake.IsClean ? U.Stake.Size : CodeSize::of(F);

  FunctionAnalysisManager &FAM = analyses();
  Passes.fold(Need.Fold, F, FAM);
  if ((Need.Recursive || Need.TailCalls) && U.At == LocalOpt)
    Passes.run("tailcallelim", F, FAM);
  Passes.runLevel(U.At, F, FAM);
  // A budget may yet lower its tier.
  if (Need.TailCalls && (U.At < LoopOpt || isLimited()))
    exposeTailCalls(F, FAM.getResult<TargetLibraryAnalysis>(F));
  FAM.clear(F, F.getName());

  Entry.Spent = cpuSeconds() - Start;
  Entry.Size = Size;
  if (U.At >= JumpOpt)
    Entry.Optimised = CodeSize::of(F);
  const CodeSize &Final = U.At >= JumpOpt ? Entry.Optimised : Size;
  double Bulk = U.At == NoOpt ? 1 : cost::bulk(Size.Instructions);
  double Done = Bulk * cost::passes(U.At, Size, Final);
  U.Owed = cost::backEnd(U.At, Final);
  // The units to come may spend what FastISel will save.
  if (isLimited())
    if (auto Choice = backEndsFor(U, /*InAnyTier=*/false))
      U.Owed = Choice->seconds(Record.Prices[SplittingStage]);
  Account.charge(Done, U.Owed);
  Entry.Predicted = Done + U.Owed;
}

void Manager::compileUnits() {
  std::vector<Candidate> Stakes;
  double Floor = 0, Ceiling = 0, Blocks = 0;
  for (const Unit &U : Units) {
    Stakes.push_back(U.Stake);
    Floor += costOf(U.Stake, U.Stake.Floor);
    Ceiling += costOf(U.Stake, SuperblockOpt);
    Blocks += U.Stake.Size.Blocks;
  }
  bool IsLimited = isLimited();
  if (IsLimited && !IsOverruled && Account.remaining() < Floor)
    notice(M, "the budget is below the least that this file needs, about " +
                  Account.describe(Floor));

  std::vector<Level> Levels = allocate(Stakes).Levels;
  // The controller steers the time above the floor.
  double Target = IsLimited ? Account.remaining() - Floor : -Floor;
  if (!IsLimited)
    for (auto [Stake, L] : zip(Stakes, Levels))
      Target += costOf(Stake, L);
  PivotController Controller(Opts.Pivot,
                             Target > 0 ? Target / (Ceiling - Floor) : 0);
  double Start = Account.remaining() - Floor, BlocksDone = 0,
         NextReview = 0.9 * Start;

  for (auto [Index, U] : enumerate(Units)) {
    if (Opts.LevelPolicy == Policy::Pivot && !Opts.UniformLevel) {
      double Used = Start - (Account.remaining() - Floor);
      Levels[Index] = std::max(
          U.Stake.Floor,
          Controller.next(BlocksDone / Blocks, Target > 0 ? Used / Target : 0));
    } else if (IsLimited && NextReview > 0 &&
               Account.remaining() - Floor < NextReview) {
      // Predictions err, so the rest of the budget is shared out again as it
      // shrinks.
      copy(allocate(ArrayRef(Stakes).drop_front(Index)).Levels,
           Levels.begin() + Index);
      NextReview = 0.7 * (Account.remaining() - Floor) - 0.01 * Start;
    }
    U.At = Levels[Index];
    compile(U);
    Floor -= costOf(U.Stake, U.Stake.Floor);
    BlocksDone += U.Stake.Size.Blocks;
  }
}

void Manager::reintegrateUnits() {
  DenseMap<const Function *, Unit *> UnitOf;
  for (Unit &U : Units)
    UnitOf[U.Body] = &U;
  SmallSetVector<Unit *, 8> Joined;
  for (auto [U, Entry] : zip(Units, Record.Regions)) {
    Unit *Parent =
        U.Part && U.Body->hasOneUse()
            ? UnitOf.lookup(
                  cast<Instruction>(U.Body->user_back())->getFunction())
            : nullptr;
    if (!Parent)
      continue;
    CodeSize Both = Parent->Stake.Size;
    Both += U.Stake.Size;
    Both.Functions = 1;
    Level Higher = std::max(U.At, Parent->At);
    double Extra = cost::backEnd(Higher, Both) -
                   cost::backEnd(U.At, U.Stake.Size) -
                   cost::backEnd(Parent->At, Parent->Stake.Size);
    if (Both.Instructions > Opts.MaxRegionSize ||
        CallOverhead * Heats.entryHeat(*U.Body) <
            Record.Prices[SplittingStage] * Extra)
      continue;
    UnitOf.erase(U.Body);
    reintegrate(*std::exchange(U.Body, nullptr));
    Entry.Reintegrated = true;
    Parent->At = Higher;
    Parent->Stake.Size = Both;
    Joined.insert(Parent);
  }
  for (Unit *U : Joined)
    if (U->Body && U->At != NoOpt)
      Passes.run("sroa,simplifycfg", *U->Body, analyses());
}

/// Under a budget, this takes up the error in the predictions so far.
void Manager::chooseBackEnds() {
  std::vector<BackEndChoice> Choices;
  SmallVector<PlannedRegion *> Entries;
  for (auto [U, Entry] : zip(Units, Record.Regions)) {
    auto Choice = U.Body ? backEndsFor(U, isLimited()) : std::nullopt;
    if (Choice || !U.Body) {
      Account.charge(0, -U.Owed);
      Entry.Predicted -= U.Owed;
    }
    if (Choice) {
      Choices.push_back(std::move(*Choice));
      Entries.push_back(&Entry);
    }
  }
  double Price = settlePrice(
      SelectionStage, isLimited() ? priceWithin(Choices, Account.remaining())
                                  : Record.Prices[SplittingStage]);
  for (auto [Choice, Entry] : zip(Choices, Entries)) {
    Choice.record(Price);
    double Seconds = Choice.seconds(Price);
    Account.charge(0, Seconds);
    Entry->Predicted += Seconds;
  }
}

/// Returns whether all that the back end would reject or warn of is gone.
bool Manager::foldDiagnosedCalls() {
  bool AllFolded = true;
  for (Function &F : M) {
    if (Required.lookup(&F).Fold == Folding::None || !hasUnfoldedCall(F))
      continue;
    Passes.fold(Folding::Host, F, analyses());
    AllFolded &= !hasUnfoldedCall(F);
  }
  return AllFolded;
}

/// The linker keeps any one copy of an inline function, and another module may
/// compile it cheaply. So this module's calls are bound to its own copy.
static void bindCallsLocally(Function &F) {
  // Labels belong to one copy, whether a table or the assembler names them.
  auto HasLabel = [](const BasicBlock &BB) {
    return BB.hasAddressTaken() || any_of(BB, [](const Instruction &I) {
             auto *Call = dyn_cast<CallBase>(&I);
             return Call && Call->isInlineAsm();
           });
  };
  if (!F.hasLinkOnceODRLinkage() || any_of(F, HasLabel) ||
      !F.getParent()->getTargetTriple().isOSBinFormatELF() ||
      (F.hasComdat() && F.getComdat()->getUsers().size() > 1))
    return;
  GlobalAlias *Public =
      GlobalAlias::create(GlobalValue::WeakODRLinkage, "", &F);
  Public->takeName(&F);
  Public->setVisibility(F.getVisibility());
  Public->setDSOLocal(F.isDSOLocal());
  F.replaceUsesWithIf(Public, [&](Use &U) {
    auto *Call = dyn_cast<CallBase>(U.getUser());
    return U.getUser() != Public && !(Call && Call->isCallee(&U));
  });
  F.setName(Public->getName() + ".local");
  F.setComdat(nullptr);
  F.setLinkage(GlobalValue::InternalLinkage);
}

void Manager::recordLevels() {
  for (auto [U, Entry] : zip(Units, Record.Regions)) {
    Function &Home = U.Body ? *U.Body : *U.Origin;
    remark(Home, Entry);
    if (!U.Body)
      continue;
    recordLevel(Home, U.At);
    if (U.At == NoOpt)
      pruneLandingPads(Home);
    if (U.At >= GlobalOpt && Heats.isDerived(Home) && !Opts.UniformLevel)
      bindCallsLocally(Home);
    if (!U.Stake.MayHaveRun && !Home.hasSection())
      Home.setSectionPrefix("unlikely");
  }
}

bool Manager::compileModule() {
  if (std::string Complaint = Heats.complaint(); !Complaint.empty())
    notice(M, Complaint);
  MAM.getResult<ProfileSummaryAnalysis>(M);

  std::vector<Survey> Surveys;
  {
    TimeTraceScope Trace("rbc draft");
    TargetLibraryInfoImpl KnownFunctions(M.getTargetTriple());
    TargetLibraryInfo Library(KnownFunctions);
    findFoldingNeeds(M, Library, Required);
    findStackNeeds(M, Library, Required);
    if (!Passes.isPresimplified())
      inferNoUnwind(M);
    for (Function &F : make_filter_range(M, isEmitted))
      Surveys.push_back(survey(F));
    draft(Surveys, InliningStage);
  }
  inlineHotCalls(Surveys);
  formUnits(std::move(Surveys));
  compileUnits();
  reintegrateUnits();
  chooseBackEnds();
  Record.Cleaned = Calls->cleaned();
  recordLevels();

  // Whole-program devirtualisation reads the vtables that are defined
  // elsewhere.
  if (!Passes.precedesLTO())
    Passes.run("elim-avail-extern", M, MAM);
  Passes.run("globaldce", M, MAM);
  return foldDiagnosedCalls();
}

void Manager::recordHost() {
  Record.Regions.clear();
  for (Function &F : M) {
    forgetLevel(F);
    if (!isEmitted(F) || F.hasOptNone())
      continue;
    PlannedRegion &Entry = Record.Regions.emplace_back();
    Entry.Function = F.getName();
    Entry.Size = CodeSize::of(F);
    Entry.At = std::max(Opts.UniformLevel.value_or(LoopOpt), LoopOpt);
    Entry.Reason = "the host's pipeline runs whole";
    Entry.Predicted = cost::level(LoopOpt, Entry.Size);
    remark(F, Entry);
  }
}

bool Manager::run(bool HostOnly, Steering &Steer) {
  double Amount = Opts.TimeBudget.Amount;
  for (auto &A : Advice)
    Amount = A->budget(M, Amount);
  IsOverruled = Amount != Opts.TimeBudget.Amount;
  Account.allot(Amount);
  bool UsesHost = HostOnly || (!Opts.UniformLevel && Account.affordsHost());
  for (auto &A : Advice)
    UsesHost = A->begin(M, UsesHost);
  Steer.start(M, MAM);
  Record.UsesHost = HostOnly || UsesHost || !compileModule();
  if (Record.UsesHost)
    recordHost();
  Record.Time = Account.close(Record.UsesHost);
  for (auto &A : Advice)
    A->finish(M, Record);
  return !Record.UsesHost;
}
