// Chooses an instruction selector for each block of an optimised function.

#ifndef RBC_LIB_COMPILETIMEMANAGER_SELECTION_H
#define RBC_LIB_COMPILETIMEMANAGER_SELECTION_H

#include "Heat.h"

namespace llvm {
class FunctionPass;
} // namespace llvm

namespace rbc {

/// Marks the blocks in which SelectionDAG would gain less than \p Price for
/// each second that it takes longer than FastISel. Returns the seconds saved.
double markFastBlocks(llvm::Function &F, const FunctionHeat &Heated,
                      double Price);
bool hasFastBlocks(const llvm::Function &F);

/// Makes FastISel leave the unmarked blocks to SelectionDAG. It must come
/// directly before instruction selection.
llvm::FunctionPass *createSelectorSteeringPass();

} // namespace rbc

#endif
