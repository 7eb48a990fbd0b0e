// One trip round a loop, and what must come before what over all trips.

#ifndef RBC_SCHEDULE_LOOPBODY_H
#define RBC_SCHEDULE_LOOPBODY_H

#include "rbc/Schedule/ListScheduler.h"
#include "llvm/ADT/MapVector.h"

namespace rbc::machine {

/// The code has no copies, and each result has a name of its own, so that only
/// true dependences are left. The nodes are the positions of its instructions.
class LoopBody {
public:
  struct Edge {
    unsigned From, To, Latency;
    /// How many iterations later To is.
    unsigned Distance;
  };
  /// What an operand stands for: the result Name of Node, Distance iterations
  /// ago.
  struct Source {
    Reg Name;
    unsigned Node, Distance;
  };
  /// A register that is live at an exit's target, and the operand that has its
  /// value at the exit.
  using LiveOut = std::pair<Reg, Reg>;

  /// \p Trip has side exits, and falls through to its own start. None of its
  /// instructions merges. Names are taken from \p FirstName on.
  LoopBody(const Block &Trip, Reg FirstName, const llvm::Loop &L,
           const SchedulingContext &Context);

  /// Nothing for a register that the loop does not change.
  std::optional<Source> sourceOf(Reg Operand) const;
  /// What a node's operands stand for, and what an exit passes to its target.
  llvm::SmallVector<Source, 4> inputsOf(unsigned Node) const;

  std::vector<Instr> Code;
  std::vector<llvm::SmallVector<Edge, 4>> Successors, Predecessors;
  /// By node.
  std::vector<llvm::SmallVector<LiveOut, 0>> LiveOuts;
  /// The registers that go from one iteration to the next, and the name of what
  /// each holds at the end of one.
  llvm::SmallMapVector<Reg, Reg, 8> Carried;
  /// The exit that will close the kernel, and so end its cycle.
  std::optional<unsigned> LoopBranch;

private:
  void rename(const Block &Trip, Reg FirstName, const Liveness &Live);
  void add(unsigned From, unsigned To, unsigned Latency, unsigned Distance);
  void addControlEdges(Speculation Model);
  void addMemoryEdges(const llvm::Loop &L, const SchedulingContext &Context);

  llvm::DenseMap<Reg, unsigned> NodeOf;
};

} // namespace rbc::machine

#endif
