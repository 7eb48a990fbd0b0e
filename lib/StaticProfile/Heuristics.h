// The evidence from which a branch without weights is estimated.

#ifndef RBC_LIB_STATICPROFILE_HEURISTICS_H
#define RBC_LIB_STATICPROFILE_HEURISTICS_H

#include "llvm/ADT/StringRef.h"

namespace rbc {

/// A fact about one successor of a branch. The heuristics come first, and have
/// a probability each. The rest are features, which only the trees read.
enum class Heuristic : uint8_t {
#define HEURISTIC(Id, Name, Start, Probability) Id,
#include "Heuristics.def"
#define FEATURE(Id) Id,
#include "Features.def"
  End
};

/// As print<rbc-branches> spells it. Empty for a feature.
llvm::StringRef heuristicName(Heuristic H);

} // namespace rbc

#endif
