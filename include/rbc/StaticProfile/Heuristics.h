// The evidence from which a branch without weights is estimated.

#ifndef RBC_STATICPROFILE_HEURISTICS_H
#define RBC_STATICPROFILE_HEURISTICS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace rbc {

enum class Heuristic : uint8_t {
#define HEURISTIC(Id, Name, Start, Probability) Id,
#include "rbc/StaticProfile/Heuristics.def"
};

llvm::StringRef heuristicName(Heuristic H);
/// The odds p / (1 - p) of each heuristic, from Heuristics.def.
llvm::ArrayRef<double> defaultOdds();

struct BranchModel {
  /// Only back edges are favoured; all others are even.
  bool IsPlain = false;
  llvm::ArrayRef<double> Odds = defaultOdds();
};

} // namespace rbc

#endif
