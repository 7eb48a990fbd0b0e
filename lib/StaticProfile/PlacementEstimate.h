// The frequencies that decide where counters go.

#ifndef RBC_LIB_STATICPROFILE_PLACEMENTESTIMATE_H
#define RBC_LIB_STATICPROFILE_PLACEMENTESTIMATE_H

#include "rbc/StaticProfile/Frequencies.h"

namespace rbc::frozen {

/// Gives the same result in every release of rbc.
Frequencies estimate(const llvm::Function &F);

} // namespace rbc::frozen

#endif
