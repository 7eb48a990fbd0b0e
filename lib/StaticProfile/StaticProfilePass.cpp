#include "Weights.h"
#include "rbc/ScevLite/ScevLite.h"
#include "rbc/StaticProfile/Passes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/ProfDataUtils.h"
#include <cmath>

using namespace llvm;
using namespace rbc;

/// Large enough for nine digits, and too small to pass for a scaled count.
constexpr double WeightSum = 1e9;

/// The chance to take the first successor, for each branch that is the one exit
/// of a loop whose trips ScevLite can count. It knows more loops than the
/// heuristics do, but costs too much to be one of them.
static DenseMap<const BasicBlock *, double>
countTrips(Function &F, FunctionAnalysisManager &FAM) {
  DenseMap<const BasicBlock *, double> Chances;
  const LoopInfo &Loops = FAM.getResult<LoopAnalysis>(F);
  ScevLite Recurrences(F, Loops, FAM.getResult<DominatorTreeAnalysis>(F));
  for (const Loop *L : Loops.getLoopsInPreorder()) {
    const BasicBlock *Exit = L->getExitingBlock();
    if (!Exit || succ_size(Exit) != 2 || Loops.getLoopFor(Exit) != L)
      continue;
    if (std::optional<uint64_t> Trips = Recurrences.getConstantTripCount(*L);
        Trips > 1U)
      Chances[Exit] =
          L->contains(*succ_begin(Exit)) ? 1 - 1.0 / *Trips : 1.0 / *Trips;
  }
  return Chances;
}

PreservedAnalyses StaticProfilePass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  DenseMap<const BasicBlock *, double> Counted;
  if (!Model.IsPlain)
    Counted = countTrips(F, FAM);
  Frequencies Estimate = Frequencies::compute(F, Model);
  bool Changed = false;
  for (BasicBlock &BB : F) {
    Instruction &Terminator = *BB.getTerminator();
    if (!canHaveWeights(Terminator) || hasProfMD(Terminator))
      continue;
    SmallVector<uint32_t> Weights;
    // An estimate cannot show that an edge is never taken, so no weight is 0.
    for (unsigned I : seq(Terminator.getNumSuccessors())) {
      double Chance = Estimate.probability(BB, I);
      if (auto It = Counted.find(&BB); It != Counted.end())
        Chance = I == 0 ? It->second : 1 - It->second;
      Weights.push_back(std::max(std::round(WeightSum * Chance), 1.0));
    }
    // Where there are counts, an estimate must not be taken for one.
    setBranchWeights(Terminator, Weights, /*IsExpected=*/F.hasProfileData());
    Changed = true;
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
