// Takes a program from its source files to one profiled module.

#ifndef RBC_TOOLS_RBC_SIM_SOURCES_H
#define RBC_TOOLS_RBC_SIM_SOURCES_H

#include "SharedInput.h"
#include "llvm/IR/Module.h"

namespace rbc::machine {

constexpr llvm::StringLiteral NoProfile = "none";

struct ProgramSources {
  /// C, C++, IR or bitcode.
  std::vector<std::string> Files;
  std::vector<std::string> CompilerFlags, Libraries;
  /// A merged front-end profile, or NoProfile. If empty, C and C++ sources get
  /// theirs from a native run.
  std::string Profile;
  /// For that run, from the program's name on; and its limit, if not 0.
  std::vector<std::string> TrainingArguments;
  unsigned TrainingSeconds = 0;
  unsigned Jobs = 1;
};

/// The files as one module that is still to be optimised.
llvm::Expected<std::unique_ptr<llvm::Module>>
buildProgram(const ProgramSources &Program, SharedInput &Input,
             llvm::LLVMContext &Context);

} // namespace rbc::machine

#endif
