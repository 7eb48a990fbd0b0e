// Plans as JSON. docs/plans.md describes the format.

#ifndef RBC_PLAN_PLANFILE_H
#define RBC_PLAN_PLANFILE_H

#include "rbc/Options/Files.h"
#include "rbc/Plan/JSONFile.h"
#include "rbc/Plan/ProgramPlan.h"

namespace rbc {

constexpr unsigned PlanVersion = 1;

enum class Detail { Plan, WithGraphs };

/// Each region takes one line. No `<` appears, so that HTML can hold the text.
void printPlan(const ProgramPlan &P, Detail Wanted, llvm::raw_ostream &OS);

llvm::Expected<ProgramPlan> toPlan(llvm::Expected<llvm::json::Value> Document);

/// The plan files in \p Folder, in order of name. With \p Source, only those
/// for sources that have its file name.
llvm::Expected<std::vector<std::string>> listPlans(llvm::StringRef Folder,
                                                   llvm::StringRef Source = "");

/// Plans that are to be followed as one must agree in their options.
enum class Purpose { Follow, Consult };

/// Reads files, and the files in folders, as one plan.
llvm::Expected<ProgramPlan> readPlans(llvm::ArrayRef<std::string> Paths,
                                      Purpose Use = Purpose::Follow);

/// Writes one file, or in a folder one for each module, whole or not at all.
llvm::Error writePlan(const ProgramPlan &P, Detail Wanted,
                      llvm::StringRef Path);

} // namespace rbc

#endif
