// Takes a whole program from unoptimised IR to machine code.

#ifndef RBC_TOOLS_RBC_SIM_PROGRAM_H
#define RBC_TOOLS_RBC_SIM_PROGRAM_H

#include "rbc/Schedule/Compile.h"

namespace rbc::machine {

/// Whether \p Name is \p F's symbol, or its C++ name without the parameters.
bool isNamed(const llvm::Function &F, llvm::StringRef Name);

/// Marks the functions to measure, and keeps them from being inlined.
llvm::Error markMeasured(llvm::Module &M, llvm::ArrayRef<std::string> Names);

/// What the optimiser gets to know of a machine, as attributes of each
/// function.
llvm::SmallVector<llvm::StringRef> attributesFor(const Description &MD);

/// Runs \p Passes, if any, as for a scalar machine and not for the host.
llvm::Error optimiseForMachine(llvm::Module &M, const Description &MD,
                               llvm::StringRef Passes, const Options &Opts);

/// Writes bitcode that rbc-sim can run without optimising it again.
llvm::Error saveOptimised(llvm::Module &M, llvm::StringRef Path);

/// The code of each function that \p M defines.
llvm::Expected<std::vector<Routine>> compileProgram(llvm::Module &M,
                                                    const Description &MD,
                                                    const CompileOptions &Opts);

} // namespace rbc::machine

#endif
