// A side entrance is removed by giving the side a copy of the block.
//
//      A                A
//      |\               |\        The copy branches as the original does, so
//      | S      =>      | S       the branch weights stay true. It is in turn a
//      |/               | |       side entrance of the next block.
//      B                B B'
//
// A superblock is unrolled with all of its side exits. SSA form renames each
// copy's values, and each copy of an induction variable is computed from the
// first, so the copies can overlap.

#include "Duplicator.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"
#include <cmath>

using namespace llvm;
using namespace rbc;

static constexpr char RemarkName[] = "rbc-superblock";

/// A function may grow by this share of its size, within these bounds.
static constexpr double GrowthShare = 0.25;
static constexpr unsigned MinGrowth = 32, MaxGrowth = 2000;
/// Copying a wider switch adds too many edges to pay off.
static constexpr unsigned MaxSuccessors = 8;
/// An unrolled loop has at most this many copies and instructions, and a
/// function grows by at most this much through unrolling.
static constexpr unsigned MaxCopies = 8, MaxUnrolledSize = 160;
static constexpr unsigned MaxUnrollGrowth = 640;
/// A loop gets one more copy if this share of its runs would get that far.
static constexpr double MinChanceOfCopy = 0.1;

bool rbc::hasCall(const BasicBlock &BB) {
  return any_of(BB, [](const Instruction &I) {
    return isa<CallBase>(I) && !isa<IntrinsicInst>(I);
  });
}

const char *rbc::whyNotCopied(const BasicBlock &BB) {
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

void rbc::addCopyToPhis(BasicBlock &BB, BasicBlock &Next,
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

Duplicator::Duplicator(Function &F, FunctionAnalysisManager &FAM)
    : Remarks(FAM.getResult<OptimizationRemarkEmitterAnalysis>(F)),
      GrowthLeft(std::clamp<unsigned>(GrowthShare * F.getInstructionCount(),
                                      MinGrowth, MaxGrowth)),
      UnrollGrowthLeft(MaxUnrollGrowth) {}

bool Duplicator::removeSideEntrances(
    BasicBlock &BB, function_ref<bool(const BasicBlock *)> IsMain) {
  SmallSetVector<BasicBlock *, 4> Sides;
  for (BasicBlock *From : predecessors(&BB))
    if (!IsMain(From))
      Sides.insert(From);
  if (Sides.empty())
    return true;

  size_t Size = BB.size();
  if (const char *Why = Size > GrowthLeft ? "the function has grown enough"
                                          : whyNotCopied(BB)) {
    Remarks.emit([&] {
      return OptimizationRemarkMissed(RemarkName, "SideEntrance",
                                      BB.getTerminator())
             << "a block keeps its side entrance: " << Why;
    });
    return false;
  }
  copyFor(BB, Sides.getArrayRef());
  GrowthLeft -= Size;
  Changed = true;
  Remarks.emit([&] {
    return OptimizationRemark(RemarkName, "Duplicated", BB.getTerminator())
           << "copied " << ore::NV("Size", Size)
           << " instructions to remove a side entrance";
  });
  return true;
}

void Duplicator::unrollLoop(ArrayRef<BasicBlock *> Loop, double Again) {
  size_t Size = 0;
  for (BasicBlock *BB : Loop) {
    // Nothing moves across a call, so its copies would gain nothing.
    if (whyNotCopied(*BB) || hasCall(*BB))
      return;
    Size += BB->size();
  }
  size_t Most = std::min<size_t>(
      {MaxCopies, MaxUnrolledSize / Size, UnrollGrowthLeft / Size + 1});
  unsigned Copies = 1;
  while (Copies < Most && std::pow(Again, Copies) >= MinChanceOfCopy)
    ++Copies;
  if (Copies < 2)
    return;
  Remarks.emit([&] {
    return OptimizationRemark(RemarkName, "Unrolled",
                              Loop.back()->getTerminator())
           << "unrolled a superblock of " << ore::NV("Size", Size)
           << " instructions " << ore::NV("Copies", Copies) << " times";
  });
  unroll(Loop, Copies - 1);
  UnrollGrowthLeft -= (Copies - 1) * Size;
  Changed = true;
}
