// An interchanged nest takes longer to start, which only long loops repay:
//
//   for (i = 0; i < n; i++)          if (n < 16)
//     for (j = i; j < n; j++)   =>     a copy of the nest
//       ...                          else
//                                      the nest, which is then interchanged
//
// The test goes as far out as it can. Inside the nest it would cost registers,
// and keep LICM from hoisting out of the copy. Both versions are correct for
// any count, so an estimate of the greatest count is enough.
//
// A bound such as `m->columns` may be loaded only if the enclosing loop runs,
// so its test repeats the start of that loop's first iteration.

#include "NestVersioning.h"
#include "Expander.h"
#include "NestShape.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace rbc;

static constexpr unsigned MaxCopiedInstructions = 600;

/// Whether the parent of \p L may be copied with it. Another nest in that loop
/// needs a test of its own.
static bool canCopyParent(const Loop &L) {
  const Loop *Parent = L.getParentLoop();
  if (!Parent || !hasOneEntryAndExit(*Parent) || hasPragma(*Parent) ||
      any_of(*Parent, [&](const Loop *Sibling) {
        return Sibling != &L && !Sibling->isInnermost();
      }))
    return false;
  unsigned Size = 0;
  return all_of(Parent->blocks(), [&](const BasicBlock *BB) {
    return all_of(*BB, [&](const Instruction &I) {
      return ++Size <= MaxCopiedInstructions && isPureOrSimpleAccess(I);
    });
  });
}

/// The greater of the values of \p Count in the first and the last iteration of
/// \p L, or null.
static const Expr *estimateMaximum(const Expr *Count, const Loop &L,
                                   ScevLite &SL) {
  if (!Count->variesIn(L))
    return Count;
  // The comparison is signed, as a loop that is skipped may have a count of -1.
  const Expr *Iterations = SL.getBackedgeCount(L).Exact;
  if (!Iterations || Count->Width < 32)
    return nullptr;
  Algebra &A = SL.getAlgebra();
  const Expr *First = A.atIteration(Count, L, A.constant(Count->Width, 0));
  const Expr *Last = A.atIteration(Count, L, Iterations);
  return First && Last ? A.binary(Operation::SMax, First, Last) : nullptr;
}

/// Whether \p Count varies in \p L only if memory at fixed addresses does.
static bool isLikelyInvariant(const Expr *Count, const Loop &L, ScevLite &SL) {
  return !Count->contains([&](const Expr *Part) {
    if (Part->Kind != ExprKind::Opaque || !Part->variesIn(L))
      return Part->isRecurrence() && Part->variesIn(L);
    auto *Load = dyn_cast<LoadInst>(Part->Val);
    return !Load || !SL.isAnalyzable(Load->getPointerOperandType()) ||
           SL.get(Load->getPointerOperand())->variesIn(L);
  });
}

/// The blocks from the header of \p L's parent to \p L, or none if there are
/// several ways or one writes to memory.
static SmallVector<BasicBlock *, 4> findReadOnlyPathTo(const Loop &L) {
  SmallVector<BasicBlock *, 4> Path;
  for (BasicBlock *BB = L.getLoopPredecessor();
       BB && none_of(*BB, IsaPred<StoreInst>);
       BB = BB->getSinglePredecessor()) {
    Path.insert(Path.begin(), BB);
    if (BB == L.getParentLoop()->getHeader())
      return Path;
  }
  return {};
}

static SmallVector<BasicBlock *> cloneBlocks(ArrayRef<BasicBlock *> Originals,
                                             const Twine &Suffix,
                                             ValueToValueMapTy &Copies) {
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock *BB : Originals)
    Copies[BB] = Blocks.emplace_back(
        CloneBasicBlock(BB, Copies, Suffix, BB->getParent()));
  remapInstructionsInBlocks(Blocks, Copies);
  return Blocks;
}

/// Runs a copy of \p Path, which starts at a loop's header, before that loop's
/// \p Preheader. Returns \p Flag as it is at the end of the path, or false if
/// the first iteration does not get there.
static Value *evaluateEarly(Value *Flag, ArrayRef<BasicBlock *> Path,
                            BasicBlock &Preheader) {
  BasicBlock *Before = Preheader.splitBasicBlockBefore(Preheader.begin());
  ValueToValueMapTy Copies;
  SmallVector<BasicBlock *> Blocks = cloneBlocks(Path, ".early", Copies);
  Before->getTerminator()->setSuccessor(0, Blocks.front());
  for (PHINode &Phi : make_early_inc_range(Blocks.front()->phis())) {
    Phi.replaceAllUsesWith(Phi.getIncomingValueForBlock(&Preheader));
    Phi.eraseFromParent();
  }

  IRBuilder<> B(&Preheader.front());
  PHINode *Result = B.CreatePHI(Flag->getType(), Blocks.size());
  for (auto [Index, BB] : enumerate(Blocks)) {
    bool IsLast = Index + 1 == Blocks.size();
    for (unsigned Edge : seq(succ_size(BB)))
      if (IsLast ||
          BB->getTerminator()->getSuccessor(Edge) != Blocks[Index + 1]) {
        BB->getTerminator()->setSuccessor(Edge, &Preheader);
        Result->addIncoming(IsLast ? &*Copies[Flag] : B.getFalse(), BB);
      }
  }
  return Result;
}

/// Gives each use of \p I after \p L the value from whichever version ran.
static void updateUsesAfter(const Loop &L, Instruction &I, Instruction &Copy) {
  SSAUpdater Updater;
  Updater.Initialize(I.getType(), I.getName());
  Updater.AddAvailableValue(I.getParent(), &I);
  Updater.AddAvailableValue(Copy.getParent(), &Copy);
  for (Use *U : to_vector(make_pointer_range(I.uses())))
    if (!L.contains(cast<Instruction>(U->getUser())))
      Updater.RewriteUse(*U);
  Updater.UpdateDebugValues(&I);
}

/// Makes \p Preheader branch to a copy of \p L if \p IsShort. The copy of
/// \p Marked gets RemainderProperty.
static void branchToCopy(BasicBlock &Preheader, Value *IsShort, Loop &L,
                         Loop &Marked) {
  SmallVector<Instruction *, 8> UsedAfter = findDefsUsedOutsideOfLoop(&L);
  MDNode *Properties = Marked.getLoopID();
  addStringMetadataToLoop(&Marked, RemainderProperty.data());
  ValueToValueMapTy Copies;
  BasicBlock *Header = cloneBlocks(L.getBlocks(), ".short", Copies).front();
  Marked.setLoopID(Properties);

  BasicBlock *Exiting = L.getExitingBlock();
  for (PHINode &Phi : L.getExitBlock()->phis())
    Phi.addIncoming(Phi.getIncomingValueForBlock(Exiting),
                    cast<BasicBlock>(Copies[Exiting]));
  ReplaceInstWithInst(Preheader.getTerminator(),
                      BranchInst::Create(Header, L.getHeader(), IsShort));
  for (Instruction *I : UsedAfter)
    updateUsesAfter(L, *I, *cast<Instruction>(Copies[I]));
}

static BasicBlock &addPreheader(Loop &L, LoopInfo &LI) {
  BasicBlock *BB =
      SplitBlockPredecessors(L.getHeader(), L.getLoopPredecessor(), ".test");
  if (Loop *Parent = L.getParentLoop())
    Parent->addBasicBlockToLoop(BB, LI);
  return *BB;
}

void rbc::versionOnTripCount(Loop &L, unsigned MinCount, ScevLite &SL,
                             LoopInfo &LI) {
  const Expr *Count = SL.solvedCount(L).Exact;
  if (!Count || !Expander::canExpandBefore(Count, L))
    return;
  Loop *Tested = &L;
  SmallVector<BasicBlock *, 4> EarlyPath;
  for (const Expr *Bound = SL.resolve(Count); canCopyParent(*Tested);) {
    Loop &Parent = *Tested->getParentLoop();
    const Expr *Greatest = estimateMaximum(Bound, Parent, SL);
    if (!Greatest || !Expander::canExpandBefore(Greatest, Parent)) {
      if (isLikelyInvariant(Bound, Parent, SL))
        EarlyPath = findReadOnlyPathTo(*Tested);
      break;
    }
    Count = Bound = Greatest;
    Tested = &Parent;
  }
  if (Count->isConstant() || !isUIntN(Count->Width, MinCount))
    return;

  BasicBlock &Test = addPreheader(*Tested, LI);
  Expander Code(Test.getTerminator());
  Value *IsShort = Code.Builder.Insert(
      new ICmpInst(ICmpInst::ICMP_ULT, Code.expand(Count),
                   Code.Builder.getIntN(Count->Width, MinCount)));
  if (EarlyPath.empty())
    return branchToCopy(Test, IsShort, *Tested, L);
  Loop &Parent = *Tested->getParentLoop();
  BasicBlock &Preheader = addPreheader(Parent, LI);
  EarlyPath.push_back(&Test);
  branchToCopy(Preheader, evaluateEarly(IsShort, EarlyPath, Preheader), Parent,
               L);
}
