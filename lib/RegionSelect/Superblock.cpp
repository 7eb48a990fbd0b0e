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
// A superblock that ends by going back to its head is then unrolled, with all
// of its side exits. SSA form renames each copy's values, and each copy of an
// induction variable is computed from the first, so the copies can overlap.
//
// Usage: opt -load-pass-plugin=libRBC.so -passes=rbc-superblock

#include "rbc/RegionSelect/Superblock.h"
#include "rbc/RegionSelect/Regions.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace rbc;

static constexpr char RemarkName[] = "rbc-superblock";

/// A trace follows an edge that takes this share of both of its ends' runs.
static constexpr double MinTraceProbability = 0.55;
/// Traces start only at blocks with this share of the hottest block's runs.
static constexpr double MinSeedShare = 0.005;
/// A function may grow by this share of its size, within these bounds.
static constexpr double GrowthShare = 0.25;
static constexpr unsigned MinGrowth = 32, MaxGrowth = 2000;
/// Copying a wider switch costs more edges than it can win.
static constexpr unsigned MaxSuccessors = 8;
/// An unrolled loop has at most this many copies and instructions, and a
/// function grows by at most this much through unrolling.
static constexpr unsigned MaxCopies = 8, MaxUnrolledSize = 160;
static constexpr unsigned MaxUnrollGrowth = 640;
/// A branch is left to predication if this share of its runs leave the
/// likeliest path, and its arms are this short. An arm that is rarer is a side
/// exit.
static constexpr double MinOffPathShare = 0.25, MinArmShare = 0.04;
static constexpr unsigned MaxArmsSize = 32, MaxArmSuccessors = 4;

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

/// Lets the uses of the values of \p Blocks that lie beyond them see their
/// \p Copies as well. Only the first of the blocks is entered from elsewhere.
static void mergeDefinitions(ArrayRef<BasicBlock *> Blocks,
                             MutableArrayRef<ValueToValueMapTy> Copies) {
  SSAUpdater Updater;
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : *BB) {
      SmallVector<Use *> Beyond;
      for (Use &U : I.uses()) {
        auto *User = cast<Instruction>(U.getUser());
        auto *Phi = dyn_cast<PHINode>(User);
        if (!is_contained(Blocks,
                          Phi ? Phi->getIncomingBlock(U) : User->getParent()))
          Beyond.push_back(&U);
      }
      if (Beyond.empty() && !I.isUsedByMetadata())
        continue;
      Updater.Initialize(I.getType(), I.getName());
      Updater.AddAvailableValue(BB, &I);
      for (ValueToValueMapTy &Copy : Copies)
        Updater.AddAvailableValue(cast<BasicBlock>(Copy[BB]), Copy[&I]);
      for (Use *U : Beyond)
        Updater.RewriteUse(*U);
      Updater.UpdateDebugValues(&I);
    }
}

static Value *copyOf(Value *V, const ValueToValueMapTy &Copies) {
  Value *Copied = Copies.lookup(V);
  return Copied ? Copied : V;
}

/// Gives the phis of \p Next an entry for the copy of its predecessor \p BB.
static void addCopyToPhis(BasicBlock &BB, BasicBlock &Next,
                          ValueToValueMapTy &Copies) {
  for (PHINode &Phi : Next.phis())
    Phi.addIncoming(copyOf(Phi.getIncomingValueForBlock(&BB), Copies),
                    cast<BasicBlock>(Copies[&BB]));
}

/// Gives \p Sides, which are some of \p BB's predecessors, their own \p BB.
static void copyFor(BasicBlock &BB, ArrayRef<BasicBlock *> Sides) {
  BasicBlock *Side = SplitBlockPredecessors(&BB, Sides, ".side");
  ValueToValueMapTy Copies;
  BasicBlock *Copy = CloneBasicBlock(&BB, Copies, ".dup", BB.getParent());
  remapInstructionsInBlocks(Copy, Copies);
  Copies[&BB] = Copy;
  Side->getTerminator()->setSuccessor(0, Copy);
  for (PHINode &Phi : BB.phis()) {
    auto *PhiCopy = cast<PHINode>(Copies[&Phi]);
    PhiCopy->removeIncomingValueIf([](unsigned) { return true; }, false);
    PhiCopy->addIncoming(Phi.removeIncomingValue(Side, false), Side);
  }
  for (BasicBlock *Next : successors(&BB))
    addCopyToPhis(BB, *Next, Copies);
  mergeDefinitions(&BB, Copies);
}

/// Turns `(i + 1) + 1` into `i + 2`, which need not wait for the other sum.
static void expandInduction(BasicBlock &BB) {
  using namespace PatternMatch;
  for (Instruction &I : BB) {
    Value *Start;
    const APInt *First, *Second;
    if (!match(&I,
               m_Add(m_Add(m_Value(Start), m_APInt(First)), m_APInt(Second))))
      continue;
    auto *Earlier = cast<OverflowingBinaryOperator>(I.getOperand(0));
    bool Signed, Unsigned;
    APInt Sum = First->sadd_ov(*Second, Signed);
    (void)First->uadd_ov(*Second, Unsigned);
    I.setHasNoSignedWrap(I.hasNoSignedWrap() && Earlier->hasNoSignedWrap() &&
                         !Signed);
    I.setHasNoUnsignedWrap(I.hasNoUnsignedWrap() &&
                           Earlier->hasNoUnsignedWrap() && !Unsigned);
    I.setOperand(0, Start);
    I.setOperand(1, ConstantInt::get(I.getType(), Sum));
  }
}

/// Puts \p Extra more copies of the superblock \p Loop on its last back edge.
static void unroll(ArrayRef<BasicBlock *> Loop, unsigned Extra) {
  BasicBlock *Head = Loop.front(), *Latch = Loop.back();
  SmallVector<MDNode *> Scopes;
  identifyNoAliasScopesToClone(Loop, Scopes);
  std::vector<ValueToValueMapTy> Copies(Extra);
  SmallVector<BasicBlock *> Added;
  for (ValueToValueMapTy &Copy : Copies) {
    for (BasicBlock *BB : Loop)
      Copy[BB] = Added.emplace_back(
          CloneBasicBlock(BB, Copy, ".unrolled", Head->getParent()));
    ArrayRef<BasicBlock *> Own = ArrayRef(Added).take_back(Loop.size());
    remapInstructionsInBlocks(Own, Copy);
    cloneAndAdaptNoAliasScopes(Scopes, Own, Head->getContext(), "unrolled");
    for (auto [Position, BB] : enumerate(Loop)) {
      Own[Position]->getTerminator()->replaceSuccessorWith(Own.front(), Head);
      for (BasicBlock *Next : successors(BB))
        if (Next == Head || !is_contained(Loop, Next))
          addCopyToPhis(*BB, *Next, Copy);
    }
  }

  // Each copy takes over the back edge of the one before it.
  for (ValueToValueMapTy &Copy : Copies) {
    for (PHINode &Phi : Head->phis()) {
      auto *PhiCopy = cast<PHINode>(Copy[&Phi]);
      PhiCopy->removeIncomingValueIf([](unsigned) { return true; }, false);
      PhiCopy->addIncoming(Phi.removeIncomingValue(Latch, false), Latch);
    }
    Latch->getTerminator()->replaceSuccessorWith(Head,
                                                 cast<BasicBlock>(Copy[Head]));
    Latch->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
    Latch = cast<BasicBlock>(Copy[Loop.back()]);
  }
  mergeDefinitions(Loop, Copies);
  for (BasicBlock *BB : Added) {
    if (BB->getSinglePredecessor())
      FoldSingleEntryPHINodes(BB);
    expandInduction(*BB);
  }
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

  /// Unrolls \p Loop, a superblock that runs \p Trips times in a row.
  void unrollLoop(ArrayRef<BasicBlock *> Loop, double Trips);

  PreservedAnalyses preserved() const {
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }

private:
  OptimizationRemarkEmitter &Remarks;
  SmallPtrSet<const BasicBlock *, 8> Headers;
  size_t Room, UnrollRoom = MaxUnrollGrowth;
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

void TailDuplicator::unrollLoop(ArrayRef<BasicBlock *> Loop, double Trips) {
  size_t Size = 0;
  for (BasicBlock *BB : Loop) {
    // Nothing moves across a call, so its copies would gain nothing.
    if (whyNotCopied(*BB) || any_of(*BB, [](const Instruction &I) {
          return isa<CallBase>(I) && !isa<IntrinsicInst>(I);
        }))
      return;
    Size += BB->size();
  }
  unsigned Copies = std::min<double>(
      Trips, std::min<size_t>(
                 {MaxCopies, MaxUnrolledSize / Size, UnrollRoom / Size + 1}));
  if (Copies < 2)
    return;
  Remarks.emit([&] {
    return OptimizationRemark(RemarkName, "Unrolled",
                              Loop.back()->getTerminator())
           << "unrolled a superblock of " << ore::NV("Size", Size)
           << " instructions " << ore::NV("Copies", Copies) << " times";
  });
  unroll(Loop, Copies - 1);
  UnrollRoom -= (Copies - 1) * Size;
  Changed = true;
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

/// A block, and then any arms of its branch that the back end will predicate.
using Step = SmallVector<BasicBlock *, 1>;
using Trace = SmallVector<Step, 8>;

static bool isEnteredOnlyFrom(const BasicBlock &BB, const Step &Blocks) {
  return all_of(predecessors(&BB), [&](const BasicBlock *From) {
    return is_contained(Blocks, From);
  });
}

/// How often control goes from \p From to \p To.
static double flow(const Step &From, const BasicBlock *To,
                   const BlockCounts &Counts) {
  double Sum = 0;
  for (const BasicBlock *BB : From)
    for (auto [I, Next] : enumerate(successors(BB)))
      Sum += Next == To ? Counts.edge(*BB, I) : 0;
  return Sum;
}

/// The chance of the one edge from \p From to \p To; 0 without just one.
static double chanceOfEdge(const BasicBlock &From, const BasicBlock *To,
                           const BlockCounts &Counts) {
  return count(successors(&From), To) == 1
             ? Counts.probability(From, GetSuccessorNumber(&From, To))
             : 0;
}

/// The start of \p Steps that is a loop with one entry, and the chance of going
/// round it once more.
static std::pair<SmallVector<BasicBlock *, 8>, double>
loopIn(const Trace &Steps, const BlockCounts &Counts) {
  SmallVector<BasicBlock *, 8> Blocks;
  double Reach = 1;
  for (auto [Position, S] : enumerate(Steps)) {
    if (Position) {
      const Step &Before = Steps[Position - 1];
      if (Before.size() == 1 ? S.front()->getSinglePredecessor() != Before[0]
                             : !isEnteredOnlyFrom(*S.front(), Before))
        break;
      Reach *= Before.size() == 1
                   ? chanceOfEdge(*Before[0], S.front(), Counts)
                   : std::min(1.0, flow(Before, S.front(), Counts) /
                                       Counts.block(*Before[0]));
    }
    if (!all_of(drop_begin(S), [&S = S](const BasicBlock *Arm) {
          return isEnteredOnlyFrom(*Arm, S);
        }))
      break;
    append_range(Blocks, S);
    if (double Back = chanceOfEdge(*Blocks.back(), Blocks.front(), Counts);
        Back > 0.5 && S.size() == 1)
      return {Blocks, Reach * Back};
  }
  return {};
}

static bool canPredicate(const BasicBlock &BB) {
  return isa<BranchInst, SwitchInst>(BB.getTerminator()) &&
         succ_size(&BB) <= MaxArmSuccessors &&
         none_of(BB, [](const Instruction &I) {
           return I.isVolatile() || I.isAtomic() ||
                  (isa<CallBase>(I) && !isa<IntrinsicInst>(I));
         });
}

/// \p Head with the short arms of its branch, and the block in which they meet.
/// That is null if they do not, or if one path is so likely that it does better
/// as a superblock.
static std::pair<Step, BasicBlock *>
findHammock(BasicBlock &Head, const BlockCounts &Counts,
            const TailDuplicator &Duplicator) {
  Step Blocks = {&Head};
  if (succ_size(&Head) > MaxArmSuccessors ||
      !isa<BranchInst, SwitchInst>(Head.getTerminator()))
    return {};
  double Runs = Counts.block(Head), OffPath = 0;
  for (size_t Size = 0; Size <= MaxArmsSize; Size += Blocks.back()->size()) {
    double Likeliest = 0;
    for (unsigned I = 0; I != succ_size(Blocks.back()); ++I)
      Likeliest = std::max(Likeliest, Counts.edge(*Blocks.back(), I));
    OffPath += Counts.block(*Blocks.back()) - Likeliest;

    SmallSetVector<BasicBlock *, 4> Ahead;
    for (BasicBlock *BB : Blocks)
      for (BasicBlock *To : successors(BB))
        if (!is_contained(drop_begin(Blocks), To) &&
            flow(Blocks, To, Counts) >= MinArmShare * Runs)
          Ahead.insert(To);
    if (Ahead.empty() || any_of(Ahead, [&](const BasicBlock *BB) {
          return Duplicator.isHeader(*BB);
        }))
      return {};
    if (Ahead.size() == 1)
      return {Blocks, OffPath >= MinOffPathShare * Runs && Blocks.size() > 1
                          ? Ahead[0]
                          : nullptr};
    const auto *Arm = find_if(Ahead, [&](const BasicBlock *BB) {
      return isEnteredOnlyFrom(*BB, Blocks) && canPredicate(*BB);
    });
    if (Arm == Ahead.end())
      return {};
    Blocks.push_back(*Arm);
  }
  return {};
}

/// Chains the blocks that are each other's likeliest neighbours. Returns the
/// hot chains, hottest first. With \p Loops, those of inner loops take in
/// hammocks.
static std::vector<Trace> selectTraces(Function &F, const BlockCounts &Counts,
                                       const TailDuplicator &Duplicator,
                                       const LoopInfo *Loops) {
  DenseMap<BasicBlock *, BasicBlock *> Next;
  DenseSet<BasicBlock *> Followers, InHammocks;
  DenseMap<BasicBlock *, Step> Hammocks;
  if (Loops)
    for (BasicBlock *BB : ReversePostOrderTraversal(&F)) {
      const Loop *Around = Loops->getLoopFor(BB);
      if (!Around || !Around->isInnermost() || InHammocks.contains(BB) ||
          !(Counts.block(*BB) > 0))
        continue;
      auto [Blocks, Join] = findHammock(*BB, Counts, Duplicator);
      if (!Join)
        continue;
      InHammocks.insert_range(Blocks);
      Followers.insert_range(drop_begin(Blocks));
      if (flow(Blocks, Join, Counts) >=
              MinTraceProbability * Counts.block(*Join) &&
          Followers.insert(Join).second)
        Next[BB] = Join;
      Hammocks[BB] = std::move(Blocks);
    }
  for (BasicBlock &BB : F)
    for (auto [I, To] : enumerate(successors(&BB)))
      if (Counts.block(BB) > 0 && !Duplicator.isHeader(*To) &&
          !InHammocks.contains(&BB) &&
          Counts.probability(BB, I) >= MinTraceProbability &&
          Counts.edge(BB, I) >= MinTraceProbability * Counts.block(*To) &&
          Followers.insert(To).second)
        Next[&BB] = To;

  std::vector<Trace> Traces;
  double Hottest = 0;
  for (BasicBlock &Head : F) {
    Hottest = std::max(Hottest, Counts.block(Head));
    if (Followers.contains(&Head))
      continue;
    Trace &Steps = Traces.emplace_back();
    for (BasicBlock *BB = &Head; BB; BB = Next.lookup(BB))
      Steps.push_back(Hammocks.lookup_or(BB, Step{BB}));
  }
  auto Heat = [&](const Trace &T) { return Counts.block(*T.front().front()); };
  erase_if(Traces,
           [&](const Trace &T) { return Heat(T) < MinSeedShare * Hottest; });
  stable_sort(Traces, [&](const Trace &A, const Trace &B) {
    return Heat(A) > Heat(B);
  });
  return Traces;
}

/// Stops at the first side entrance that has to stay.
static void removeSideEntrances(const Trace &Steps,
                                TailDuplicator &Duplicator) {
  for (auto [Position, S] : enumerate(Steps))
    for (BasicBlock *BB : drop_begin(S, Position == 0)) {
      const Step &Main = BB == S.front() ? Steps[Position - 1] : S;
      if (!Duplicator.removeSideEntrances(*BB, [&](const BasicBlock *From) {
            return is_contained(Main, From);
          }))
        return;
    }
}

PreservedAnalyses SuperblockPass::run(Function &F,
                                      FunctionAnalysisManager &FAM) {
  if (F.getEntryCount() && !F.getEntryCount()->getCount())
    return PreservedAnalyses::all();
  TailDuplicator Duplicator(F, FAM);
  BlockCounts Counts(F, 1);
  std::vector<Trace> Traces = selectTraces(F, Counts, Duplicator,
                                           F.hasFnAttribute(PredicatedAttribute)
                                               ? &FAM.getResult<LoopAnalysis>(F)
                                               : nullptr);
  for (const Trace &Steps : Traces)
    removeSideEntrances(Steps, Duplicator);
  // The traces' own blocks still branch as they did.
  for (const Trace &Steps : Traces)
    if (auto [Loop, Again] = loopIn(Steps, Counts); !Loop.empty())
      Duplicator.unrollLoop(Loop, Again < 1 ? 1 / (1 - Again) : MaxCopies);
  return Duplicator.preserved();
}
