// Takes a whole program from unoptimised IR to machine code.

#ifndef RBC_TOOLS_RBC_SIM_PROGRAM_H
#define RBC_TOOLS_RBC_SIM_PROGRAM_H

#include "rbc/Schedule/Compile.h"

namespace rbc::machine {

/// Runs \p Passes, if any, as for a scalar machine and not for the host.
llvm::Error optimiseForMachine(llvm::Module &M, const Description &MD,
                               llvm::StringRef Passes);

/// The code of each function that \p M defines.
llvm::Expected<std::vector<Routine>> compileProgram(llvm::Module &M,
                                                    const Description &MD,
                                                    const CompileOptions &Opts);

} // namespace rbc::machine

#endif
