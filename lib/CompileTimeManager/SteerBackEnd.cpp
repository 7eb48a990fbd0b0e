// Chooses tiers again during code generation, to meet a budget in seconds:
//
//   generate the functions that have only one tier, and learn the pace
//   for each other function, hottest first:
//     now and then, find the price at which the rest meets the deadline
//     choose its tier and its selectors at that price, generate it, time it
//
// The plan records each function's price, so that a replay needs no clock.
// Under other budgets this only times the functions, for a report.

#include "ModuleState.h"
#include "rbc/CodeGen/BackEndController.h"
#include "rbc/Options/Tuning.h"
#include "rbc/Steering/Recorder.h"

using namespace llvm;
using namespace rbc;

namespace {

class Controller final : public BackEndController {
public:
  Controller(ModuleState &S, ArrayRef<Unit> Units);

  bool steers() const override;
  void start(Module &M) override;
  void willGenerate(Function &F) override;
  void didGenerate(Function &F, double Seconds) override;
  void finish(Module &M) override;

private:
  struct Job {
    /// Its entry in the plan.
    size_t Region;
    EntryHeat Entry;
    Level At;
    std::optional<LevelRange> Range;
    /// In the model's seconds.
    double Predicted = 0;
  };
  void updatePrice();

  CostModel Costs;
  ProfileKind Kind;
  std::optional<double> Deadline;
  bool IsReplay;
  std::vector<std::shared_ptr<PlanRecorder>> Recorders;
  ValueMap<const Value *, Job, KeepKeys> Jobs;
  /// By entry in the plan.
  std::vector<GeneratedRegion> Results;

  /// In the order of generation.
  std::vector<BackEndChoice> Choices;
  size_t NextChoice = 0;
  double Price;
  /// Real and modelled seconds so far. They start with the pace of the passes.
  double Measured, Modelled = tuning::PriorSeconds;
  /// The share of the back end's time that writing the object adds.
  double ClosingShare = 0;
  double NextUpdate = 0;
};

} // namespace

Controller::Controller(ModuleState &S, ArrayRef<Unit> Units)
    : Costs(S.Costs), Kind(S.Heat.Kind), Deadline(S.Account.deadline()),
      IsReplay(!S.Policy->readsClock()), Recorders(S.Steer.recorders()),
      Results(Units.size()), Price(S.Result.Prices[SelectionStage]),
      Measured(tuning::PriorSeconds * S.Account.pace()) {
  for (auto [Index, U] : enumerate(Units)) {
    if (!U.Body)
      continue;
    Jobs[U.Body] = {Index, S.record(*U.Body).Entry, U.BackEndLevel, U.Tiers};
    if (Deadline && U.Tiers)
      Results[Index].Price = S.Policy->backEndPrice(Index);
  }
  // The compile that wrote the plan did not steer its back end either.
  if (IsReplay && none_of(Results, [](const GeneratedRegion &R) {
        return R.Price.has_value();
      }))
    Deadline.reset();
}

bool Controller::steers() const {
  return Deadline && any_of(Jobs, [](const auto &Entry) {
           return Entry.second.Range &&
                  !cast<Function>(Entry.first)->hasSection();
         });
}

void Controller::start(Module &M) {
  if (!Deadline)
    return;
  ClosingShare = M.debug_compile_units().empty()
                     ? tuning::ClosingShare
                     : tuning::ClosingShareWithDebugInfo;
  std::vector<std::pair<size_t, Function *>> Steered;
  for (Function &F : M) {
    auto Found = Jobs.find(&F);
    if (Found == Jobs.end() || F.isDeclarationForLinker())
      continue;
    Job &J = Found->second;
    // A program may rely on the order within a section that it names.
    if (F.hasSection())
      J.Range.reset();
    if (J.Range)
      Steered.emplace_back(J.Region, &F);
    else
      J.Predicted = Costs.backEnd(J.At, CodeSize::of(F));
  }
  sort(Steered, less_first());
  for (Function *F : make_second_range(Steered)) {
    M.getFunctionList().splice(M.end(), M.getFunctionList(), F);
    const Job &J = Jobs[F];
    Choices.emplace_back(*F, FunctionHeat(*F, J.Entry, Kind), Costs, *J.Range);
  }
}

void Controller::updatePrice() {
  double Left =
      (*Deadline - cpuSeconds() - ClosingShare * Measured) / (1 + ClosingShare);
  double Affordable = Left * Modelled / Measured;
  ArrayRef Rest = ArrayRef(Choices).drop_front(NextChoice);
  Price = priceWithin(Rest, Affordable);
  double Remaining = totalSeconds(Rest, Price);
  NextUpdate =
      Modelled + tuning::PriceUpdateShare * std::max(Affordable, Remaining);
}

void Controller::willGenerate(Function &F) {
  auto Found = Jobs.find(&F);
  if (!Deadline || Found == Jobs.end() || !Found->second.Range)
    return;
  Job &J = Found->second;
  if (!IsReplay && Modelled >= NextUpdate)
    updatePrice();
  std::optional<double> &Chosen = Results[J.Region].Price;
  Chosen = Chosen.value_or(Price);
  const BackEndChoice &Choice = Choices[NextChoice++];
  Choice.record(*Chosen);
  J.Predicted = Choice.seconds(*Chosen);
}

void Controller::didGenerate(Function &F, double Seconds) {
  auto Found = Jobs.find(&F);
  if (Found == Jobs.end())
    return;
  Results[Found->second.Region].Seconds = Seconds;
  Measured += Seconds;
  Modelled += Found->second.Predicted;
}

void Controller::finish(Module &M) {
  for (auto &Recorder : Recorders)
    Recorder->recordBackEnd(M, Results);
}

void rbc::steerBackEnd(ModuleState &S, ArrayRef<Unit> Units) {
  if (auto *Slot = S.Steer.backEndSlot();
      Slot && (S.Account.deadline() || !S.Steer.recorders().empty()))
    *Slot = std::make_unique<Controller>(S, Units);
}
