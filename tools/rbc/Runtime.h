// How a program with counters reports to `rbc run`.

#ifndef RBC_TOOLS_RBC_RUNTIME_H
#define RBC_TOOLS_RBC_RUNTIME_H

namespace rbc {

/// Names the folder in which each process leaves its raw profiles.
constexpr char CountsVariable[] = "RBC_COUNTS";
/// In that folder. Gets a line `PROCESS-ID CPU-NANOSECONDS` for each profile.
constexpr char TimesFile[] = "times";

} // namespace rbc

#endif
