// Compiles one module within its budget.

#ifndef RBC_COMPILETIMEMANAGER_MANAGER_H
#define RBC_COMPILETIMEMANAGER_MANAGER_H

#include "rbc/CompileTimeManager/Pipelines.h"
#include "rbc/Steering/Steering.h"

namespace rbc {

/// Returns a level if the host's pipeline must run whole: because \p
/// MustUseHost, or it is asked for or fits in the budget, or the module does
/// not build with less. Above level 4, that level's own passes must follow the
/// host's.
std::optional<Level> manageModule(llvm::Module &M,
                                  llvm::ModuleAnalysisManager &MAM,
                                  Pipelines &Passes, const Options &Opts,
                                  Steering &Steer, bool MustUseHost);

} // namespace rbc

#endif
