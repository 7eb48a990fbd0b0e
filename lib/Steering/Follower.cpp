// What a plan has for the module decides how it is followed:
//
//   decisions:  they stand, but a function that changed is decided afresh at
//               the recorded price
//   a budget:   the module makes its own decisions within it
//   nothing:    the program's price decides, or failing that the options

#include "rbc/Steering/Follower.h"
#include "rbc/CompileTimeManager/ProgramBudget.h"
#include "rbc/Options/Notes.h"
#include "rbc/Plan/PlanFile.h"
#include "rbc/Steering/Recorder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace rbc;

namespace {

class PriceFollower : public Advisor {
public:
  explicit PriceFollower(double Price) { Prices.fill(Price); }
  explicit PriceFollower(std::array<double, NumPricedStages> Prices)
      : Prices(Prices) {}

  bool begin(Module &, bool) override { return false; }
  double price(PricedStage Stage, double) override { return Prices[Stage]; }
  Level level(Function &, const PlannedRegion &Proposed) override {
    return levelAtPrice(Proposed, Prices[SplittingStage]);
  }

private:
  std::array<double, NumPricedStages> Prices;
};

class Replayer : public PriceFollower {
public:
  Replayer(const ModulePlan &Recorded, const Fingerprints &Now, bool IsUniform);

  bool begin(Module &, bool) override { return UsesHost; }
  Level level(Function &F, const PlannedRegion &Proposed) override;

private:
  bool UsesHost, IsUniform;
  /// By function and part. Functions without a name share a key.
  std::multimap<std::pair<std::string, unsigned>, Level> Levels;
};

/// Hands each module to the advisor that suits it.
class PlanFollower : public Advisor {
public:
  PlanFollower(ProgramPlan Whole, const Options &Opts)
      : Whole(std::move(Whole)), Path(Opts.FollowPlan),
        IsUniform(Opts.UniformLevel) {}

  const ModuleCounts *counts(const Module &M) override;
  double budget(Module &M, double Proposed) override;
  bool begin(Module &M, bool UsesHost) override {
    return Chosen->begin(M, UsesHost);
  }
  double price(PricedStage Stage, double Proposed) override {
    return Chosen->price(Stage, Proposed);
  }
  Level level(Function &F, const PlannedRegion &Proposed) override {
    return Chosen->level(F, Proposed);
  }
  bool steers() const override { return !Decisions.empty(); }
  void decide(Module &, const Question &Q) override { Decisions.answer(Q); }
  void end(Module &) override { Decisions.noteUnused(); }

private:
  Error readFromFolder(StringRef Source);
  const ModulePlan *find(const Module &M, const Fingerprints &Functions);

  ProgramPlan Whole;
  std::string Path;
  /// The source whose plans have been read from the folder.
  std::optional<std::string> Loaded;
  bool IsUniform;
  std::shared_ptr<Advisor> Chosen;
  DecisionReplayer Decisions;
};

} // namespace

static bool isUnchanged(const std::string &Function, const ModulePlan &Recorded,
                        const Fingerprints &Now) {
  auto Old = Recorded.Functions.find(Function), New = Now.find(Function);
  return Old == Recorded.Functions.end() || New == Now.end() || *Old == *New;
}

Replayer::Replayer(const ModulePlan &Recorded, const Fingerprints &Now,
                   bool IsUniform)
    : PriceFollower(Recorded.Prices), UsesHost(Recorded.UsesHost),
      IsUniform(IsUniform) {
  for (const RecordedRegion &R : Recorded.Regions)
    if (isUnchanged(R.Function, Recorded, Now))
      Levels.insert({{R.Function, R.Part}, R.At});
}

Level Replayer::level(Function &F, const PlannedRegion &Proposed) {
  std::pair Key(portableName(Proposed.Function), Proposed.Part);
  if (auto It = Levels.lower_bound(Key); It != Levels.end() && It->first == Key)
    return Levels.extract(It).mapped();
  return IsUniform ? Proposed.At : PriceFollower::level(F, Proposed);
}

/// A job knows its source only from its own folder, so the file name must match
/// and the functions tell namesakes apart.
static const ModulePlan *findModule(const ProgramPlan &P, StringRef Source,
                                    const Fingerprints &Functions) {
  const ModulePlan *Best = nullptr;
  std::tuple<unsigned, unsigned, bool> BestScore;
  for (const ModulePlan &M : P.Modules) {
    if (sys::path::filename(M.Source) != sys::path::filename(Source))
      continue;
    unsigned Named = 0, Same = 0;
    for (const auto &[Name, Hash] : M.Functions)
      if (auto It = Functions.find(Name); It != Functions.end()) {
        ++Named;
        Same += It->second == Hash;
      }
    if (std::tuple Score(Named, Same, M.Source == Source);
        !Best || Score > BestScore)
      std::tie(Best, BestScore) = std::pair(&M, Score);
  }
  return Best;
}

Error PlanFollower::readFromFolder(StringRef Source) {
  Expected<std::vector<std::string>> Files = listPlans(Path, Source);
  if (!Files)
    return Files.takeError();
  Expected<ProgramPlan> Own = readPlans(*Files);
  if (!Own)
    return Own.takeError();
  if (!Files->empty() && Own->Settings != Whole.Settings)
    return createFileError(
        Files->front(),
        createStringError(
            "its options are not those of the folder's first plan"));
  Whole.Modules = std::move(Own->Modules);
  return Error::success();
}

const ModulePlan *PlanFollower::find(const Module &M,
                                     const Fingerprints &Functions) {
  std::string Source = portablePath(M.getSourceFileName());
  if (namesFolder(Path) && std::exchange(Loaded, Source) != Source)
    if (Error E = readFromFolder(Source))
      M.getContext().emitError("rbc: " + toString(std::move(E)));
  return findModule(Whole, Source, Functions);
}

const ModuleCounts *PlanFollower::counts(const Module &M) {
  const ModulePlan *Own = find(M, fingerprint(M));
  return Own && Own->Counts ? &*Own->Counts : nullptr;
}

double PlanFollower::budget(Module &M, double Proposed) {
  Fingerprints Functions = fingerprint(M);
  const ModulePlan *Own = find(M, Functions);

  Chosen = std::make_shared<Advisor>();
  if (Own && Own->Allotted)
    return *Own->Allotted;
  if (Own)
    for (const Decision &D : Own->Decisions)
      if (isUnchanged(D.Function, *Own, Functions))
        Decisions.add(D);
  if (Own)
    Chosen = std::make_shared<Replayer>(*Own, Functions, IsUniform);
  else if (Whole.Price)
    Chosen = followPrice(*Whole.Price);
  else
    printNote(portablePath(M.getSourceFileName()) + ": not in " + Path +
              ", so it is decided afresh");
  return Proposed;
}

std::shared_ptr<Advisor> rbc::followPrice(double Price) {
  return std::make_shared<PriceFollower>(Price);
}

Expected<std::shared_ptr<Advisor>> rbc::followPlan(Options &Opts) {
  // The options are needed before the module is known.
  std::string First = Opts.FollowPlan;
  if (namesFolder(First)) {
    Expected<std::vector<std::string>> Files = listPlans(First);
    if (!Files)
      return Files.takeError();
    First = Files->front();
  }
  Expected<ProgramPlan> P = readPlans(First);
  if (!P)
    return P.takeError();
  cantFail(Opts.restore(P->Settings), "the reader has checked them");
  return std::make_shared<PlanFollower>(std::move(*P), Opts);
}
