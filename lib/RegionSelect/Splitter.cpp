// A hot loop leaves a cold function, or cold branches leave a hot one:
//
//     cold entry            hot entry
//         |                  |     |
//     [hot loop]            hot  [cold]      [...] becomes a function
//         |                  |     |
//     cold exit             hot exit
//
// Either way the new calls lie on cold edges.

#include "rbc/RegionSelect/Splitter.h"
#include "rbc/Options/CodeSize.h"
#include "rbc/Options/Levels.h"
#include "rbc/Options/Tuning.h"
#include "rbc/RegionSelect/Encapsulate.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace rbc;
using namespace rbc::tuning;

Splitter::Splitter(Function &F, function_ref<Level(const BasicBlock &)> Wanted,
                   Predicate MustStay, const Options &Opts)
    : F(F), Levels(F.getMaxBlockNumber()), Sizes(F.getMaxBlockNumber()),
      MustStay(MustStay), Opts(Opts) {
  for (const BasicBlock &BB : F) {
    Levels[BB.getNumber()] = Wanted(BB);
    Sizes[BB.getNumber()] = CodeSize::of(BB).Instructions;
  }
}

bool Splitter::mayMove(const BasicBlock &BB) const {
  return canMove(BB) && !MustStay(BB);
}

unsigned Splitter::sizeOf(const BlockGroup &Blocks) const {
  return sum_of(map_range(
      Blocks, [&](BasicBlock *BB) { return Sizes[BB->getNumber()]; }));
}

std::vector<BlockGroup> Splitter::findComponents(Predicate IsMember,
                                                 unsigned MaxSize) const {
  BitVector Free(F.getMaxBlockNumber());
  for (BasicBlock *BB : depth_first(&F))
    Free[BB->getNumber()] = IsMember(*BB);
  std::vector<BlockGroup> Components;
  for (BasicBlock &First : F) {
    if (!Free[First.getNumber()])
      continue;
    BlockGroup &Blocks = Components.emplace_back();
    unsigned Size = 0;
    auto Take = [&](BasicBlock *BB) {
      if (!Free[BB->getNumber()] || Size >= MaxSize)
        return;
      Free.reset(BB->getNumber());
      Size += Sizes[BB->getNumber()];
      Blocks.push_back(BB);
    };
    Take(&First);
    for (size_t Next = 0; Next < Blocks.size(); ++Next) {
      for_each(successors(Blocks[Next]), Take);
      for_each(predecessors(Blocks[Next]), Take);
    }
  }
  return Components;
}

static unsigned countCrossingValues(const BlockGroup &Blocks) {
  SmallPtrSet<const BasicBlock *, 16> Inside(from_range, Blocks);
  auto IsOutside = [&](const Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    return I ? !Inside.contains(I->getParent()) : isa<Argument>(V);
  };
  SmallPtrSet<const Value *, 16> Crossing;
  for (const BasicBlock *BB : Blocks)
    for (const Instruction &I : *BB) {
      // The fields of one object pass as that object.
      for (const Value *Operand :
           make_filter_range(I.operand_values(), IsOutside))
        Crossing.insert(Operand->stripInBoundsConstantOffsets());
      if (any_of(I.users(), IsOutside))
        Crossing.insert(&I);
    }
  return Crossing.size();
}

std::vector<BlockGroup> Splitter::findHotGroups() {
  Level Entry = levelOf(F.getEntryBlock());
  auto IsCold = [&](const BasicBlock &BB) { return levelOf(BB) <= Entry; };
  if (all_of(F, IsCold))
    return {};

  // Small cold regions go with the hot code around them, so that it has fewer
  // entries and exits.
  BitVector Leaves(F.getMaxBlockNumber());
  for (const BasicBlock &BB : F)
    Leaves[BB.getNumber()] = !IsCold(BB);
  for (const BlockGroup &Pocket : findComponents(IsCold, UINT_MAX))
    if (sizeOf(Pocket) < Opts.MinRegionSize &&
        all_of(Pocket, [&](BasicBlock *BB) { return mayMove(*BB); }))
      for (BasicBlock *BB : Pocket)
        Leaves.set(BB->getNumber());

  std::vector<BlockGroup> Groups = findComponents(
      [&](const BasicBlock &BB) {
        return Leaves[BB.getNumber()] && mayMove(BB);
      },
      Opts.MaxRegionSize);
  BitVector Moves(F.getMaxBlockNumber());
  for (BlockGroup &Blocks : Groups) {
    dropTiedBlocks(Blocks);
    if (all_of(make_pointee_range(Blocks), IsCold))
      Blocks.clear();
    for (BasicBlock *BB : Blocks)
      Moves.set(BB->getNumber());
  }
  erase_if(Groups, std::mem_fn(&BlockGroup::empty));

  uint64_t Moved = 0, Left = 0;
  for (const BasicBlock &BB : F) {
    // If a hot block stays, the function is hot after all. Its return is no
    // hotter than its entry, whatever region it has joined.
    if (!Moves[BB.getNumber()] && !IsCold(BB) && !succ_empty(&BB))
      return {};
    (Moves[BB.getNumber()] ? Moved : Left) += Sizes[BB.getNumber()];
  }
  if (Groups.size() > MaxHotRegions ||
      Left < ColdRatio * (Moved + Opts.MinRegionSize * Groups.size()))
    return {};
  return Groups;
}

std::vector<BlockGroup> Splitter::findColdGroups() {
  Tier BestTier = Tier::Fast;
  for (const BasicBlock &BB : F)
    BestTier = std::max(BestTier, levelInfo(levelOf(BB)).BackEnd);
  auto IsCold = [&](const BasicBlock &BB) {
    return levelInfo(levelOf(BB)).BackEnd < std::min(BestTier, Tier::Lean);
  };
  unsigned ColdSize = 0;
  for (const BasicBlock &BB : F)
    ColdSize += IsCold(BB) ? Sizes[BB.getNumber()] : 0;
  if (ColdSize < Opts.MinRegionSize)
    return {};

  // A block joins a group if all its forward edges come from that group. A
  // group then has one entry, unless a loop leads back into it from outside.
  DominatorTree DT(F);
  std::vector<BlockGroup> Groups;
  std::vector<unsigned> GroupSizes;
  DenseMap<const BasicBlock *, unsigned> GroupOf;
  for (BasicBlock *BB : ReversePostOrderTraversal(&F)) {
    if (!IsCold(*BB) || !mayMove(*BB))
      continue;
    auto Dominator = GroupOf.find(DT[BB]->getIDom()->getBlock());
    unsigned Number =
        Dominator == GroupOf.end() ? Groups.size() : Dominator->second;
    if (Number == Groups.size() || GroupSizes[Number] >= Opts.MaxRegionSize ||
        any_of(predecessors(BB), [&](const BasicBlock *From) {
          return GroupOf.lookup_or(From, UINT_MAX) != Number &&
                 !DT.dominates(BB, From);
        })) {
      Number = Groups.size();
      Groups.emplace_back();
      GroupSizes.push_back(0);
    }
    GroupOf[BB] = Number;
    Groups[Number].push_back(BB);
    GroupSizes[Number] += Sizes[BB->getNumber()];
  }

  // The smallest setting outlines whatever can be outlined, for tests.
  double PerValue = Opts.MinRegionSize > 1 ? CrossingCost : 0;
  for (BlockGroup &Blocks : Groups)
    dropTiedBlocks(Blocks);
  erase_if(Groups, [&](const BlockGroup &Blocks) {
    unsigned Size = sizeOf(Blocks);
    return Size < Opts.MinRegionSize ||
           Size < Opts.MinRegionSize + PerValue * countCrossingValues(Blocks);
  });
  stable_sort(Groups, [&](const BlockGroup &A, const BlockGroup &B) {
    return sizeOf(A) > sizeOf(B);
  });
  Groups.resize(std::min<size_t>(Groups.size(), MaxColdRegions));
  return Groups;
}
