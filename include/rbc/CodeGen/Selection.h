// Lets the blocks of one function have different instruction selectors.

#ifndef RBC_CODEGEN_SELECTION_H
#define RBC_CODEGEN_SELECTION_H

namespace llvm {
class BasicBlock;
class Function;
class FunctionPass;
} // namespace llvm

namespace rbc {

/// Gives \p BB to FastISel, in a tier that otherwise uses SelectionDAG.
void markFast(llvm::BasicBlock &BB);
bool hasFastBlocks(const llvm::Function &F);
void clearFastBlocks(llvm::Function &F);

/// Prepares code for FastISel. Unless \p AllFast, makes it leave the unmarked
/// blocks to SelectionDAG. It must come directly before instruction selection.
llvm::FunctionPass *createSelectorSteeringPass(bool AllFast);

} // namespace rbc

#endif
