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
#include "rbc/Options/Levels.h"
#include "rbc/RegionSelect/Encapsulate.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace rbc;

/// A cut can take time in proportion to the whole function, so their number is
/// capped. The largest parts go.
static constexpr size_t MaxHotParts = 32, MaxColdParts = 256;
/// A loop runs a little slower outside its function, so hot parts go only if
/// they leave this many times their size behind.
static constexpr unsigned ColdRatio = 8;
/// Passing a value in or out costs about as much as compiling this many
/// instructions saves.
static constexpr double CrossingCost = 1.5;

Splitter::Splitter(Function &F, function_ref<Level(const BasicBlock &)> Wanted,
                   const Needs &Required, const Options &Opts)
    : F(F), Levels(F.getMaxBlockNumber()), Sizes(F.getMaxBlockNumber()),
      Required(Required), Opts(Opts) {
  for (const BasicBlock &BB : F) {
    Levels[BB.getNumber()] = Wanted(BB);
    Sizes[BB.getNumber()] = CodeSize::of(BB).Instructions;
  }
}

bool Splitter::mayMove(const BasicBlock &BB) const {
  return canMove(BB) &&
         (!Required.TailCalls || none_of(BB, [](const Instruction &I) {
           auto *Call = dyn_cast<CallInst>(&I);
           return Call && !isa<IntrinsicInst>(Call) && isInTailPosition(*Call);
         }));
}

unsigned Splitter::sizeOf(const Part &Blocks) const {
  return sum_of(map_range(
      Blocks, [&](BasicBlock *BB) { return Sizes[BB->getNumber()]; }));
}

std::vector<Part> Splitter::findComponents(Predicate IsMember,
                                           unsigned MaxSize) const {
  BitVector Free(F.getMaxBlockNumber());
  for (BasicBlock *BB : depth_first(&F))
    Free[BB->getNumber()] = IsMember(*BB);
  std::vector<Part> Components;
  for (BasicBlock &First : F) {
    if (!Free[First.getNumber()])
      continue;
    Part &Blocks = Components.emplace_back();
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

/// Whether \p Blocks use a local that inlining and SROA might have dissolved.
/// Passed by address, it would stay in memory.
static bool usesAnObject(const Part &Blocks) {
  SmallPtrSet<const AllocaInst *, 16> Locals;
  for (const BasicBlock *BB : Blocks)
    for (const Instruction &I : *BB)
      for (const Value *Operand : I.operand_values())
        if (auto *Local = dyn_cast<AllocaInst>(getUnderlyingObject(Operand)))
          Locals.insert(Local);
  return any_of(Locals, [](const AllocaInst *Local) {
    return !Local->getAllocatedType()->isArrayTy() &&
           !isAllocaPromotable(Local);
  });
}

static unsigned countCrossingValues(const Part &Blocks) {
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

std::vector<Part> Splitter::findHotParts(bool Early) {
  Level Entry = levelOf(F.getEntryBlock());
  auto IsCold = [&](const BasicBlock &BB) { return levelOf(BB) <= Entry; };
  if (all_of(F, IsCold))
    return {};

  // Small cold pockets go with the hot code around them, so that it has fewer
  // entries and exits.
  BitVector Leaves(F.getMaxBlockNumber());
  for (const BasicBlock &BB : F)
    Leaves[BB.getNumber()] = !IsCold(BB);
  for (const Part &Pocket : findComponents(IsCold, UINT_MAX))
    if (sizeOf(Pocket) < Opts.MinRegionSize &&
        all_of(Pocket, [&](BasicBlock *BB) { return mayMove(*BB); }))
      for (BasicBlock *BB : Pocket)
        Leaves.set(BB->getNumber());

  std::vector<Part> Parts = findComponents(
      [&](const BasicBlock &BB) {
        return Leaves[BB.getNumber()] && mayMove(BB);
      },
      Opts.MaxRegionSize);
  BitVector Moves(F.getMaxBlockNumber());
  for (Part &Blocks : Parts) {
    dropTiedBlocks(Blocks);
    if (all_of(make_pointee_range(Blocks), IsCold))
      Blocks.clear();
    for (BasicBlock *BB : Blocks)
      Moves.set(BB->getNumber());
  }
  erase_if(Parts, std::mem_fn(&Part::empty));

  uint64_t Moved = 0, Left = 0;
  for (const BasicBlock &BB : F) {
    // If a hot block stays, the function is hot after all. Its return is no
    // hotter than its entry, whatever region it has joined.
    if (!Moves[BB.getNumber()] && !IsCold(BB) && !succ_empty(&BB))
      return {};
    (Moves[BB.getNumber()] ? Moved : Left) += Sizes[BB.getNumber()];
  }
  if (Parts.size() > MaxHotParts ||
      Left < ColdRatio * (Moved + Opts.MinRegionSize * Parts.size()) ||
      (Early && any_of(Parts, usesAnObject)))
    return {};
  return Parts;
}

std::vector<Part> Splitter::findColdParts() {
  Tier Home = Tier::Fast;
  for (const BasicBlock &BB : F)
    Home = std::max(Home, levelInfo(levelOf(BB)).BackEnd);
  auto IsCold = [&](const BasicBlock &BB) {
    return levelInfo(levelOf(BB)).BackEnd < std::min(Home, Tier::Lean);
  };
  unsigned ColdSize = 0;
  for (const BasicBlock &BB : F)
    ColdSize += IsCold(BB) ? Sizes[BB.getNumber()] : 0;
  if (ColdSize < Opts.MinRegionSize)
    return {};

  // A block joins a part if all its forward edges come from that part. A part
  // then has one entry, unless a loop leads back into it from outside.
  DominatorTree DT(F);
  std::vector<Part> Parts;
  std::vector<unsigned> PartSizes;
  DenseMap<const BasicBlock *, unsigned> PartOf;
  for (BasicBlock *BB : ReversePostOrderTraversal(&F)) {
    if (!IsCold(*BB) || !mayMove(*BB))
      continue;
    auto Dominator = PartOf.find(DT[BB]->getIDom()->getBlock());
    unsigned Number =
        Dominator == PartOf.end() ? Parts.size() : Dominator->second;
    if (Number == Parts.size() || PartSizes[Number] >= Opts.MaxRegionSize ||
        any_of(predecessors(BB), [&](const BasicBlock *From) {
          return PartOf.lookup_or(From, UINT_MAX) != Number &&
                 !DT.dominates(BB, From);
        })) {
      Number = Parts.size();
      Parts.emplace_back();
      PartSizes.push_back(0);
    }
    PartOf[BB] = Number;
    Parts[Number].push_back(BB);
    PartSizes[Number] += Sizes[BB->getNumber()];
  }

  // The smallest setting cuts whatever can be cut, for tests.
  double PerValue = Opts.MinRegionSize > 1 ? CrossingCost : 0;
  for (Part &Blocks : Parts)
    dropTiedBlocks(Blocks);
  erase_if(Parts, [&](const Part &Blocks) {
    unsigned Size = sizeOf(Blocks);
    return Size < Opts.MinRegionSize ||
           Size < Opts.MinRegionSize + PerValue * countCrossingValues(Blocks);
  });
  stable_sort(Parts, [&](const Part &A, const Part &B) {
    return sizeOf(A) > sizeOf(B);
  });
  Parts.resize(std::min(Parts.size(), MaxColdParts));
  return Parts;
}
