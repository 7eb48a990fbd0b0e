// The measures of code that its compile time follows.

#ifndef RBC_OPTIONS_CODESIZE_H
#define RBC_OPTIONS_CODESIZE_H

namespace llvm {
class BasicBlock;
class Function;
} // namespace llvm

namespace rbc {

struct CodeSize {
  unsigned Functions = 0;
  unsigned Blocks = 0;
  /// Leaves out Locals, so that it is about the same before and after SROA.
  unsigned Instructions = 0;
  /// Stack slots with their loads, stores and lifetime markers.
  unsigned Locals = 0;
  unsigned Calls = 0;
  /// The incoming values of phis.
  unsigned Merges = 0;
  /// Those that the front end has marked, which it does in C11 and C++11.
  unsigned Loops = 0;

  static CodeSize of(const llvm::BasicBlock &BB);
  static CodeSize of(const llvm::Function &F);

  CodeSize &operator+=(const CodeSize &Other);
};

} // namespace rbc

#endif
