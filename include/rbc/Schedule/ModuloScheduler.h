// Starts a loop's iterations at a fixed interval, before earlier ones are done.

#ifndef RBC_SCHEDULE_MODULOSCHEDULER_H
#define RBC_SCHEDULE_MODULOSCHEDULER_H

#include "rbc/Schedule/LoopBody.h"

namespace rbc::machine {

// Lower bounds on the interval: by the busiest resource, and by the slowest
// cycle of dependences.
unsigned resourceBound(const LoopBody &Body, const Description &MD);
unsigned recurrenceBound(const LoopBody &Body);

struct ModuloSchedule {
  int Interval;
  /// By node: its cycle in iteration 0, and which of its class's reservations
  /// it takes.
  std::vector<int> Time;
  std::vector<uint8_t> Alternative;
};

/// Returns nothing if it finds no schedule, although there may be one.
/// \p Interval is at least the recurrence bound.
std::optional<ModuloSchedule>
scheduleModulo(const LoopBody &Body, unsigned Interval, const Description &MD);

/// The most values of \p File that are live at once, apart from invariant ones.
unsigned registersNeeded(const LoopBody &Body, const ModuloSchedule &Schedule,
                         RegFile File);

} // namespace rbc::machine

#endif
