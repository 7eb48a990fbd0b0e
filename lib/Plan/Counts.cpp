#include "rbc/Plan/Counts.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/ProfileSummary.h"

using namespace llvm;
using namespace rbc;

bool CountSummary::isUsable() const {
  constexpr uint64_t HighestCutoff = ProfileSummary::Scale - 1;
  return !Cutoffs.empty() &&
         all_of(Cutoffs, [](const auto &Row) { return Row.size() == 3; }) &&
         is_sorted(Cutoffs) && Cutoffs.back().front() == HighestCutoff;
}
