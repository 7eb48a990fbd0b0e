// Summarises what each block does, and where it must lead.

#ifndef RBC_LIB_STATICPROFILE_BLOCKTRAITS_H
#define RBC_LIB_STATICPROFILE_BLOCKTRAITS_H

#include "BlockGraph.h"
#include "Heuristics.h"

namespace rbc {

/// A summary of some blocks.
struct Contents {
  Contents &operator+=(const Contents &More);

  /// Calls, operations, and accesses of other than local variables.
  unsigned Size = 0;
  bool HasLoop = false, HasCall = false, HasReturn = false, HasDeadEnd = false,
       HasRecursion = false, HasFloats = false;
};

/// The heuristics that mark an edge to a block, whichever branch it comes from.
struct BlockTraits {
  static constexpr uint64_t bit(Heuristic H) {
    return uint64_t(1) << llvm::to_underlying(H);
  }
  bool has(Heuristic H) const { return Marks & bit(H); }
  void set(Heuristic H, bool Applies = true) { Marks |= Applies ? bit(H) : 0; }

  uint64_t Marks = 0;
  /// Whether it has several predecessors. Then it is likely to run whichever
  /// way a branch goes, and only where it leads tells anything.
  bool IsJoin = false;
  /// Any one of them.
  unsigned Predecessor = LoopForest::None;
  /// Of the block and of those that only it leads to, loops included.
  Contents Exclusive;
};

bool mentions(llvm::StringRef Name,
              std::initializer_list<llvm::StringLiteral> Words);

/// Indexed by node.
std::vector<BlockTraits> findTraits(const BlockGraph &Graph,
                                    const LoopForest &Loops);

} // namespace rbc

#endif
