// Runs jobs side by side, each in a process of its own. A module then has its
// own clock, and its memory goes back to the system when it is done.

#ifndef RBC_TOOLS_WORKERS_H
#define RBC_TOOLS_WORKERS_H

#include "llvm/Support/Error.h"
#include <functional>

namespace rbc {

struct Job {
  std::string Name;
  /// The memory that it is expected to need.
  uint64_t Bytes = 0;
  /// Runs in the worker. What it prints to the stream is its result.
  std::function<llvm::Error(llvm::raw_ostream &)> Work;
  /// These run in the tool, before and after. The second is given the result
  /// and the CPU seconds that the job took.
  std::function<void()> WillStart;
  std::function<llvm::Error(llvm::StringRef, double)> DidFinish;
};

struct WorkerLimits {
  unsigned Processes = 1;
  /// A job that needs more than this runs alone.
  uint64_t Bytes = UINT64_MAX;
};

/// Starts \p Jobs in their order, and none after one has failed. On a terminal
/// it shows \p Activity and how far that has come.
llvm::Error runJobs(llvm::ArrayRef<Job> Jobs, WorkerLimits Limits,
                    llvm::StringRef Activity);

/// The CPU time of this process and of its children that have ended.
double totalCPUSeconds();

} // namespace rbc

#endif
