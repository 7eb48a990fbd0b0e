// The stages of a compile, in order. ModuleState.h says what each does.

#include "rbc/CompileTimeManager/Manager.h"
#include "HarmfulCounters.h"
#include "ModuleState.h"
#include "StockCheck.h"
#include "rbc/CodeGen/AssignmentTracking.h"
#include "rbc/CodeGen/LocalBinding.h"
#include "rbc/CompileTimeManager/FoldReferences.h"
#include "rbc/CompileTimeManager/Solver.h"
#include "rbc/Options/Notes.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;
using namespace rbc;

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

static void analyse(ModuleState &S, const Directions &Given) {
  TimeTraceScope Trace("rbc analyse");
  hideProfileSummary(S.M, S.MAM);
  S.Heat = ModuleHeat::measure(S.M, [&](Function &F, const EntryHeat &Entry) {
    S.record(F).Entry = Entry;
  });
  if (!S.Heat.Warning.empty())
    printNote(S.M.getSourceFileName() + ": " + S.Heat.Warning);
  S.AutoPrice = S.Costs.autoPrice(S.Heat.AverageCount > 0);
  S.Policy = createPolicy(S.Opts, Given, S.Account, S.AutoPrice);
}

static void noteIfOverBudget(ModuleState &S) {
  double Least = 0;
  for (const PlannedRegion &Entry : S.Result.Regions)
    Least += Entry.Costs[clampLevel(Entry, NoOpt)];
  if (S.Account.isLimited() && S.Account.remaining() < Least)
    printNote(S.M.getSourceFileName() +
              ": the budget is below the least that this file needs, about " +
              S.Account.describe(Least));
}

/// Leaves the decisions in the IR, for the back end and for a link.
static void recordLevels(ModuleState &S, ArrayRef<Unit> Units) {
  for (auto [U, Entry] : zip_equal(Units, S.Result.Regions)) {
    if (Function *Home = U.Body ? U.Body : S.M.getFunction(Entry.Function))
      remark(*Home, Entry);
    if (!U.Body)
      continue;
    Function &F = *U.Body;
    recordLevel(F, Entry.At);
    if (tierOf(F) < S.record(F).Needs.MinTier)
      recordTier(F, S.record(F).Needs.MinTier);
    if (Entry.At < LoopOpt || tierOf(F) < Tier::Host)
      silenceFrameSizeWarning(F);
    if (movesLocals(F))
      endAssignmentTracking(F);
    if (!U.Code.MayHaveRun && !F.hasSection())
      F.setSectionPrefix("unlikely");
    // Without an entry count, later passes skip the block frequencies.
    if (S.record(F).Entry.NeverRan && tierOf(F) < Tier::Lean &&
        !S.Passes.precedesLTO())
      F.setMetadata(LLVMContext::MD_prof, nullptr);
    // Only this module knows that it is hot.
    if (S.record(F).Entry.Source == Evidence::Derived && S.weighsRegions() &&
        Entry.At >= GlobalOpt && U.Code.MayHaveRun)
      bindCallsLocally(F);
  }
}

/// Returns false if the module would not build or run as it does with stock.
static bool compileModule(ModuleState &S, const Directions &Given) {
  if (mayFoldProducts(S.M) || mayExceedFrameLimit(S.M))
    return false;
  StockCheck Check(S);
  analyse(S, Given);
  unsigned FrontEndSize = S.M.getInstructionCount();
  simplifyModule(S);
  S.AutoPrice *=
      S.Costs.optimiserShare(FrontEndSize, S.M.getInstructionCount());
  if ((S.Account.isLimited() || S.Steer.isEnabled()) &&
      !S.Costs.targetsMachine())
    S.Account.reviseHost(sum_of(map_range(S.emittedFunctions(),
                                          [&](const Function &F) {
                                            return S.Costs.level(
                                                LoopOpt, CodeSize::of(F));
                                          }),
                                0.0));
  std::vector<Unit> Units = formUnits(S);
  if (!Given.Replay && !Given.Budget)
    noteIfOverBudget(S);
  optimiseUnits(S, Units);
  reintegrateUnits(S, Units);
  chooseBackEnds(S, Units);
  recordLevels(S, Units);
  steerBackEnd(S, Units);
  S.Passes.run("invalidate<globals-aa>,require<profile-summary>,globaldce", S.M,
               S.MAM);
  bool Differs = any_of(S.emittedFunctions(),
                        [](const Function &F) {
                          return !F.hasOptNone() && hasUnfoldedCall(F);
                        }) ||
                 Check.findsDifference();
  if (Differs)
    Check.restoreIfKept();
  return !Differs;
}

static void recordHost(ModuleState &S, Level At) {
  S.Result.Regions.clear();
  for (Function &F : S.emittedFunctions()) {
    forgetLevel(F);
    if (F.hasOptNone())
      continue;
    PlannedRegion &Entry = S.Result.Regions.emplace_back();
    Entry.Function = F.getName();
    Entry.Size = CodeSize::of(F);
    Entry.At = At;
    Entry.Reason = "the host's pipeline runs whole";
    Entry.Predicted = S.Costs.level(LoopOpt, Entry.Size);
    remark(F, Entry);
  }
}

std::optional<Level> rbc::manageModule(Module &M, ModuleAnalysisManager &MAM,
                                       Pipelines &Passes, const Options &Opts,
                                       Steering &Steer, bool MustUseHost) {
  Directions Given = Steer.directions(M);
  ModuleState S(M, MAM, Passes, Opts, Steer, Given);
  bool UsesHost = MustUseHost || (Given.Replay ? Given.Replay->UsesHost
                                               : Opts.PrefersHostPipeline &&
                                                     S.Account.affordsHost());
  Steer.start(
      M, MAM, [&] { return findChainsToRemovableSymbols(M, Passes); },
      UsesHost);

  // On a described machine, the levels above 4 are the fastest.
  Level HostLevel =
      std::max(LoopOpt, Opts.UniformLevel.value_or(
                            S.Costs.targetsMachine() ? HighestLevel : LoopOpt));
  S.Result.UsesHost = UsesHost || !compileModule(S, Given);
  if (S.Result.UsesHost) {
    removeAllCounters(S);
    if (auto *Slot = Steer.backEndSlot())
      Slot->reset();
    recordHost(S, HostLevel);
    if (HostLevel > LoopOpt)
      for (Function &F : S.emittedFunctions())
        recordLevel(F, HostLevel);
  }
  S.Result.Time = S.Account.close(S.Result.UsesHost);
  if (!UsesHost)
    S.Result.Time.Auto = std::max(S.Result.Time.Total + S.AutoExtraCost, 0.0);
  Steer.recordPlan(M, S.Result);
  return S.Result.UsesHost ? std::optional(HostLevel) : std::nullopt;
}
