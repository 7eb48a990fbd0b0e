#include "rbc/StaticProfile/ModuleProfile.h"
#include "CountInference.h"
#include "Weights.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include <cmath>

using namespace llvm;
using namespace rbc;

/// The sum of the measured weights that leave \p BB, or 0.
static double measuredWeight(const BasicBlock &BB) {
  uint64_t Sum = 0;
  if (hasMeasuredWeights(*BB.getTerminator()))
    extractProfTotalWeight(*BB.getTerminator(), Sum);
  return Sum;
}

/// Clang adds the summary before its other flags; pgo-instr-use comes after
/// them.
static bool summaryPrecedesFrontEndFlags(const Module &M) {
  SmallVector<Module::ModuleFlagEntry> Flags;
  M.getModuleFlagsMetadata(Flags);
  auto Find = [&](StringRef Key) {
    return find_if(Flags,
                   [&](auto &Flag) { return Flag.Key->getString() == Key; });
  };
  return Find("wchar_size") != Flags.end() &&
         Find("ProfileSummary") < Find("wchar_size");
}

/// Nothing in a module says which kind of counting made its weights. But the
/// weights of a branch in an entry block sum to the entry count, plus one for
/// each successor if they are the front end's; and those are never 0.
static bool hasFrontEndWeights(const Module &M) {
  constexpr int Decisive = 8;
  int Lead = 0;
  for (const Function &F : M) {
    std::optional<Function::ProfileCount> Calls = F.getEntryCount();
    if (F.isDeclaration() || !Calls || Calls->getCount() == 0)
      continue;
    for (const BasicBlock &BB : F) {
      SmallVector<uint32_t> Weights;
      if (hasMeasuredWeights(*BB.getTerminator()) &&
          extractBranchWeights(*BB.getTerminator(), Weights) &&
          is_contained(Weights, 0U))
        return false;
    }
    const BasicBlock &Entry = F.getEntryBlock();
    if (double Sum = measuredWeight(Entry)) {
      double Excess = Sum - Calls->getCount();
      Lead += (Excess == succ_size(&Entry)) - (Excess == 0);
    }
    if (std::abs(Lead) == Decisive)
      break;
  }
  return Lead == 0 ? summaryPrecedesFrontEndFlags(M) : Lead > 0;
}

static ProfileKind detectKind(const Module &M, const ProfileSummary *Summary) {
  if (Summary && Summary->getKind() == ProfileSummary::PSK_Sample)
    return ProfileKind::Sampled;
  if (!Summary &&
      none_of(M, [](const Function &F) { return F.hasProfileData(); }))
    return ProfileKind::None;
  return hasFrontEndWeights(M) ? ProfileKind::FrontEnd
                               : ProfileKind::Instrumented;
}

ModuleProfile::ModuleProfile(Module &M)
    : M(M),
      Summary(ProfileSummary::getFromMD(M.getProfileSummary(/*IsCS=*/false))),
      Kind(detectKind(M, Summary.get())),
      IsBlank(Summary && Summary->getMaxCount() == 0) {}

std::optional<double> ModuleProfile::recordedCalls(const Function &F) const {
  std::optional<Function::ProfileCount> Calls = F.getEntryCount();
  if (!Calls || IsBlank)
    return std::nullopt;
  return Calls->getCount();
}

Evidence ModuleProfile::evidence(const Function &F) const {
  if (recordedCalls(F))
    return Kind == ProfileKind::Sampled ? Evidence::Sampled : Evidence::Counted;
  if (Kind == ProfileKind::None || Kind == ProfileKind::Sampled || IsBlank ||
      derivation(F).HasUnknownCaller)
    return Evidence::Estimated;
  return Evidence::Derived;
}

double ModuleProfile::entryCount(const Function &F) const {
  std::optional<double> Calls = recordedCalls(F);
  return Calls ? *Calls : derivation(F).Calls;
}

bool ModuleProfile::neverRan(const Function &F) const {
  return Kind != ProfileKind::Sampled && recordedCalls(F) == 0.0 &&
         none_of(F, measuredWeight);
}

ModuleProfile::Solved ModuleProfile::solve(const Function &F) const {
  std::optional<double> Calls = recordedCalls(F);
  if (!Calls || neverRan(F))
    return {Frequencies::compute(F), 0};
  // Without a summary the weights were not written by a profile reader.
  if (!Summary)
    return {Frequencies::compute(F), std::max(*Calls, 1.0)};
  if (Kind != ProfileKind::Sampled) {
    CountSource Source = {*Calls, Kind == ProfileKind::FrontEnd,
                          double(Summary->getMaxCount()),
                          double(Summary->getTotalCount())};
    if (std::optional<Frequencies> Counts = inferCounts(F, Source))
      return {std::move(*Counts), std::max(*Calls, 1.0)};
  }

  // Samples, and counts that do not add up, may understate the calls. The
  // function is at least as hot as its weights.
  Frequencies PerCall = Frequencies::compute(F);
  double Weights = 0, Runs = 0;
  for (const BasicBlock &BB : F) {
    double Weight = measuredWeight(BB);
    if (Weight > 0 && Weight <= Summary->getTotalCount()) {
      Weights += Weight;
      Runs += PerCall.block(BB);
    }
  }
  return {std::move(PerCall), std::max(*Calls, Runs > 0 ? Weights / Runs : 0)};
}

const ModuleProfile::Solved &ModuleProfile::solved(const Function &F) const {
  std::unique_ptr<Solved> &Solution = Solutions[&F];
  if (!Solution)
    Solution = std::make_unique<Solved>(solve(F));
  return *Solution;
}

const Frequencies &ModuleProfile::frequencies(const Function &F) {
  return solved(F).PerCall;
}

double ModuleProfile::callsToScaleBy(const Function &F) const {
  return recordedCalls(F) ? solved(F).Calls : derivation(F).Calls;
}

double ModuleProfile::count(const BasicBlock &BB) {
  const Function &F = *BB.getParent();
  return callsToScaleBy(F) * frequencies(F).block(BB);
}

double ModuleProfile::countCovering(double Share) {
  if (Summary && !IsBlank && !Summary->getDetailedSummary().empty()) {
    const SummaryEntryVector &Entries = Summary->getDetailedSummary();
    auto Enough = partition_point(Entries, [&](const ProfileSummaryEntry &E) {
      return E.Cutoff < std::round(Share * ProfileSummary::Scale);
    });
    // The last cutoff falls just short of the whole run.
    return Enough == Entries.end() ? 1 : std::max<double>(Enough->MinCount, 1);
  }

  if (Ranking.empty()) {
    for (const Function &F : M)
      for (const BasicBlock &BB : F)
        if (double Count = count(BB))
          Ranking.emplace_back(Count, 0);
    sort(Ranking, std::greater<>());
    double Total = 0;
    for (auto &[Count, RunningTotal] : Ranking)
      RunningTotal = Total += Count;
  }
  if (Ranking.empty())
    return 1;
  if (Share >= 1)
    return Ranking.back().first;
  double Wanted = Share * Ranking.back().second;
  return partition_point(Ranking, [&](auto &R) { return R.second < Wanted; })
      ->first;
}

/// Clang gives no counters to functions that it makes up, nor to those of
/// system headers. The IR does not say which those are, but they are inline, or
/// instances of templates, or have reserved names.
static bool mayHaveNoCounters(const Function &F) {
  StringRef Name = F.getName();
  return F.isWeakForLinker() || F.hasFnAttribute(Attribute::InlineHint) ||
         F.hasFnAttribute(Attribute::AlwaysInline) || Name.starts_with("_ZT") ||

         (F.hasLocalLinkage() &&
          (Name.contains(".omp") ||
           (Name.starts_with("_") && !Name.starts_with("_ZL"))));
}

ModuleProfile::Match ModuleProfile::match() const {
  Match Result;
  for (const Function &F : M) {
    if (F.isDeclarationForLinker())
      continue;
    if (recordedCalls(F))
      ++Result.Described;
    else if (F.hasFnAttribute(Attribute::NoProfile) ||
             F.hasFnAttribute(Attribute::SkipProfile) ||
             F.hasFnAttribute(Attribute::Naked) ||
             (Kind == ProfileKind::FrontEnd && mayHaveNoCounters(F)))
      continue;
    ++Result.Total;
  }
  return Result;
}

bool ModuleProfile::writeInferredWeights(Function &F) {
  if (!recordedCalls(F) || Kind == ProfileKind::Sampled || neverRan(F))
    return false;
  const Solved &Solution = solved(F);
  bool Changed = false;
  for (BasicBlock &BB : F) {
    Instruction &Terminator = *BB.getTerminator();
    // LLVM takes an exception to be rare without being told.
    if (!canHaveWeights(Terminator) || isa<InvokeInst>(Terminator) ||
        hasProfMD(Terminator) || Solution.PerCall.block(BB) == 0)
      continue;
    SmallVector<double> Weights;
    for (unsigned I : seq(Terminator.getNumSuccessors()))
      Weights.push_back(Solution.Calls * Solution.PerCall.edge(BB, I) +
                        (Kind == ProfileKind::FrontEnd));
    writeCounts(Terminator, Weights);
    Changed = true;
  }
  return Changed;
}
