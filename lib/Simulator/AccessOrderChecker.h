// Checks the scheduler's alias analysis against the addresses of a real run.

#ifndef RBC_LIB_SIMULATOR_ACCESSORDERCHECKER_H
#define RBC_LIB_SIMULATOR_ACCESSORDERCHECKER_H

#include "rbc/Simulator/Observer.h"

namespace rbc::machine {

/// Fails if a store and another access that have changed places in a block
/// touch the same byte. It asks no analysis, so it shares no mistake with one.
class AccessOrderChecker : public Observer {
public:
  llvm::Error executed(const Executed &E) override;

private:
  struct Access {
    const Instr *I;
    uint64_t Address;
  };

  /// In the current pass through a block.
  llvm::SmallVector<Access, 32> Accesses;
  unsigned LastExitOrder = 0;
};

} // namespace rbc::machine

#endif
