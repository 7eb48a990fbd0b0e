//   prescan each module, if there is a budget to share
//   share the budget by one price for all their regions
//   compile each module within its share, the largest first
//
// With a budget in seconds, each share is corrected by what the earlier modules
// really took. No module stays in memory between the steps.

#include "Program.h"
#include "rbc/Options/Notes.h"
#include "rbc/Plan/PlanFile.h"
#include "rbc/Report/Report.h"
#include "rbc/Steering/Follower.h"
#include "rbc/Steering/Recorder.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace rbc;

/// A worker's peak memory, from the size of its bitcode.
static constexpr uint64_t BytesPerWorker = 80 << 20, BytesPerInputByte = 40;

static uint64_t memoryFor(const Compilation &C) {
  uint64_t Size = 0;
  // The worker reports a file that cannot be read.
  std::ignore = sys::fs::file_size(C.Input, Size);
  return BytesPerWorker + BytesPerInputByte * Size;
}

Error rbc::compile(const Compilation &C, const Options &Opts,
                   const SteeringConfig &Config) {
  LLVMContext Context;
  Expected<std::unique_ptr<Module>> M = readModule(C.Input, Context);
  if (!M)
    return M.takeError();
  Expected<std::unique_ptr<TargetMachine>> TM = createTargetMachine(**M);
  if (!TM)
    return TM.takeError();
  std::unique_ptr<BackEndController> Controller;
  SteeringConfig WithBackEnd = Config;
  WithBackEnd.BackEndSlot = &Controller;
  if (Error E = optimise(**M, **TM, C.Passes, Opts, WithBackEnd))
    return E;
  return C.Output.empty()
             ? Error::success()
             : writeModule(**M, **TM, C.Kind, C.Output, Controller.get());
}

/// Returns the plan that \p Opts ask for, instead of writing it.
static Expected<ProgramPlan> compileAndRecord(const Compilation &C,
                                              Options Opts,
                                              SteeringConfig Config,
                                              bool Records) {
  ProgramPlan Recorded;
  if (Records)
    Config.Recorders.push_back(
        std::make_shared<PlanRecorder>(Opts, [&](ProgramPlan P) {
          Recorded = std::move(P);
          return Error::success();
        }));
  Opts.WritePlan = Opts.Report = "";
  if (Error E = compile(C, Opts, Config))
    return E;
  return Recorded;
}

Expected<ProgramPlan> rbc::prescan(StringRef Input, const Options &Opts) {
  Options Scan = Opts;
  // The price decides; this only has to be a budget that does not run out.
  Scan.TimeBudget = {Budget::Seconds, 1e6};
  Scan.Report = Scan.FollowPlan = Scan.Driver = "";
  Compilation C;
  C.Input = Input;
  SteeringConfig Config;
  Config.Fixed = directionsAtPrice(HighestPrice);
  return compileAndRecord(C, Scan, Config,
                          /*Records=*/true);
}

Job rbc::planningJob(std::string Name,
                     std::function<Expected<ProgramPlan>()> Make,
                     ModulePlan &Result) {
  Job J;
  J.Name = std::move(Name);
  J.Work = [Make = std::move(Make)](raw_ostream &OS) {
    Expected<ProgramPlan> P = Make();
    if (P)
      printPlan(*P, Detail::WithGraphs, OS);
    return P.takeError();
  };
  J.DidFinish = [&Result](StringRef Text, double) {
    Expected<ProgramPlan> P = toPlan(parseJSON(Text));
    if (P && !P->Modules.empty())
      Result = std::move(P->Modules.front());
    return P.takeError();
  };
  return J;
}

static std::string describe(double Amount, Budget::Unit In) {
  return In == Budget::Seconds ? formatv("{0:f0}ms", 1000 * Amount)
                               : formatv("{0:f1}%", 100 * Amount);
}

void rbc::printRange(const ProgramBudget &Shares, Budget::Unit In,
                     double Used) {
  std::string Range = "this build can take from about " +
                      describe(Shares.MinAmount + Used, In) + " to " +
                      describe(Shares.MaxAmount + Used, In);
  if (Shares.AutoAmount)
    Range += "; budget=auto would take about " +
             describe(*Shares.AutoAmount + Used, In);
  printNote(Range);
}

ProgramBudget rbc::shareOrWarn(ArrayRef<ModulePlan> Summaries, Budget Limit,
                               double Used) {
  Limit.Amount = std::max(Limit.Amount - Used, 0.0);
  ProgramBudget Shares = shareBudget(Summaries, Limit);
  if (Shares.MinAmount > Limit.Amount)
    printNote("the budget is below the least that the program needs, about " +
              describe(Shares.MinAmount + Used, Limit.In));
  return Shares;
}

namespace {

/// Hands out what is left of a budget in seconds.
class BudgetPool {
public:
  BudgetPool(double Seconds, double Planned)
      : Seconds(Seconds), Unstarted(Planned) {}

  /// The budget that makes a module take its part of what is left.
  double draw(double Planned) {
    double Left = std::max(
        Seconds - totalCPUSeconds() - Outstanding / CorrectionFactor, 0.0);
    double Amount = Unstarted > 0 ? CorrectionFactor * Left *
                                        std::min(Planned / Unstarted, 1.0)
                                  : 0;
    Unstarted -= Planned;
    Outstanding += Amount;
    return Amount;
  }

  void settle(double Amount, double Taken) {
    Outstanding -= Amount;
    Granted += Amount;
    Spent += Taken;
    CorrectionFactor =
        std::clamp(Granted / Spent, 1 / MaxCorrection, MaxCorrection);
  }

private:
  static constexpr double MaxCorrection = 1.25;

  double Seconds, Unstarted;
  double Outstanding = 0, Granted = 0, Spent = 0;
  /// How much budget it has taken to make modules spend a second.
  double CorrectionFactor = 1;
};

} // namespace

static bool hasBudgetToShare(const Options &Opts) {
  Budget Limit = Opts.TimeBudget;
  return !Opts.UniformLevel && Opts.FollowPlan.empty() &&
         (Limit.In == Budget::Seconds ||
          (Limit.In == Budget::Share && Limit.Amount < 1));
}

static Expected<std::vector<double>>
allot(ArrayRef<Compilation> Modules, const Options &Opts, WorkerLimits Limits) {
  std::vector<ModulePlan> Summaries(Modules.size());
  std::vector<Job> Jobs;
  for (auto [C, Summary] : zip(Modules, Summaries)) {
    Jobs.push_back(planningJob(
        C.Input, [&, &C = C] { return prescan(C.Input, Opts); }, Summary));
    Jobs.back().Bytes = memoryFor(C);
  }
  if (Error E = runJobs(Jobs, Limits, "Prescanning"))
    return E;
  bool IsClocked = Opts.TimeBudget.In == Budget::Seconds;
  return shareOrWarn(Summaries, Opts.TimeBudget,
                     IsClocked ? totalCPUSeconds() : 0)
      .Amounts;
}

Error rbc::compileProgram(std::vector<Compilation> Modules, const Options &Opts,
                          WorkerLimits Limits) {
  stable_sort(Modules, [](const Compilation &A, const Compilation &B) {
    return memoryFor(A) > memoryFor(B);
  });
  // A plan is read once, for all workers.
  Options Used = Opts;
  SteeringConfig Config;
  if (!Used.FollowPlan.empty())
    if (Error E = followPlan(Used).moveInto(Config.Follower))
      return E;
  Used.FollowPlan.clear();
  std::vector<double> Amounts;
  if (hasBudgetToShare(Opts))
    if (Error E = allot(Modules, Opts, Limits).moveInto(Amounts))
      return E;

  bool Records = !Used.WritePlan.empty() || !Used.Report.empty();
  ProgramPlan Whole{Used.Given, std::nullopt,
                    std::vector<ModulePlan>(Modules.size())};
  BudgetPool Pool(Used.TimeBudget.Amount, sum_of(Amounts));
  std::vector<Job> Jobs;
  for (size_t I : seq(Modules.size())) {
    auto Compile = [&, I] {
      if (!Amounts.empty())
        Config.Fixed = {Amounts[I], std::nullopt};
      return compileAndRecord(Modules[I], Used, Config, Records);
    };
    Job &J = Jobs.emplace_back(
        planningJob(Modules[I].Input, Compile, Whole.Modules[I]));
    J.Bytes = memoryFor(Modules[I]);
    if (Amounts.empty() || Used.TimeBudget.In != Budget::Seconds)
      continue;
    J.WillStart = [&, I] { Amounts[I] = Pool.draw(Amounts[I]); };
    J.DidFinish = [&, I, Keep = J.DidFinish](StringRef Result, double Seconds) {
      Pool.settle(Amounts[I], Seconds);
      return Keep(Result, Seconds);
    };
  }
  if (Error E = runJobs(Jobs, Limits, "Compiling"))
    return E;
  return publish(Whole, Used);
}
