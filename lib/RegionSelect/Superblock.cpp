// Tail duplication and superblock formation.
//
//   for each trace (or region), hottest first, from its head down:
//     if a block is also entered from the side, give the side a copy of it
//
//      A                A
//      |\               |\        The copy branches as the original does, so
//      | S      =>      | S       the branch weights stay true. It is in turn a
//      |/               | |       side entrance of the next block.
//      B                B B'
//
// Usage: opt -load-pass-plugin=libRBC.so -passes=rbc-superblock

#include "rbc/RegionSelect/Superblock.h"
#include "rbc/RegionSelect/Regions.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace rbc;

static constexpr char RemarkName[] = "rbc-superblock";

/// A trace follows an edge that takes this share of both of its ends' runs.
static constexpr double MinTraceProbability = 0.7;
/// Traces start only at blocks with this share of the hottest block's runs.
static constexpr double MinSeedShare = 0.05;
/// A function may grow by this share of its size, within these bounds.
static constexpr double GrowthShare = 0.25;
static constexpr unsigned MinGrowth = 32, MaxGrowth = 2000;
/// Copying a wider switch costs more edges than it can win.
static constexpr unsigned MaxSuccessors = 8;

/// Returns why \p BB must stay the only copy of itself, or null.
static const char *whyNotCopied(const BasicBlock &BB) {
  if (BB.hasAddressTaken() || BB.isEHPad())
    return "it is entered by address or by unwinding";
  if (!isa<BranchInst, SwitchInst, ReturnInst, UnreachableInst>(
          BB.getTerminator()) ||
      succ_size(&BB) > MaxSuccessors)
    return "its terminator is too wide or cannot be copied";
  for (const Instruction &I : BB) {
    if (I.getType()->isTokenTy() || isa<AllocaInst>(I))
      return "it defines a token or a stack slot";
    // Inline assembly may define a label.
    if (auto *Call = dyn_cast<CallBase>(&I);
        Call &&
        (Call->isInlineAsm() || Call->cannotDuplicate() ||
         Call->isConvergent() || Call->hasFnAttr(Attribute::ReturnsTwice)))
      return "it has a call that must not be duplicated";
  }
  if (any_of(predecessors(&BB), [](const BasicBlock *From) {
        return isa<CallBrInst, IndirectBrInst>(From->getTerminator());
      }))
    return "it is entered by address or by unwinding";
  return nullptr;
}

/// Lets the uses of \p BB's values that lie beyond it see \p Copy's as well.
static void mergeDefinitions(BasicBlock &BB, BasicBlock &Copy,
                             ValueToValueMapTy &Copies) {
  SSAUpdater Updater;
  for (Instruction &I : BB) {
    SmallVector<Use *> Beyond;
    for (Use &U : I.uses()) {
      auto *User = cast<Instruction>(U.getUser());
      auto *Phi = dyn_cast<PHINode>(User);
      if ((Phi ? Phi->getIncomingBlock(U) : User->getParent()) != &BB)
        Beyond.push_back(&U);
    }
    if (Beyond.empty() && !I.isUsedByMetadata())
      continue;
    Updater.Initialize(I.getType(), I.getName());
    Updater.AddAvailableValue(&BB, &I);
    Updater.AddAvailableValue(&Copy, Copies[&I]);
    for (Use *U : Beyond)
      Updater.RewriteUse(*U);
    Updater.UpdateDebugValues(&I);
  }
}

/// Gives \p Sides, which are some of \p BB's predecessors, their own \p BB.
static void copyFor(BasicBlock &BB, ArrayRef<BasicBlock *> Sides) {
  BasicBlock *Side = SplitBlockPredecessors(&BB, Sides, ".side");
  ValueToValueMapTy Copies;
  BasicBlock *Copy = CloneBasicBlock(&BB, Copies, ".dup", BB.getParent());
  remapInstructionsInBlocks(Copy, Copies);
  Side->getTerminator()->setSuccessor(0, Copy);
  for (PHINode &Phi : BB.phis()) {
    auto *PhiCopy = cast<PHINode>(Copies[&Phi]);
    PhiCopy->removeIncomingValueIf([](unsigned) { return true; }, false);
    PhiCopy->addIncoming(Phi.removeIncomingValue(Side, false), Side);
  }
  for (BasicBlock *Next : successors(&BB))
    for (PHINode &Phi : Next->phis()) {
      Value *Incoming = Phi.getIncomingValueForBlock(&BB);
      Value *Copied = Copies.lookup(Incoming);
      Phi.addIncoming(Copied ? Copied : Incoming, Copy);
    }
  mergeDefinitions(BB, *Copy, Copies);
}

namespace {

/// Removes one function's side entrances, within its cap on growth.
class TailDuplicator {
public:
  TailDuplicator(Function &F, FunctionAnalysisManager &FAM)
      : Remarks(FAM.getResult<OptimizationRemarkEmitterAnalysis>(F)),
        Room(std::clamp<unsigned>(GrowthShare * F.getInstructionCount(),
                                  MinGrowth, MaxGrowth)) {
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
    FindFunctionBackedges(F, BackEdges);
    Headers.insert_range(make_second_range(BackEdges));
  }

  /// Copying a loop's header would peel the loop, or give it a second entry.
  bool isHeader(const BasicBlock &BB) const { return Headers.contains(&BB); }

  /// Leaves \p BB with only the predecessors for which \p IsMain holds.
  bool removeSideEntrances(BasicBlock &BB,
                           function_ref<bool(const BasicBlock *)> IsMain);

  PreservedAnalyses preserved() const {
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }

private:
  OptimizationRemarkEmitter &Remarks;
  SmallPtrSet<const BasicBlock *, 8> Headers;
  size_t Room;
  bool Changed = false;
};

} // namespace

bool TailDuplicator::removeSideEntrances(
    BasicBlock &BB, function_ref<bool(const BasicBlock *)> IsMain) {
  SmallSetVector<BasicBlock *, 4> Sides;
  for (BasicBlock *From : predecessors(&BB))
    if (!IsMain(From))
      Sides.insert(From);
  if (Sides.empty())
    return true;

  size_t Size = BB.size();
  if (const char *Why =
          Size > Room ? "the function has grown enough" : whyNotCopied(BB)) {
    Remarks.emit([&] {
      return OptimizationRemarkMissed(RemarkName, "SideEntrance",
                                      BB.getTerminator())
             << "a block keeps its side entrance: " << Why;
    });
    return false;
  }
  copyFor(BB, Sides.getArrayRef());
  Room -= Size;
  Changed = true;
  Remarks.emit([&] {
    return OptimizationRemark(RemarkName, "Duplicated", BB.getTerminator())
           << "copied " << ore::NV("Size", Size)
           << " instructions to remove a side entrance";
  });
  return true;
}

PreservedAnalyses TailDuplicatePass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  std::vector<Region> Regions = selectRegions(F, BlockCounts(F, 1), Opts);
  DenseMap<const BasicBlock *, unsigned> Order;
  for (BasicBlock *BB : ReversePostOrderTraversal(&F))
    Order.try_emplace(BB, Order.size());

  TailDuplicator Duplicator(F, FAM);
  for (Region &R : Regions) {
    if (R.SeedCount < MinSeedShare * Regions.front().SeedCount)
      break;
    SmallPtrSet<const BasicBlock *, 16> Inside(from_range, R.Blocks);
    auto IsInside = [&](const BasicBlock *BB) { return Inside.contains(BB); };
    erase_if(R.Blocks, [&](BasicBlock *BB) { return !Order.contains(BB); });
    sort(R.Blocks,
         [&](BasicBlock *A, BasicBlock *B) { return Order[A] < Order[B]; });
    for (BasicBlock *BB : R.Blocks)
      if (!Duplicator.isHeader(*BB) && any_of(predecessors(BB), IsInside))
        Duplicator.removeSideEntrances(*BB, IsInside);
  }
  return Duplicator.preserved();
}

using Trace = SmallVector<BasicBlock *, 8>;

/// Chains the blocks that are each other's likeliest neighbours. Returns the
/// hot chains, hottest first.
static std::vector<Trace> selectTraces(Function &F,
                                       const TailDuplicator &Duplicator) {
  BlockCounts Counts(F, 1);
  DenseMap<BasicBlock *, BasicBlock *> Next;
  DenseSet<BasicBlock *> Followers;
  for (BasicBlock &BB : F)
    for (auto [I, To] : enumerate(successors(&BB)))
      if (Counts.block(BB) > 0 && !Duplicator.isHeader(*To) &&
          Counts.probability(BB, I) >= MinTraceProbability &&
          Counts.edge(BB, I) >= MinTraceProbability * Counts.block(*To) &&
          Followers.insert(To).second)
        Next[&BB] = To;

  std::vector<Trace> Traces;
  double Hottest = 0;
  for (BasicBlock &Head : F) {
    Hottest = std::max(Hottest, Counts.block(Head));
    if (Followers.contains(&Head) || !Next.contains(&Head))
      continue;
    Trace &Blocks = Traces.emplace_back();
    for (BasicBlock *BB = &Head; BB; BB = Next.lookup(BB))
      Blocks.push_back(BB);
  }
  auto Heat = [&](const Trace &T) { return Counts.block(*T.front()); };
  erase_if(Traces,
           [&](const Trace &T) { return Heat(T) < MinSeedShare * Hottest; });
  stable_sort(Traces, [&](const Trace &A, const Trace &B) {
    return Heat(A) > Heat(B);
  });
  return Traces;
}

PreservedAnalyses SuperblockPass::run(Function &F,
                                      FunctionAnalysisManager &FAM) {
  TailDuplicator Duplicator(F, FAM);
  for (const Trace &Blocks : selectTraces(F, Duplicator))
    for (size_t I = 1; I < Blocks.size(); ++I)
      if (!Duplicator.removeSideEntrances(
              *Blocks[I],
              [&](const BasicBlock *From) { return From == Blocks[I - 1]; }))
        break;
  return Duplicator.preserved();
}
