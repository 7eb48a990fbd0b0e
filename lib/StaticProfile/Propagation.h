// From guesses about single branches to the frequencies of a whole function.

#ifndef RBC_LIB_STATICPROFILE_PROPAGATION_H
#define RBC_LIB_STATICPROFILE_PROPAGATION_H

#include "BlockGraph.h"
#include "rbc/StaticProfile/Frequencies.h"
#include "rbc/StaticProfile/Markov.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace rbc {

/// \p Guess gives the probabilities of a node's edges, if its branch has no
/// weights. The placement of counters uses this too, so a change to its results
/// changes the format of profiles.
Frequencies propagate(
    const BlockGraph &Graph, const LoopForest &Loops,
    llvm::function_ref<void(unsigned, llvm::MutableArrayRef<double>)> Guess);

} // namespace rbc

#endif
