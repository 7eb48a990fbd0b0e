// Which issue slots and units are busy in which cycle.

#ifndef RBC_MACHINE_RESERVATIONTABLE_H
#define RBC_MACHINE_RESERVATIONTABLE_H

#include "rbc/Machine/Description.h"

namespace rbc::machine {

class ReservationTable {
public:
  explicit ReservationTable(const Description &MD)
      : MD(&MD), Columns(MD.Units.size() + 1) {}

  /// Books an issue slot in \p Cycle and the first free alternative of
  /// \p Class, which it returns. Books nothing, and returns null, if none is
  /// free.
  const Reservation *reserve(OpClass Class, unsigned Cycle);
  bool hasIssueSlot(unsigned Cycle) const {
    return busy(Cycle, 0) < MD->IssueWidth;
  }
  /// Drops the first \p Cycles cycles, so that the next becomes cycle 0.
  void advance(unsigned Cycles);

  /// Equal for tables with equal bookings.
  llvm::ArrayRef<uint8_t> bookings() const { return Busy; }

private:
  unsigned busy(unsigned Cycle, unsigned Column) const {
    size_t Cell = size_t(Cycle) * Columns + Column;
    return Cell < Busy.size() ? Busy[Cell] : 0;
  }
  void book(unsigned Cycle, unsigned Column);

  const Description *MD;
  /// The issue slots, and then each kind of unit.
  unsigned Columns;
  llvm::SmallVector<uint8_t, 32> Busy;
};

} // namespace rbc::machine

#endif
