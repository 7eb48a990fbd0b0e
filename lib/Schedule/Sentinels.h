// Saves the checks of deferred loads that other instructions can do.

#ifndef RBC_LIB_SCHEDULE_SENTINELS_H
#define RBC_LIB_SCHEDULE_SENTINELS_H

#include "rbc/Machine/Code.h"

namespace rbc::machine {

/// Leaves each Check of a load to a reader of that load, if there is one with
/// no exit or effect in between. The order of \p B must be final. Gives whether
/// it changed.
bool foldChecks(Block &B);

} // namespace rbc::machine

#endif
