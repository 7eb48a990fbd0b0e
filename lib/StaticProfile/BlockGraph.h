// A function's control flow, as a FlowGraph over its block numbers.

#ifndef RBC_LIB_STATICPROFILE_BLOCKGRAPH_H
#define RBC_LIB_STATICPROFILE_BLOCKGRAPH_H

#include "rbc/StaticProfile/FlowGraph.h"
#include "llvm/IR/IntrinsicInst.h"

namespace rbc {

/// Whether \p I calls anything but an intrinsic.
inline bool isRealCall(const llvm::Instruction &I) {
  return llvm::isa<llvm::CallBase>(I) && !llvm::isa<llvm::IntrinsicInst>(I);
}

/// A Markov model forgets where control came from, but clang's output relies on
/// it: `break` and `return` leave a scope through one shared clean-up block,
/// which switches on a number that each of them stored, and `while (a && b)`
/// branches on a phi. An edge that decides such a branch is *threaded*: it
/// leads straight to where control ends up.
class BlockGraph : public FlowGraph {
public:
  explicit BlockGraph(const llvm::Function &F, bool Thread = true);

  /// Null if no block has this number.
  const llvm::Instruction *terminator(unsigned Node) const {
    return Terminators[Node];
  }

  /// Threaded edge Edge stands also for a run of Node and its edge Through.
  struct Shortcut {
    unsigned Edge, Node, Through;
  };
  llvm::ArrayRef<Shortcut> shortcuts() const { return Shortcuts; }

  /// Turns flows through this graph's nodes and edges into the function's.
  void unthread(llvm::MutableArrayRef<double> NodeFlow,
                llvm::MutableArrayRef<double> EdgeFlow) const;

private:
  void threadCleanups(const llvm::AllocaInst &Slot);
  void threadPhi(const llvm::BranchInst &Branch);

  std::vector<const llvm::Instruction *> Terminators;
  std::vector<Shortcut> Shortcuts;
};

} // namespace rbc

#endif
