// Does beforehand what FastISel would leave undone, or do wrongly.

#ifndef RBC_LIB_CODEGEN_FASTISELPREPARATION_H
#define RBC_LIB_CODEGEN_FASTISELPREPARATION_H

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace rbc {

/// Whether FastISel must not get \p I.
bool needsSelectionDAG(const llvm::Instruction &I);

/// It must follow the stack protector, which guards a local that is copied.
void prepareForFastISel(llvm::Function &F);

} // namespace rbc

#endif
