// A report is ready when the passes end, and no hook follows the host's back
// end. So the report is written then, and once more as the compiler exits.

#include "rbc/Options/Clock.h"
#include "rbc/Options/Notes.h"
#include "rbc/Report/Report.h"

using namespace llvm;
using namespace rbc;

namespace {

struct ReportAtExit {
  ~ReportAtExit() {
    Plan.Modules.front().Measured->BackEnd = cpuSeconds() - PassesEnded;
    if (Error E = publish(Plan, Opts))
      printNote(toString(std::move(E)));
  }

  ProgramPlan Plan;
  Options Opts;
  double PassesEnded = 0;
};

} // namespace

Error rbc::publishTimed(ProgramPlan P, const Options &Opts,
                        double PassesStarted) {
  if (Opts.Report.empty())
    return publish(P, Opts);
  static std::optional<ReportAtExit> Last;
  // The tiered back end has added to the plan.
  if (Last && any_of(P.Modules.front().Regions, [](const RecordedRegion &R) {
        return R.Generated.Seconds > 0;
      })) {
    Last->Plan.Modules.front().Regions = P.Modules.front().Regions;
    Options PlanOnly;
    PlanOnly.WritePlan = Opts.WritePlan;
    return publish(P, PlanOnly);
  }
  // Writing a large report is no part of the back end.
  double PassesEnded = cpuSeconds();
  if (Error E = publish(P, Opts))
    return E;
  P.Modules.front().Measured = {PassesStarted, PassesEnded - PassesStarted, 0};
  Last.emplace();
  Last->Plan = std::move(P);
  Last->Opts.Report = Opts.Report;
  Last->PassesEnded = cpuSeconds();
  return Error::success();
}
