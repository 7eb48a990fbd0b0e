// Reads and writes the `!prof` weights of branches.

#ifndef RBC_LIB_STATICPROFILE_WEIGHTS_H
#define RBC_LIB_STATICPROFILE_WEIGHTS_H

#include "llvm/IR/Instruction.h"

namespace rbc {

/// Scales \p Weights to a sum of 1. Returns false, and changes nothing, if all
/// are 0.
bool normalize(llvm::MutableArrayRef<double> Weights);

/// Reads one weight for each successor. Returns false if there are none, or if
/// all are 0.
bool readWeights(const llvm::Instruction &Terminator,
                 llvm::MutableArrayRef<double> Weights);

/// Whether the weights of \p Terminator come from a profile, rather than from a
/// hint by the user or by clang.
bool hasMeasuredWeights(const llvm::Instruction &Terminator);

/// \p Count, rounded and limited to what a profile can hold.
uint64_t toInteger(double Count);

/// Writes one count for each successor. If all are 0, leaves no weights.
void writeCounts(llvm::Instruction &Terminator, llvm::ArrayRef<double> Counts);

/// Whether \p V is a call of __builtin_expect, with or without a probability.
bool isExpectation(const llvm::Value *V);

/// Removes those calls, since lowering them would overwrite the weights.
void dropHints(llvm::Function &F);

/// Whether a terminator is of a kind that takes weights.
bool canHaveWeights(const llvm::Instruction &Terminator);

} // namespace rbc

#endif
