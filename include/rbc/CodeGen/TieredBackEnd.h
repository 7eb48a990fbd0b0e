// Generates one object file in which each function gets its level's back end.

#ifndef RBC_CODEGEN_TIEREDBACKEND_H
#define RBC_CODEGEN_TIEREDBACKEND_H

#include "llvm/Support/CodeGen.h"
#include "llvm/Support/raw_ostream.h"

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace rbc {

class BackEndController;

/// Marks \p M, so that emitTiered leaves it alone.
void askForHostBackEnd(llvm::Module &M);

/// Returns false, having written nothing, if the host's back end must run: when
/// no function has a level, or the target or its options need it.
/// \p Controller may be null.
bool emitTiered(llvm::Module &M, llvm::TargetMachine &TM,
                llvm::CodeGenFileType FileType, llvm::raw_pwrite_stream &OS,
                BackEndController *Controller);

} // namespace rbc

#endif
