// Paths that part and meet again, and the one block that can stand for them.

#ifndef RBC_SCHEDULE_HAMMOCK_H
#define RBC_SCHEDULE_HAMMOCK_H

#include "rbc/Schedule/ListScheduler.h"

namespace rbc::machine {

/// Basic blocks without a cycle, which control enters only at the first. Each
/// has a way to Join. An edge that goes anywhere else is a side exit.
struct Hammock {
  /// In an order in which all edges go forward.
  llvm::SmallVector<unsigned, 8> Blocks;
  /// Not one of Blocks, unless it is the first: then they are a loop.
  unsigned Join;

  /// Whether an edge to \p Block is no side exit.
  bool isInternalEdge(unsigned Block) const {
    return Block == Join || llvm::is_contained(llvm::drop_begin(Blocks), Block);
  }
  /// Whether \p B ends in a branch of which neither side is an exit.
  bool splitsAt(const Block &B) const {
    return B.endsWith(Opcode::Branch) && isInternalEdge(B.Next) &&
           isInternalEdge(B.Code.back().Target);
  }
};

/// How often control gets to each of \p H's blocks and to the targets of their
/// edges, each time that it enters \p H. Going back to the first does not
/// count.
llvm::SmallDenseMap<unsigned, double, 16> sharesOf(const Routine &R,
                                                   const Hammock &H);

/// The predicated block that does the work of \p H, or nothing if there are
/// more than 64 paths. It only adds registers to \p R. \p Reads says how many
/// operands name each register.
std::optional<Block> predicate(Routine &R, const Hammock &H,
                               llvm::ArrayRef<unsigned> Reads,
                               const SchedulingContext &Context);

} // namespace rbc::machine

#endif
