// Predicts compile time, in seconds on the machine that it was fitted on.

#ifndef RBC_LIB_COMPILETIMEMANAGER_COSTMODEL_H
#define RBC_LIB_COMPILETIMEMANAGER_COSTMODEL_H

#include "rbc/Plan/CodeSize.h"
#include "rbc/Plan/Options.h"

namespace llvm {
class Module;
} // namespace llvm

namespace rbc::cost {

/// The code that the host would generate at -O0, with always_inline carried
/// out.
CodeSize sizeAtO0(const llvm::Module &M);

// For a whole module, by that size.

/// What the host's optimiser and back end would add to a build at -O0.
double host(const CodeSize &Module);
/// What rbc adds to a build at -O0 if it gives everything level 0.
double floor(const CodeSize &Module);

// For one function or region.

/// The factor by which optimising costs more in a function of this many
/// instructions, since many of LLVM's passes are not linear.
double bulk(unsigned Instructions);
/// Inlining into it and cleaning up, by its size after inlining.
double cleanup(const CodeSize &Size);
/// The level's passes and its back end, by the size that they are given.
double level(Level L, const CodeSize &Size);
/// The back end's part of that: the host's, or else the machine's.
double backEnd(Level L, const CodeSize &Size);

} // namespace rbc::cost

#endif
