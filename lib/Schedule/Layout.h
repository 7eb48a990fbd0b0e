// Joins blocks, and puts them in order.

#ifndef RBC_LIB_SCHEDULE_LAYOUT_H
#define RBC_LIB_SCHEDULE_LAYOUT_H

#include "rbc/Machine/Code.h"

namespace rbc::machine {

/// Code that runs less often than this per call is not worth growing, and goes
/// to the end of its routine.
constexpr double ColdFrequency = 0.02;

/// By block.
std::vector<unsigned> countPredecessors(const Routine &R);

/// The blocks that \p B can be made to fall through to, each with its
/// probability.
llvm::SmallVector<std::pair<unsigned, double>, 2>
successorEdges(const Block &B);

/// Makes \p B's last branch go where \p B fell through, and the other way
/// round.
void invertBranch(Block &B);
/// Does so if that branch can be inverted, and is likely.
void preferFallingThrough(Block &B);

/// Puts \p Tail, which \p B falls through to, at its end.
void appendBlock(Block &B, Block Tail);

/// Appends to each block its likeliest successor, if nothing else enters that.
/// A trace without side entrances so becomes one superblock.
void joinBlocks(Routine &R);

/// Lets each edge go straight to the first block that has code.
void skipEmptyBlocks(Routine &R);

/// Orders the blocks so that likely edges fall through, drops the empty ones,
/// and adds jumps. Afterwards Block::Next is the following block, or none.
void layOut(Routine &R);

} // namespace rbc::machine

#endif
