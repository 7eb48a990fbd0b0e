// Turns a region into a function of its own, and back.

#ifndef RBC_REGIONSELECT_ENCAPSULATE_H
#define RBC_REGIONSELECT_ENCAPSULATE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class BasicBlock;
class Function;
} // namespace llvm

namespace rbc {

class BlockCounts;

/// Whether any code may leave \p F.
bool canOutlineFrom(const llvm::Function &F);

/// Whether \p BB means the same in another function's frame.
bool canMove(const llvm::BasicBlock &BB);

/// Drops from \p Blocks, which can each move, those that exceptions tie to a
/// block that stays.
void dropTiedBlocks(llvm::SmallVectorImpl<llvm::BasicBlock *> &Blocks);

struct OutlinedFunction {
  llvm::Function *Body = nullptr;
  double EntryCount = 0;
};

/// Moves \p Blocks, which may have several entries and exits, into a new
/// function that their parent calls. Branch weights stay true, and \p Counts
/// stays valid for the blocks that remain. The body is null if LLVM refuses.
OutlinedFunction encapsulate(llvm::ArrayRef<llvm::BasicBlock *> Blocks,
                             BlockCounts &Counts);

/// Puts \p Body, which has one call, back in its caller and deletes it. Returns
/// false if LLVM refuses.
bool reintegrate(llvm::Function &Body);

} // namespace rbc

#endif
