#include "rbc/Simulator/Trace.h"
#include "rbc/Machine/Listing.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace rbc::machine;

void TraceWriter::endLine() {
  if (std::exchange(IsLineOpen, false))
    OS << '\n';
}

static void printEvent(raw_ostream &OS, const Executed &E) {
  const Instr &I = E.instr();
  if (E.Accessed)
    OS << "access " << *E.Accessed;
  else if (I.Op == Opcode::Branch)
    OS << (E.IsTaken ? "taken " : "not-taken ") << *E.Target;
  else if (E.Target)
    OS << (I.isIndirect() ? "indirect " : "return ") << *E.Target;
  else if (E.IsTaken)
    OS << "direct";
}

/// A name in the program may hold a tab or a line break.
static std::string asField(std::string Text) {
  std::replace_if(Text.begin(), Text.end(), isSpace, ' ');
  return Text;
}

Error TraceWriter::executed(const Executed &E) {
  const Instr &I = E.instr();
  auto Name = [](Operand O) {
    return O.readsRegister() ? registerName(*O.readsRegister()) : "-";
  };
  endLine();
  OS << E.Address << '\t' << nameOf(I.Class) << '\t'
     << join(map_range(I.results(), registerName), ",") << '\t'
     << join(map_range(I.sources(), Name), ",") << '\t';
  printEvent(OS, E);
  OS << '\t' << E.Library << '\t' << asField(toString(I, *E.In)) << '\t'
     << E.Cycle << '\t' << asField(sourceLine(I)) << '\t';
  IsLineOpen = true;
  HasRanges = false;
  return Error::success();
}

void TraceWriter::libraryTouched(MemoryRange Range, const StallCycles &) {
  OS << (std::exchange(HasRanges, true) ? "," : "")
     << (Range.IsWrite ? "write " : "read ") << Range.Address << ' '
     << Range.Bytes;
}
