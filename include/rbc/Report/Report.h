// Views of a plan for people.

#ifndef RBC_REPORT_REPORT_H
#define RBC_REPORT_REPORT_H

#include "rbc/Plan/ProgramPlan.h"

namespace rbc {

/// A graph for each function, with its blocks coloured by region.
void printDot(const ProgramPlan &P, llvm::raw_ostream &OS);

/// One page that needs no other file.
void printHTML(const ProgramPlan &P, llvm::raw_ostream &OS);

/// Writes the plan and the report that \p Opts ask for.
llvm::Error publish(const ProgramPlan &P, const Options &Opts);

/// The same for the one module of a job of clang's. The report also gets the
/// job's times, where \p PassesStarted is the CPU time that the front end took.
llvm::Error publishTimed(ProgramPlan P, const Options &Opts,
                         double PassesStarted);

} // namespace rbc

#endif
