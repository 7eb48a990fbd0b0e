// Which of the back end's passes have nothing to do in a module?

#ifndef RBC_LIB_CODEGEN_IDLEPASSES_H
#define RBC_LIB_CODEGEN_IDLEPASSES_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace rbc {

/// The x86 passes that serve only features which \p M does not use, by the
/// names that `llc -debug-pass=Arguments` prints.
llvm::DenseSet<llvm::StringRef> findIdlePasses(const llvm::Module &M,
                                               const llvm::TargetMachine &TM);

} // namespace rbc

#endif
