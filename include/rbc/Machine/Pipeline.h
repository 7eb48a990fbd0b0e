// When does each instruction issue? The processor issues in order, and holds
// an instruction until its operands and a unit are there.

#ifndef RBC_MACHINE_PIPELINE_H
#define RBC_MACHINE_PIPELINE_H

#include "rbc/Machine/Code.h"
#include "rbc/Machine/ReservationTable.h"

namespace rbc::machine {

class Pipeline {
public:
  struct Issue {
    int Cycle;
    /// The cycles just before it in which nothing issued, by cause.
    unsigned BranchStalls, OperandStalls, UnitStalls;
    const Reservation *Units;
  };

  /// An idle pipeline, which can issue in cycle 0.
  explicit Pipeline(const Description &MD) : MD(&MD), Table(MD) {}

  Issue issue(const Instr &I);
  /// The last instruction was a taken branch, jump, call or return.
  void redirect();
  /// Forgets the past, so that the next cycle in which anything could issue
  /// becomes cycle 0.
  void rebase();
  /// The cycle of the latest issue. Negative at first, or after a rebase.
  int lastCycle() const { return Last; }

  /// After a rebase, pipelines that will behave alike have equal keys.
  std::string key() const;

private:
  int readyAt(Reg R) const;

  const Description *MD;
  ReservationTable Table;
  /// The cycle from which each recently written register can be read.
  llvm::SmallVector<std::pair<Reg, int>, 8> InFlight;
  int Last = -1, Earliest = 0;
};

} // namespace rbc::machine

#endif
