#include "Weights.h"
#include "rbc/StaticProfile/Passes.h"
#include "llvm/IR/ProfDataUtils.h"
#include <cmath>

using namespace llvm;
using namespace rbc;

/// Large enough for nine digits, and too small to pass for a scaled count.
constexpr double WeightSum = 1e9;

PreservedAnalyses StaticProfilePass::run(Function &F,
                                         FunctionAnalysisManager &) {
  Frequencies Estimate = Frequencies::compute(F, Model);
  bool Changed = false;
  for (BasicBlock &BB : F) {
    Instruction &Terminator = *BB.getTerminator();
    if (!canHaveWeights(Terminator) || hasProfMD(Terminator))
      continue;
    SmallVector<uint32_t> Weights;
    // A weight of 0 would claim more than an estimate can know.
    for (unsigned I : seq(Terminator.getNumSuccessors()))
      Weights.push_back(
          std::max(std::round(WeightSum * Estimate.probability(BB, I)), 1.0));
    // Where there are counts, an estimate must not be taken for one.
    setBranchWeights(Terminator, Weights, /*IsExpected=*/F.hasProfileData());
    Changed = true;
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
