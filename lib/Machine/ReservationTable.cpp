#include "rbc/Machine/ReservationTable.h"

using namespace llvm;
using namespace rbc::machine;

void ReservationTable::book(unsigned Cycle, unsigned Column) {
  size_t Cell = size_t(Cycle) * Columns + Column;
  if (Cell >= Busy.size())
    Busy.resize(Cell + 1);
  ++Busy[Cell];
}

const Reservation *ReservationTable::reserve(OpClass Class, unsigned Cycle) {
  if (!hasIssueSlot(Cycle))
    return nullptr;
  auto IsFree = [&](UnitUse U) {
    return busy(Cycle + U.Cycle, U.Unit + 1) < MD->Units[U.Unit].Count;
  };
  for (const Reservation &Uses : MD->operation(Class).Alternatives) {
    if (!all_of(Uses, IsFree))
      continue;
    book(Cycle, 0);
    for (UnitUse U : Uses)
      book(Cycle + U.Cycle, U.Unit + 1);
    return &Uses;
  }
  return nullptr;
}

void ReservationTable::advance(unsigned Cycles) {
  size_t Cells = std::min(Busy.size(), size_t(Cycles) * Columns);
  Busy.erase(Busy.begin(), Busy.begin() + Cells);
}
