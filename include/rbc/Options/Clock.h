// The clock that budgets and reports go by.

#ifndef RBC_OPTIONS_CLOCK_H
#define RBC_OPTIONS_CLOCK_H

namespace rbc {

/// The CPU time of this process so far.
double cpuSeconds();

} // namespace rbc

#endif
