// Hoists values that change only on a loop's rare paths.

#ifndef RBC_FREQUENTPATHLICM_FREQUENTPATHLICM_H
#define RBC_FREQUENTPATHLICM_FREQUENTPATHLICM_H

#include "llvm/IR/PassManager.h"

namespace rbc {

struct FrequentPathLICMOptions {
  /// Hoist whole dependent chains, not only their first instruction.
  bool Chains = true;
  /// The probability from which one side of a branch is the only frequent one.
  double LikelyProbability = 0.8;
  /// The share of a path's cost that must be gained to justify copying it.
  double GainWorthACopy = 0.1;
  /// The loop vectoriser runs later, so it pays to leave it a simple loop.
  bool BeforeVectorizer = false;
};

/// Needs no other pass first, and keeps branch weights true.
class FrequentPathLICMPass : public llvm::PassInfoMixin<FrequentPathLICMPass> {
public:
  /// The name of the pass in pipelines and in remarks.
  static constexpr char Name[] = "fplicm";

  explicit FrequentPathLICMPass(FrequentPathLICMOptions Options = {})
      : Options(Options) {}

  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);

private:
  FrequentPathLICMOptions Options;
};

} // namespace rbc

#endif
