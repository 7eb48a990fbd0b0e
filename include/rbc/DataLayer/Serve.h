// Keeps a module in memory, and lets a client optimise it step by step.

#ifndef RBC_DATALAYER_SERVE_H
#define RBC_DATALAYER_SERVE_H

#include "rbc/Steering/SteeringConfig.h"

namespace llvm {
class LLVMContext;
class PassBuilder;
class TargetMachine;
} // namespace llvm

namespace rbc {

/// What the server needs of the tool that it runs in.
class Toolchain {
public:
  virtual ~Toolchain() = default;

  virtual llvm::Expected<std::unique_ptr<llvm::Module>>
  read(llvm::StringRef Path, llvm::LLVMContext &Context) = 0;
  virtual llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
  target(llvm::Module &M) = 0;
  virtual void addPasses(llvm::PassBuilder &PB,
                         const SteeringConfig &Config) = 0;
  /// The path's extension says in what form. It may change \p M.
  virtual llvm::Error write(llvm::Module &M, llvm::StringRef Path) = 0;
};

/// Answers requests on the standard input and output until the input ends.
/// \p File, unless it is empty, is opened first. From here on, what the process
/// prints goes to the standard error, and LLVM's fatal errors fail a request.
llvm::Error serve(Toolchain &Tools, const Options &Opts, llvm::StringRef File);

} // namespace rbc

#endif
