// Lets a program that the compiler starts steer the compile.

#ifndef RBC_DATALAYER_OUTSIDEDRIVER_H
#define RBC_DATALAYER_OUTSIDEDRIVER_H

#include "rbc/Plan/Advisor.h"

namespace rbc {

/// An advisor that runs the `driver` option's command for each module. If the
/// driver fails, the module's context gets an error.
std::shared_ptr<Advisor> outsideDriver(const Options &Opts);

} // namespace rbc

#endif
