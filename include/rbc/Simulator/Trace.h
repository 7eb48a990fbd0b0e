// Writes a line for each instruction that runs.

#ifndef RBC_SIMULATOR_TRACE_H
#define RBC_SIMULATOR_TRACE_H

#include "rbc/Simulator/Observer.h"

namespace rbc::machine {

class TraceWriter : public Observer {
public:
  explicit TraceWriter(llvm::raw_ostream &OS) : OS(OS) {}
  ~TraceWriter() override { endLine(); }

  llvm::Error executed(const Executed &E) override;
  void libraryTouched(MemoryRange Range, const StallCycles &) override;

private:
  void endLine();

  llvm::raw_ostream &OS;
  /// A call's line stays open for the ranges that the library touches.
  bool IsLineOpen = false, HasRanges = false;
};

} // namespace rbc::machine

#endif
