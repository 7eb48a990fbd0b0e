// Finds how often each function is called, beside the average of the program.

#include "LoopKinds.h"
#include "rbc/Options/Tuning.h"
#include "rbc/StaticProfile/Heat.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace rbc;
using namespace rbc::tuning;

static double averageCount(const Module &M) {
  std::unique_ptr<ProfileSummary> Summary(
      ProfileSummary::getFromMD(M.getProfileSummary(/*IsCS=*/false)));
  if (!Summary || !Summary->getNumCounts())
    return 0;
  unsigned Counters = Summary->getNumCounts();
  // In a tiny program the hottest loop is hardly above the average, yet leaving
  // it out saves only milliseconds. A large module with few counters is not
  // tiny, but mostly from system headers.
  if (Counters < MinCounters &&
      M.getInstructionCount() < InstructionsPerCounter * MinCounters)
    Counters = MinCounters;
  return double(Summary->getTotalCount()) / Counters;
}

using EntryHeats = DenseMap<const Function *, EntryHeat>;

/// Calls \p Visit with each function that \p BB calls directly.
static void forEachCallee(const BasicBlock &BB,
                          function_ref<void(const Function &)> Visit) {
  for (const Instruction &I : BB)
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (const Function *Callee = Call->getCalledFunction();
          Callee && !Callee->isDeclaration())
        Visit(*Callee);
}

/// Clang counts nothing in system headers, so one call of std::sort may be the
/// whole run. What such a loop repeats is as hot as code without a profile.
static void allowForLoops(const Module &M, double AverageCount,
                          EntryHeats &Entries) {
  SetVector<const Function *> Repeated;
  auto RanUncounted = [&](const Function &F) {
    return Entries[&F].Source == Evidence::Derived && Entries[&F].Calls > 0;
  };
  auto Repeat = [&](const Function &F) {
    if (RanUncounted(F))
      Repeated.insert(&F);
  };
  for (const Function &F : M) {
    if (F.isDeclaration())
      continue;
    BitVector InCycle = findCycles(F);
    for (const BasicBlock &BB : F)
      forEachCallee(BB, [&](const Function &Callee) {
        if (!InCycle[BB.getNumber()] && &Callee != &F)
          return;
        Entries[&Callee].Exposure = CallFactor;
        if (RanUncounted(F))
          Repeat(Callee);
      });
  }
  for (size_t Next = 0; Next < Repeated.size(); ++Next) {
    for (const BasicBlock &BB : *Repeated[Next])
      forEachCallee(BB, Repeat);
    double &Calls = Entries[Repeated[Next]].Calls;
    Calls =
        std::max(Calls, std::min(Calls, 1.0) * EstimatedHeat * AverageCount);
  }
}

static std::string describeMisfit(ModuleProfile &Profile, double AverageCount) {
  if (Profile.kind() == ProfileKind::None)
    return "";
  if (AverageCount == 0)
    return "the profile counted nothing, so it is not used";
  return Profile.fit().complaint();
}

/// Branch weights undercount a loop that is left by exit() or longjmp(), so the
/// calls are raised to make up for it.
static double callsByWeights(Function &F, ModuleProfile &Profile) {
  if (F.size() == 1)
    return 0;
  double Counted = 0, PerCall = 0;
  Profile.writeInferredWeights(F);
  Frequencies Solved = Frequencies::compute(F);
  for (const BasicBlock &BB : F) {
    Counted += Profile.count(BB);
    PerCall += Solved.block(BB);
  }
  return Counted / PerCall;
}

static EntryHeat estimatedEntry(const Function &F) {
  // An estimate of calls is too weak to rank functions by.
  EntryHeat Entry;
  Entry.HeatPerCount = F.hasFnAttribute(Attribute::Cold) ||
                               (F.doesNotReturn() && findCycles(F).none())
                           ? UntrainedHeat
                           : EstimatedHeat;
  return Entry;
}

ModuleHeat
ModuleHeat::measure(Module &M,
                    function_ref<void(Function &, const EntryHeat &)> Keep) {
  ModuleProfile Profile(M);
  ModuleHeat Result{Profile.kind(), averageCount(M), ""};
  Result.Warning = describeMisfit(Profile, Result.AverageCount);
  auto Defined = make_filter_range(M, std::not_fn(&Function::isDeclaration));

  EntryHeats Entries;
  for (Function &F : Defined) {
    EntryHeat &Entry = Entries[&F] = estimatedEntry(F);
    if (Result.AverageCount == 0 || Profile.evidence(F) == Evidence::Estimated)
      continue;
    Entry.Source = Profile.evidence(F);
    Entry.Calls = Profile.entryCount(F);
    Entry.HeatPerCount = 1 / Result.AverageCount;
    Entry.NeverRan = Entry.Source == Evidence::Derived ? Entry.Calls == 0
                                                       : Profile.neverRan(F);
  }
  allowForLoops(M, Result.AverageCount, Entries);
  for (Function &F : Defined) {
    EntryHeat &Entry = Entries[&F];
    if (!Entry.NeverRan && Entry.Source != Evidence::Estimated &&
        Entry.Source != Evidence::Derived) {
      Entry.Calls = std::max(Entry.Calls, callsByWeights(F, Profile));
      for (const BasicBlock &BB : F)
        Entry.MostRunsPerCall =
            std::max(Entry.MostRunsPerCall,
                     Profile.count(BB) / std::max(Entry.Calls, 1.0));
    }
    Keep(F, Entry);
  }
  return Result;
}

EntryHeat ModuleHeat::ofNewFunction(const Function &F) const {
  EntryHeat Entry = estimatedEntry(F);
  if (std::optional<Function::ProfileCount> Calls = F.getEntryCount();
      Calls && AverageCount > 0 && Kind != ProfileKind::Sampled) {
    Entry.Source = Evidence::Counted;
    Entry.Calls = std::max<double>(Calls->getCount(), 1);
    Entry.HeatPerCount = 1 / AverageCount;
  }
  return Entry;
}
