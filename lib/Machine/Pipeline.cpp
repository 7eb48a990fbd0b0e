#include "rbc/Machine/Pipeline.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace rbc::machine;

int Pipeline::readyAt(Reg R) const {
  for (auto [Written, Cycle] : InFlight)
    if (Written == R)
      return Cycle;
  return 0;
}

Pipeline::Issue Pipeline::issue(const Instr &I) {
  const Operation &Op = MD->operation(I.Class);
  int Ready = Earliest;
  for (auto [Position, O] : enumerate(I.sources()))
    if (std::optional<Reg> R = O.readsRegister())
      Ready = std::max(Ready, readyAt(*R) - int(Op.readCycle(Position)));
  // Writes to one register complete in order.
  for (Reg R : I.results())
    Ready = std::max(Ready, readyAt(R) - int(Op.Latency));

  int Cycle = Ready;
  const Reservation *Units;
  while (!(Units = Table.reserve(I.Class, Cycle)))
    ++Cycle;
  erase_if(InFlight, [&](std::pair<Reg, int> Write) {
    return Write.second <= Cycle || is_contained(I.results(), Write.first);
  });
  for (Reg R : I.results())
    InFlight.push_back({R, Cycle + Op.Latency});

  auto EmptyCycles = [&](int From, int To) -> unsigned {
    return std::max(0, To - std::max(From, Last + 1));
  };
  Issue Result{Cycle, EmptyCycles(Last, Earliest), EmptyCycles(Earliest, Ready),
               EmptyCycles(Ready, Cycle), Units};
  Last = Earliest = Cycle;
  return Result;
}

void Pipeline::redirect() {
  Earliest = Last + MD->operation(OpClass::Branch).Latency + MD->BranchSlots;
}

void Pipeline::rebase() {
  int Shift = Earliest + !Table.hasIssueSlot(Earliest);
  Table.advance(Shift);
  for (int &Cycle : make_second_range(InFlight))
    Cycle -= Shift;
  erase_if(InFlight, [](auto Write) { return Write.second <= 0; });
  sort(InFlight);
  Last -= Shift;
  Earliest = 0;
}

std::string Pipeline::key() const {
  std::string Key;
  raw_string_ostream OS(Key);
  OS << Last;
  for (auto [R, Cycle] : InFlight)
    OS << ' ' << R << ' ' << Cycle;
  OS << ';' << toStringRef(Table.bookings());
  return Key;
}
