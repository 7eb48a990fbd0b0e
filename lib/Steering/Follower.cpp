// What a plan has for the module decides how it is followed:
//
//   decisions:  they stand, but a function that changed is decided afresh at
//               the recorded price
//   a budget:   the module makes its own decisions within it
//   nothing:    the program's price decides, or failing that the options

#include "rbc/Steering/Follower.h"
#include "rbc/Options/Notes.h"
#include "rbc/Plan/PlanFile.h"
#include "rbc/Steering/Recorder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace rbc;

namespace {

struct PriceFollower : Advisor {
  explicit PriceFollower(double Price) : Price(Price) {}
  void direct(Module &, Directions &Given) override {
    Given.Replay.emplace().Prices.fill(Price);
  }
  double Price;
};

class PlanFollower : public Advisor {
public:
  PlanFollower(ProgramPlan Whole, const Options &Opts)
      : Whole(std::move(Whole)), Path(Opts.FollowPlan) {}

  const ModuleCounts *counts(const Module &M) override;
  void direct(Module &M, Directions &Given) override;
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
  DecisionReplayer Decisions;
};

} // namespace

static bool isUnchanged(const std::string &Function, const ModulePlan &Recorded,
                        const Fingerprints &Now) {
  auto Old = Recorded.Functions.find(Function), New = Now.find(Function);
  return Old == Recorded.Functions.end() || New == Now.end() || *Old == *New;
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

void PlanFollower::direct(Module &M, Directions &Given) {
  Fingerprints Functions = fingerprint(M);
  const ModulePlan *Own = find(M, Functions);
  if (!Own && Whole.Price)
    return PriceFollower(*Whole.Price).direct(M, Given);
  if (!Own)
    return printNote(portablePath(M.getSourceFileName()) + ": not in " + Path +
                     ", so it is decided afresh");
  if ((Given.Budget = Own->Allotted))
    return;
  for (const Decision &D : Own->Decisions)
    if (isUnchanged(D.Function, *Own, Functions))
      Decisions.add(D);
  erase_if(Given.Replay.emplace(*Own).Regions, [&](const RecordedRegion &R) {
    return !isUnchanged(R.Function, *Own, Functions);
  });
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
