#include "rbc/Report/Report.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;
using namespace rbc;

/// The colours in Graphviz's scheme `set312`.
static constexpr unsigned NumColours = 12;

/// Graphviz reads both backslashes and HTML's entities in a quoted string.
static std::string escape(StringRef Text) {
  std::string Result;
  for (unsigned char C : Text)
    if (C < ' ')
      Result += ' ';
    else if (C == '&')
      Result += "&amp;";
    else
      Result.append(C == '"' || C == '\\', '\\') += char(C);
  return Result;
}

static void printRegion(const RecordedRegion &R, raw_ostream &OS) {
  OS << "  subgraph cluster_" << R.Part << " {\n    label=\"part " << R.Part
     << ", level " << unsigned(R.At) << "\\n"
     << escape(R.Reason)
     << "\";\n    node [fillcolor=" << R.Part % NumColours + 1 << "];\n";
  for (auto [Index, B] : enumerate(R.Blocks)) {
    OS << "    p" << R.Part << 'b' << Index << " [label=\"";
    if (B.Line)
      OS << "line " << B.Line << "\\n";
    OS << B.Instructions << " instr.\"];\n";
  }
  OS << "  }\n";
}

static void printEdges(const RecordedRegion &R, raw_ostream &OS) {
  for (auto [Index, B] : enumerate(R.Blocks)) {
    for (unsigned To : B.Successors)
      OS << "  p" << R.Part << 'b' << Index << " -> p" << R.Part << 'b' << To
         << ";\n";
    for (unsigned Part : B.Parts)
      OS << "  p" << R.Part << 'b' << Index << " -> p" << Part
         << "b0 [style=dashed];\n";
  }
}

void rbc::printDot(const ProgramPlan &P, raw_ostream &OS) {
  for (const ModulePlan &M : P.Modules) {
    MapVector<StringRef, SmallVector<const RecordedRegion *, 1>> Functions;
    for (const RecordedRegion &R : M.Regions)
      Functions[R.Function].push_back(&R);
    for (const auto &[Name, Regions] : Functions) {
      OS << "digraph {\n  label=\"" << escape(demangle(Name)) << " in "
         << escape(M.Source)
         << "\";\n  labelloc=t;\n  node [shape=box, style=filled, "
            "colorscheme=set312];\n";
      for (const RecordedRegion *R : Regions)
        printRegion(*R, OS);
      for (const RecordedRegion *R : Regions)
        printEdges(*R, OS);
      OS << "}\n";
    }
  }
}
