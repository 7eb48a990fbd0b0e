// Predicts compile time, in seconds on the machine that it was fitted on.

#ifndef RBC_LIB_COMPILETIMEMANAGER_COSTMODEL_H
#define RBC_LIB_COMPILETIMEMANAGER_COSTMODEL_H

#include "rbc/Options/CodeSize.h"
#include "rbc/Options/Options.h"

namespace rbc::cost {

// For a whole module, by its sizes at -O0 and at -O2.

/// What the host's optimiser and back end would add to a build at -O0.
double host(const CodeSize &AtO0, const CodeSize &AtO2, bool IsPresimplified);
/// What rbc adds to a build at -O0 if it gives everything level 0.
double floor(const CodeSize &AtO0, bool IsPresimplified);

// For one function or region.

/// The factor by which optimising costs more in a function of this many
/// instructions, since many of LLVM's passes are not linear.
double bulk(unsigned Instructions);
/// Inlining into it and cleaning up, by its size after inlining.
double cleanup(const CodeSize &Size);
/// The level's passes and its back end, by the size that they are given.
double level(Level L, const CodeSize &Size);
/// The passes alone, once it is known what they have made of the code.
double passes(Level L, const CodeSize &Before, const CodeSize &After);
/// The host's back end, or else the machine's, by the size that it is given.
/// Only this includes the bulk.
double backEnd(Level L, const CodeSize &Size);

} // namespace rbc::cost

#endif
