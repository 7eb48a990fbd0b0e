// What is known of one branch before it runs.

#ifndef RBC_LIB_STATICPROFILE_BRANCHEVIDENCE_H
#define RBC_LIB_STATICPROFILE_BRANCHEVIDENCE_H

#include "Heuristics.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace rbc {

struct BranchEvidence {
  struct Mark {
    Heuristic By;
    unsigned Successor;
  };
  void add(Heuristic By, unsigned Successor, bool Applies = true) {
    if (Applies)
      Marks.push_back({By, Successor});
  }
  /// For what is true of a two-way branch as a whole.
  void addToBoth(Heuristic By, bool Applies = true) {
    add(By, 0, Applies);
    add(By, 1, Applies);
  }

  llvm::SmallVector<Mark, 48> Marks;
  /// Whether the features are among the marks, so that the trees apply.
  bool HasFeatures = false;
  /// A constant trip count, which decides the branch: successor Stay is taken
  /// this often for each time that the other is.
  std::optional<double> Trips;
  unsigned Stay = 0;
};

/// The factor by which the trees correct the odds of successor 0.
double oddsFromTrees(const BranchEvidence &Evidence);

} // namespace rbc

#endif
