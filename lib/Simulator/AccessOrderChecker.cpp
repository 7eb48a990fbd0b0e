#include "AccessOrderChecker.h"
#include "rbc/Machine/Listing.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace rbc::machine;

Error AccessOrderChecker::executed(const Executed &E) {
  const Instr &I = E.instr();
  if (E.Position == 0) {
    Accesses.clear();
    LastExitOrder = 0;
  }
  // An early load is allowed to be wrong.
  if (E.Accessed && I.SourceOrder && !I.Early)
    Accesses.push_back({&I, *E.Accessed});
  if (I.Op == Opcode::Branch)
    LastExitOrder = std::max(LastExitOrder, I.SourceOrder);
  if (!E.IsLast)
    return Error::success();

  // A speculated load counts only if the program gets to its old place.
  bool PassedAll =
      !E.In->Blocks[E.Block].Interval && !(E.IsTaken && I.Op == Opcode::Branch);
  for (auto [Position, Passed] : enumerate(Accesses))
    for (const Access &Hoisted : ArrayRef(Accesses).take_front(Position))
      if (Hoisted.I->SourceOrder > Passed.I->SourceOrder &&
          Hoisted.Address < Passed.Address + Passed.I->Width / 8 &&
          Passed.Address < Hoisted.Address + Hoisted.I->Width / 8 &&
          (Hoisted.I->Op == Opcode::Store || Passed.I->Op == Opcode::Store) &&
          (PassedAll || Hoisted.I->SourceOrder < LastExitOrder))
        return createStringError(
            "function '" + E.In->Source->getName() + "': '" +
            toString(*Hoisted.I, *E.In) + "' was moved above '" +
            toString(*Passed.I, *E.In) +
            "', but they touch the same bytes; either the program breaks the "
            "aliasing rules, or the schedule is wrong");
  return Error::success();
}
