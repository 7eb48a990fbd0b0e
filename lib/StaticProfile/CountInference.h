// Reads a function's weights as counts, and infers the counts that are missing.

#ifndef RBC_LIB_STATICPROFILE_COUNTINFERENCE_H
#define RBC_LIB_STATICPROFILE_COUNTINFERENCE_H

#include "rbc/StaticProfile/Frequencies.h"
#include <optional>

namespace rbc {

struct CountSource {
  double Calls;    ///< The function's entry count.
  bool IsFrontEnd; ///< Weights are one too high, and some branches have none.
  /// Over all counters of the profile.
  double LargestCount, TotalCount;
};

/// The counts of \p F, divided by its calls, or by 1 if it has none. Gives
/// nothing if the weights cannot be counts, as after inlining.
std::optional<Frequencies> inferCounts(const llvm::Function &F,
                                       const CountSource &Source);

} // namespace rbc

#endif
