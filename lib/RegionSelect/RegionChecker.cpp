// Checks a partition into regions, without any of the code that made it.

#include "rbc/RegionSelect/Regions.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace rbc;

static bool isConnected(const Region &R) {
  SmallPtrSet<const BasicBlock *, 16> Unseen(from_range, drop_begin(R.Blocks));
  SmallVector<const BasicBlock *> Work = {R.Blocks.front()};
  auto Visit = [&](auto Neighbours) {
    for (const BasicBlock *Neighbour : Neighbours)
      if (Unseen.erase(Neighbour))
        Work.push_back(Neighbour);
  };
  while (!Work.empty() && !Unseen.empty()) {
    const BasicBlock *BB = Work.pop_back_val();
    Visit(successors(BB));
    Visit(predecessors(BB));
  }
  return Unseen.empty();
}

Error rbc::checkPartition(const Function &F, ArrayRef<Region> Regions) {
  auto Fault = [&](const Twine &Cause) {
    return createStringError("regions of '" + F.getName() + "': " + Cause);
  };
  DenseSet<const BasicBlock *> Seen;
  for (const Region &R : Regions) {
    if (R.Blocks.empty())
      return Fault("a region is empty");
    for (const BasicBlock *BB : R.Blocks) {
      if (BB->getParent() != &F)
        return Fault("a block belongs to another function");
      if (!Seen.insert(BB).second)
        return Fault("a block is listed twice");
    }
    if (!isConnected(R))
      return Fault("a region is not connected");
  }
  if (Seen.size() != F.size())
    return Fault("a block is in no region");
  return Error::success();
}
