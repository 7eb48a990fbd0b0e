// Hank's region formation.
//
//   while a block is in no region:
//     seed = the hottest such block
//     follow the likeliest successors from the seed, while they are desirable
//     follow the likeliest predecessors from the seed, while they are desirable
//     add every desirable successor of the region's blocks
//
// A block is desirable if the edge to it has at least the probability
// edge-threshold, and it runs at least seed-threshold times as often as the
// seed.

#include "rbc/RegionSelect/Regions.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace rbc;

/// A call whose effect on memory is unknown blocks most optimisations.
static bool hasHazard(const BasicBlock &BB) {
  return any_of(BB, [](const Instruction &I) {
    return isa<CallBase>(I) && !isa<IntrinsicInst>(I) && I.mayWriteToMemory();
  });
}

namespace {

class RegionSelector {
public:
  RegionSelector(Function &F, const BlockCounts &Counts, const Options &Opts);
  std::vector<Region> run();

private:
  /// The edge to a neighbouring block.
  struct Link {
    BasicBlock *To = nullptr;
    double Probability = 0;
    double Count = -1;
  };

  void add(BasicBlock &BB);
  bool tryAdd(const Link &Edge);
  void growPath(const std::vector<Link> &Likeliest);

  const BlockCounts &Counts;
  const Options &Opts;
  std::vector<BasicBlock *> Seeds;
  // By block number.
  std::vector<Link> LikeliestSuccessor, LikeliestPredecessor;
  std::vector<CodeSize> Sizes;
  BitVector Taken, Hazards;
  Region Current;
};

} // namespace

RegionSelector::RegionSelector(Function &F, const BlockCounts &Counts,
                               const Options &Opts)
    : Counts(Counts), Opts(Opts), LikeliestSuccessor(F.getMaxBlockNumber()),
      LikeliestPredecessor(F.getMaxBlockNumber()), Sizes(F.getMaxBlockNumber()),
      Taken(F.getMaxBlockNumber()), Hazards(F.getMaxBlockNumber()) {
  for (BasicBlock &BB : F) {
    Seeds.push_back(&BB);
    Sizes[BB.getNumber()] = CodeSize::of(BB);
    Hazards[BB.getNumber()] = Opts.ExcludeHazards && hasHazard(BB);
    for (auto [I, Successor] : enumerate(successors(&BB))) {
      Link Edge{Successor, Counts.probability(BB, I), Counts.edge(BB, I)};
      if (Link &Best = LikeliestSuccessor[BB.getNumber()];
          Edge.Count > Best.Count)
        Best = Edge;
      Edge.To = &BB;
      if (Link &Best = LikeliestPredecessor[Successor->getNumber()];
          Edge.Count > Best.Count)
        Best = Edge;
    }
  }
  stable_sort(Seeds, [&](const BasicBlock *A, const BasicBlock *B) {
    return Counts.block(*A) > Counts.block(*B);
  });
}

void RegionSelector::add(BasicBlock &BB) {
  const CodeSize &Size = Sizes[BB.getNumber()];
  Taken.set(BB.getNumber());
  Current.Blocks.push_back(&BB);
  Current.Size += Size;
  Current.Weight += Counts.block(BB) * Size.Instructions;
}

bool RegionSelector::tryAdd(const Link &Edge) {
  if (!Edge.To || Taken[Edge.To->getNumber()])
    return false;
  unsigned Number = Edge.To->getNumber();
  // In code that never ran, probabilities mean nothing.
  bool IsLikely =
      Current.SeedCount == 0 || Edge.Probability >= Opts.EdgeThreshold;
  if (!IsLikely ||
      Counts.block(*Edge.To) < Opts.SeedThreshold * Current.SeedCount ||
      Current.Size.Instructions + Sizes[Number].Instructions >
          Opts.MaxRegionSize ||
      (Hazards[Number] && !Hazards[Current.Blocks.front()->getNumber()]))
    return false;
  add(*Edge.To);
  return true;
}

void RegionSelector::growPath(const std::vector<Link> &Likeliest) {
  const Link *Next = &Likeliest[Current.Blocks.front()->getNumber()];
  while (tryAdd(*Next))
    Next = &Likeliest[Next->To->getNumber()];
}

std::vector<Region> RegionSelector::run() {
  std::vector<Region> Regions;
  for (BasicBlock *Seed : Seeds) {
    if (Taken[Seed->getNumber()])
      continue;
    Current = Region();
    Current.SeedCount = Counts.block(*Seed);
    add(*Seed);
    growPath(LikeliestSuccessor);
    growPath(LikeliestPredecessor);
    for (size_t Next = 0; Next < Current.Blocks.size(); ++Next) {
      BasicBlock *BB = Current.Blocks[Next];
      for (auto [I, Successor] : enumerate(successors(BB)))
        tryAdd({Successor, Counts.probability(*BB, I)});
    }
    Regions.push_back(std::move(Current));
  }
  return Regions;
}

std::vector<Region> rbc::selectRegions(Function &F, const BlockCounts &Counts,
                                       const Options &Opts) {
  return RegionSelector(F, Counts, Opts).run();
}
