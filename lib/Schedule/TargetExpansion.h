// Lengthens superblocks after allocation, when it is possible to copy what the
// IR cannot: epilogues, the heads of loops, and an interpreter's dispatch.

#ifndef RBC_LIB_SCHEDULE_TARGETEXPANSION_H
#define RBC_LIB_SCHEDULE_TARGETEXPANSION_H

#include "rbc/Machine/Code.h"

namespace rbc::machine {

/// Appends to each block copies of the short blocks that it goes on to at least
/// \p MinFrequency times per call. A higher level copies longer blocks.
void expandTargets(Routine &R, double MinFrequency, Level OfFunction);

} // namespace rbc::machine

#endif
