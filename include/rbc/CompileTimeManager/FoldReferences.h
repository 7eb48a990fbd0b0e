// Looks for witnesses with the host's own inliner. That serves where the
// manager's cannot: in a link, and on a copy of the module.

#ifndef RBC_COMPILETIMEMANAGER_FOLDREFERENCES_H
#define RBC_COMPILETIMEMANAGER_FOLDREFERENCES_H

#include "rbc/CompileTimeManager/Pipelines.h"
#include "rbc/Legality/Witnesses.h"

namespace rbc {

/// Simplifies as much of \p M, which is in SSA form, as it takes to be rid of
/// the symbols that stock does not need. \p Witnessed gets those that it does.
/// Returns whether it ran any pass.
bool foldReferences(llvm::Module &M, const Pipelines &Host,
                    llvm::StringSet<> &Witnessed);

/// Does that to \p Copy, and finds the code of \p M that leads to the symbols
/// which go.
RequirementMap findChainsToRemovedSymbols(llvm::Module &M, llvm::Module &Copy,
                                          const Pipelines &Host,
                                          llvm::StringSet<> &Witnessed);
/// The same for a module that may be as the front end left it.
RequirementMap findChainsToRemovableSymbols(llvm::Module &M,
                                            const Pipelines &Host);

} // namespace rbc

#endif
