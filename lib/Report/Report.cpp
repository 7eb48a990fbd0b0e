#include "rbc/Report/Report.h"
#include "rbc/Options/Files.h"
#include "rbc/Options/Levels.h"
#include "rbc/Plan/PlanFile.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace rbc;

static constexpr char Page[] =
#include "Page.inc"
    ;

void rbc::printHTML(const ProgramPlan &P, raw_ostream &OS) {
  // The page reads the JSON report, with names for people and no fingerprints.
  ProgramPlan Shown = P;
  for (ModulePlan &M : Shown.Modules) {
    M.Functions.clear();
    for (RecordedRegion &R : M.Regions)
      if (std::string Name = demangle(R.Function); Name != R.Function)
        M.Functions[R.Function] = std::move(Name);
  }
  Options Used;
  cantFail(Used.restore(P.Settings));

  auto [Head, Tail] = StringRef(Page).split("<!-- data -->");
  OS << Head << R"(<script id="plan" type="application/json" data-pivot=")"
     << Used.Pivot.Code << ',' << Used.Pivot.Time << R"(" data-levels=")";
  interleave(
      seq(NumLevels), OS, [&](unsigned L) { OS << levelInfo(Level(L)).Name; },
      ",");
  OS << "\">\n";
  printPlan(Shown, Detail::WithGraphs, OS);
  OS << "</script>" << Tail;
}

static Error writeReport(const ProgramPlan &P, StringRef Path) {
  StringRef Kind = sys::path::extension(Path);
  if (namesFolder(Path) || Kind == ".json")
    return writePlan(P, Detail::WithGraphs, Path);
  return writeWhole(Path, [&](raw_ostream &OS) {
    (Kind == ".dot" ? printDot : printHTML)(P, OS);
  });
}

Error rbc::publish(const ProgramPlan &P, const Options &Opts) {
  if (!Opts.WritePlan.empty())
    if (Error E = writePlan(P, Detail::Plan, Opts.WritePlan))
      return E;
  return Opts.Report.empty() ? Error::success() : writeReport(P, Opts.Report);
}
