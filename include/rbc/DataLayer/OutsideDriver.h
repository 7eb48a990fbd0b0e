// Lets a program that the compiler starts steer the compile.

#ifndef RBC_DATALAYER_OUTSIDEDRIVER_H
#define RBC_DATALAYER_OUTSIDEDRIVER_H

#include "rbc/Plan/Hook.h"

namespace rbc {

/// A hook that runs the `driver` option's command for each module. If the
/// driver fails, the module's context gets an error.
std::shared_ptr<Hook> outsideDriver(const Options &Opts);

} // namespace rbc

#endif
