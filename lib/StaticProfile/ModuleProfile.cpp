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

/// Clang has no counters for the arms of a `?:` that is itself a condition. It
/// guesses their weights, and can give 0 to an edge whose target shows, by its
/// own weights, that it ran millions of times.
static bool repairGuessedWeights(BasicBlock &BB) {
  Instruction &Terminator = *BB.getTerminator();
  double Weights[2];
  if (succ_size(&BB) != 2 || !hasMeasuredWeights(Terminator) ||
      !readWeights(Terminator, Weights))
    return false;
  for (unsigned I : {0, 1}) {
    const BasicBlock *Target = Terminator.getSuccessor(I);
    double Runs = Target->getSinglePredecessor()
                      ? measuredWeight(*Target) - succ_size(Target)
                      : 0;
    if (Runs <= 2 * Weights[I])
      continue;
    Weights[1 - I] = std::max(Weights[0] + Weights[1] - Runs - 1, 1.0);
    Weights[I] = Runs + 1;
    writeCounts(Terminator, Weights);
    return true;
  }
  return false;
}

bool ModuleProfile::writeInferredWeights(Function &F) {
  if (!recordedCalls(F) || Kind == ProfileKind::Sampled || neverRan(F))
    return false;
  const Solved &Solution = solved(F);
  bool Changed = false;
  for (BasicBlock &BB : reverse(F)) {
    if (Kind == ProfileKind::FrontEnd)
      Changed |= repairGuessedWeights(BB);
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
