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

Directions PlanFollower::directions(const Module &M) {
  Fingerprints Functions = fingerprint(M);
  const ModulePlan *Own = find(M, Functions);
  if (!Own && Whole.Price)
    return directionsAtPrice(*Whole.Price);
  if (!Own) {
    printNote(portablePath(M.getSourceFileName()) + ": not in " + Path +
              ", so it is decided afresh");
    return {};
  }
  if (Own->Allotted)
    return {Own->Allotted, std::nullopt};
  for (const Decision &D : Own->Decisions)
    if (isUnchanged(D.Function, *Own, Functions))
      Decisions.add(D);
  Directions Given;
  erase_if(Given.Replay.emplace(*Own).Regions, [&](const RecordedRegion &R) {
    return !isUnchanged(R.Function, *Own, Functions);
  });
  return Given;
}

Directions rbc::directionsAtPrice(double Price) {
  Directions Given;
  Given.Replay.emplace().Prices.fill(Price);
  return Given;
}

Expected<std::shared_ptr<PlanFollower>> rbc::followPlan(Options &Opts) {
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
