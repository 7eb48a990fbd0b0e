// What rbc's tools share: their flags, reading IR, optimising it, writing it.

#ifndef RBC_TOOLS_DRIVER_H
#define RBC_TOOLS_DRIVER_H

#include "rbc/Steering/SteeringConfig.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/TargetMachine.h"

namespace rbc {

/// Parses the flags, with only rbc's and \p Own in --help. From here on LLVM's
/// fatal errors end the tool as fail() does.
void startTool(int Argc, const char *const *Argv, llvm::StringRef Overview,
               llvm::cl::OptionCategory &Own);

/// Prints one line, unless \p E has no text, and returns the tool's exit
/// status.
int fail(llvm::Error E);

/// Reads and verifies IR or bitcode that is still to be optimised. `-` is the
/// standard input. Messages call the file \p Name, if that is given.
llvm::Expected<std::unique_ptr<llvm::Module>>
readModule(llvm::StringRef Path, llvm::LLVMContext &Context,
           llvm::StringRef Name = "");

/// A code generator for \p M that is set up as clang's is at -O2.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
createTargetMachine(llvm::Module &M);

/// Runs \p Passes, as `opt -passes=` spells them, with rbc's among them.
llvm::Error optimise(llvm::Module &M, llvm::TargetMachine &TM,
                     llvm::StringRef Passes = "rbc",
                     const Options &Opts = Options::fromFlags(),
                     const SteeringConfig &Config = {});

enum class OutputKind { IR, Bitcode, Assembly, Object };

/// Writes \p Path whole or not at all. `-` is the standard output.
llvm::Error writeModule(llvm::Module &M, llvm::TargetMachine &TM,
                        OutputKind Kind, llvm::StringRef Path,
                        BackEndController *Controller = nullptr);

} // namespace rbc

#endif
