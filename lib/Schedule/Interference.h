// Which virtual registers cannot share a physical one, and what each choice
// of a register costs.

#ifndef RBC_LIB_SCHEDULE_INTERFERENCE_H
#define RBC_LIB_SCHEDULE_INTERFERENCE_H

#include "rbc/Schedule/Liveness.h"
#include <bitset>

namespace rbc::machine {

/// Physical registers of one file, by index.
using RegisterSet = std::bitset<MaxRegistersPerFile>;

/// Costs are in instructions per call of the routine.
struct LiveRange {
  struct CopyHint {
    Reg Other;
    double Weight;
  };

  /// Virtual registers of the same file, each once.
  llvm::SmallVector<Reg, 0> Neighbours;
  RegisterSet Forbidden;
  /// The registers that it is copied from or to.
  llvm::SmallVector<CopyHint, 1> CopyHints;
  /// Of keeping it in memory; 0 if the code never names it.
  double SpillCost = 0;
  /// Of saving and restoring it around the calls that it lives across.
  double SaveCost = 0;
};

/// Indexed by register. Fails if too many pairs interfere.
llvm::Expected<std::vector<LiveRange>>
findLiveRanges(const Routine &R, const Liveness &Live, const Convention &Calls);

} // namespace rbc::machine

#endif
