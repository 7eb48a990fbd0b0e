// Predicts how long finished machine code will run.

#ifndef RBC_SCHEDULE_ESTIMATE_H
#define RBC_SCHEDULE_ESTIMATE_H

#include "rbc/Machine/Code.h"

namespace rbc::machine {

/// A feature must save this share of a function's cycles, since the estimate
/// does not see the cache misses that it adds.
constexpr double MinFeatureSaving = 0.03;

/// The mean cycles of one call of \p R, by its frequencies. They include
/// mispredictions, but neither cache misses nor callees.
double cyclesPerCall(const Routine &R, const Description &MD);

} // namespace rbc::machine

#endif
