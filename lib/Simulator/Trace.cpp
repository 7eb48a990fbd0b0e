// Writes a line for each instruction that runs.

#include "AddressSpace.h"
#include "Timing.h"
#include "rbc/Machine/Listing.h"
#include "rbc/Simulator/Heap.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace rbc::machine;

void Timing::trace(const Path &P, const uint64_t *Addresses, uint64_t Target) {
  heap::Scope Own(heap::Scope::Simulator);
  raw_ostream &OS = *Opts.Trace;
  auto Name = [](Operand O) {
    return O.readsRegister() ? registerName(*O.readsRegister()) : "-";
  };
  for (auto [Position, I] : enumerate(P.Code)) {
    OS << (P.Last + 1 - P.Code.size() + Position) * InstructionBytes << '\t'
       << nameOf(I.Class) << '\t'
       << join(map_range(I.results(), registerName), ",") << '\t'
       << join(map_range(I.sources(), Name), ",") << '\t';
    bool IsTaken = P.IsTaken && &I == &P.Code.back();
    if (I.isAccess() && *Addresses++ != space::Nullified)
      OS << "access " << physicalAddress(Addresses[-1]);
    else if (I.Op == Opcode::Branch)
      OS << (IsTaken ? "taken " : "not-taken ")
         << BlockAddresses.at(&P.In->Blocks[I.Target]) * InstructionBytes;
    else if (I.isIndirect())
      OS << "indirect " << Target;
    else if (IsTaken)
      OS << "direct";
    OS << '\t';
    if (I.isCall() && !P.Library.empty())
      OS << P.Library;
    else if (I.isCall() && I.isIndirect() && !space::contains(Target))
      OS << Loaded.libraryName(Target);
    OS << '\t' << toString(I, *P.In) << '\n';
  }
}
