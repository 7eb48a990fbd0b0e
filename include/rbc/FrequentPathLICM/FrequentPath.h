// Finds the blocks and edges that a usual iteration of a loop takes.

#ifndef RBC_FREQUENTPATHLICM_FREQUENTPATH_H
#define RBC_FREQUENTPATHLICM_FREQUENTPATH_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"

namespace rbc {

class Frequencies;

/// The part of a loop that leads from its header to a back edge along frequent
/// edges. It forks where no side of a branch is likely, and takes in the inner
/// loops on its way. The rest of the loop is rare.
class FrequentPath {
public:
  FrequentPath(llvm::Loop &L, const Frequencies &Freq,
               double LikelyProbability);

  llvm::Loop &loop() const { return L; }
  llvm::BasicBlock *header() const { return L.getHeader(); }
  /// In reverse post-order. Empty if no frequent edges lead to a back edge.
  llvm::ArrayRef<llvm::BasicBlock *> blocks() const {
    return Blocks.getArrayRef();
  }
  bool contains(llvm::BasicBlock *BB) const { return Blocks.contains(BB); }
  bool contains(llvm::BasicBlock *From, llvm::BasicBlock *To) const {
    return contains(From) && contains(To) && Edges.contains({From, To});
  }
  /// Do several frequent edges leave \p BB?
  bool forksAt(llvm::BasicBlock *BB) const;

  // Each of these is per call of the function.
  double iterations() const { return Iterations; }
  /// How often the loop is entered from outside.
  double entries() const { return Entries; }
  /// How often control leaves the path but stays in the loop.
  double sideExits() const { return SideExits; }

private:
  llvm::Loop &L;
  llvm::SmallSetVector<llvm::BasicBlock *, 8> Blocks;
  llvm::DenseSet<std::pair<llvm::BasicBlock *, llvm::BasicBlock *>> Edges;
  double Iterations = 0;
  double Entries = 0;
  double SideExits = 0;
};

} // namespace rbc

#endif
