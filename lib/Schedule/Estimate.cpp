// A block may have to wait for the results of the one before it, as in a loop
// with a recurrence. So each block is timed after its likeliest predecessor.

#include "rbc/Schedule/Estimate.h"
#include "rbc/Machine/Pipeline.h"

using namespace llvm;
using namespace rbc::machine;

/// Runs \p B on \p Machine. For each way out, calls \p Leave with its target,
/// its probability, and the pipeline just after it.
template <typename LeaveT>
static void forEachExit(const Block &B, Pipeline Machine, LeaveT Leave) {
  double Reach = 1;
  for (const Instr &I : B.Code) {
    Machine.issue(I);
    double Probability = I.endsBlock() ? Reach : Reach * I.Probability;
    if (Probability > 0) {
      Pipeline Taken = Machine;
      Taken.redirect();
      Leave(I.isCall() ? NoBlock : I.Target, Probability, std::move(Taken));
    }
    Reach -= Probability;
  }
  if (Reach > 0)
    Leave(B.Next, Reach, std::move(Machine));
}

/// At least the rarer way of each branch is mispredicted.
static double mispredictionsIn(const Block &B) {
  double Reach = 1, Wrong = 0;
  for (const Instr &I : B.Code) {
    Wrong += Reach * std::min(I.Probability, 1 - I.Probability);
    Reach *= 1 - I.Probability;
  }
  return Wrong;
}

double rbc::machine::cyclesPerCall(const Routine &R, const Description &MD) {
  struct Predecessor {
    double Flow;
    Pipeline State;
  };
  std::vector<Predecessor> Likeliest(R.Blocks.size(), {0, Pipeline(MD)});
  for (const Block &B : R.Blocks)
    forEachExit(
        B, Pipeline(MD), [&](unsigned To, double Probability, Pipeline State) {
          if (To == NoBlock || B.Frequency * Probability <= Likeliest[To].Flow)
            return;
          State.rebase();
          Likeliest[To] = {B.Frequency * Probability, std::move(State)};
        });

  double Penalty = MD.Predicts == Predictor::Perfect ? 0 : MD.MispredictPenalty;
  double Total = 0;
  for (auto [B, From] : zip_equal(R.Blocks, Likeliest)) {
    double Cycles = Penalty * mispredictionsIn(B);
    forEachExit(B, From.State,
                [&, Start = From.State.lastCycle()](
                    unsigned, double Probability, const Pipeline &End) {
                  Cycles += Probability * (End.lastCycle() - Start);
                });
    Total += B.Frequency * Cycles;
  }
  return Total;
}
