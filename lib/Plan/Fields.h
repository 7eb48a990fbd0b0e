// The keys of the plan format that both its reader and its writer loop over.

#ifndef RBC_LIB_PLAN_FIELDS_H
#define RBC_LIB_PLAN_FIELDS_H

#include "rbc/Plan/ProgramPlan.h"

namespace rbc {

template <typename Owner, typename T> struct Field {
  llvm::StringLiteral Key;
  T Owner::*Member;
};

inline constexpr Field<CodeSize, unsigned> SizeFields[] = {
    {"functions", &CodeSize::Functions},
    {"blocks", &CodeSize::Blocks},
    {"instructions", &CodeSize::Instructions},
    {"locals", &CodeSize::Locals},
    {"calls", &CodeSize::Calls},
    {"merges", &CodeSize::Merges},
    {"loops", &CodeSize::Loops}};

inline constexpr Field<Accounts, double> TimeFields[] = {
    {"base", &Accounts::Base},       {"host", &Accounts::Host},
    {"total", &Accounts::Total},     {"left", &Accounts::Left},
    {"started", &Accounts::Started}, {"pace", &Accounts::Pace},
    {"auto", &Accounts::Auto}};

inline constexpr Field<MeasuredTimes, double> MeasuredFields[] = {
    {"front-end", &MeasuredTimes::FrontEnd},
    {"passes", &MeasuredTimes::Passes},
    {"back-end", &MeasuredTimes::BackEnd}};

inline constexpr Field<RecordedFit, double> FitFields[] = {
    {"known", &RecordedFit::Known}, {"stale", &RecordedFit::Stale}};

inline constexpr Field<CountSummary, uint64_t> SummaryFields[] = {
    {"total", &CountSummary::Total},
    {"max", &CountSummary::Max},
    {"max-internal", &CountSummary::MaxInternal},
    {"max-calls", &CountSummary::MaxCalls},
    {"counters", &CountSummary::Counters},
    {"functions", &CountSummary::Functions}};

/// In the order of CountKind.
inline constexpr llvm::StringLiteral CountKindNames[] = {"front-end", "rbc",
                                                         "ir"};

inline constexpr llvm::StringLiteral StageKeys[NumPricedStages] = {
    "inlining", "splitting", "selection"};

} // namespace rbc

#endif
