// Runs a command, and reads the counts that its processes leave.

#ifndef RBC_TOOLS_RBC_COLLECT_H
#define RBC_TOOLS_RBC_COLLECT_H

#include "rbc/Learning/CounterMap.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace rbc {

struct CountedObject {
  CounterMap Map;
  std::vector<uint64_t> Counters;
};

struct Collection {
  /// As waitpid gives it.
  int WaitStatus = 0;
  std::vector<CountedObject> Objects;
  /// The CPU time of the processes that left counts.
  double Seconds = 0;
};

/// \p Command ends in a null pointer. It has this process's streams, and gets
/// the signals that are sent to this process. Fails only if it did not start.
llvm::Expected<Collection> runAndCollect(char *const *Command);

} // namespace rbc

#endif
