// The function attributes by which rbc-sim tells the manager of its back end.

#ifndef RBC_OPTIONS_MACHINETARGET_H
#define RBC_OPTIONS_MACHINETARGET_H

namespace rbc {

/// rbc-sim's back end will compile the function, and not the host's.
constexpr char MachineAttribute[] = "rbc-machine";
/// That back end will also turn branches into guards, or pipeline loops.
constexpr char PredicatedAttribute[] = "rbc-predicated";
constexpr char PipelinedAttribute[] = "rbc-pipelined";

} // namespace rbc

#endif
