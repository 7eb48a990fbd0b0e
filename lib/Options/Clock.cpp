#include "rbc/Options/Clock.h"
#include "llvm/Support/Process.h"

double rbc::cpuSeconds() {
  llvm::sys::TimePoint<> Now;
  std::chrono::nanoseconds User, System;
  llvm::sys::Process::GetTimeUsage(Now, User, System);
  return std::chrono::duration<double>(User + System).count();
}
