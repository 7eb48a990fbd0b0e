#include "PerfectNest.h"
#include "Expander.h"
#include "NestShape.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace rbc;

PerfectNest::PerfectNest(Loop &Outer, Loop &Inner, ScevLite &SL)
    : Outer(Outer), Inner(Inner), SL(SL) {
  for (Loop *L = &Inner; L != Outer.getParentLoop(); L = L->getParentLoop())
    Levels.insert(Levels.begin(), Level{L});
  LoopBlocksRPO Order(&Outer);
  Order.perform(&SL.getLoopInfo());
  Blocks.assign(Order.begin(), Order.end());
}

/// A header that tests first runs once more than the body, so it counts as
/// outer code too.
bool PerfectNest::isShell(const BasicBlock &BB) const {
  return !Inner.contains(&BB) || (TestsFirst && &BB == Inner.getHeader());
}

StringRef PerfectNest::checkControl(Level &At) {
  const Loop &L = *At.L;
  if (hasPragma(L))
    return "a loop has a pragma";
  if (!hasOneEntryAndExit(L))
    return "a loop has several entries or exits";
  BasicBlock *Exiting = L.getExitingBlock();
  At.Exit = cast<BranchInst>(Exiting->getTerminator());
  if (&L == &Outer)
    TestsFirst = Exiting != L.getLoopLatch();
  if (TestsFirst ? Exiting != L.getHeader() || Exiting == L.getLoopLatch()
                 : Exiting != L.getLoopLatch())
    return "the loops do not test at the same end";
  At.Count = SL.solvedCount(L).Exact;
  if (!At.Count || !Expander::canExpandBefore(At.Count, Outer))
    return "a trip count is unknown or varies";
  return {};
}

bool PerfectNest::matchGuard(Level &At, BranchInst &Branch) {
  auto *Cmp = dyn_cast<ICmpInst>(Branch.getCondition());
  if (At.Guard || !(Outer.isLoopInvariant(Branch.getCondition()) ||
                    (Cmp && Outer.hasLoopInvariantOperands(Cmp))))
    return false;
  auto Enters = [&](unsigned Successor) {
    return SL.getDomTree().dominates(
        {Branch.getParent(), Branch.getSuccessor(Successor)},
        At.L->getSubLoops()[0]->getHeader());
  };
  At.Guard = &Branch;
  At.EntersIfTrue = Enters(0);
  return At.EntersIfTrue || Enters(1);
}

bool PerfectNest::matchInduction(Level &At, PHINode &Phi) {
  if (Phi.getParent() != At.L->getHeader() || !SL.isAnalyzable(Phi.getType()))
    return false;
  const Expr *Chain = SL.solve(SL.symbolicAt(&Phi, At.L), *At.L);
  if (Chain->Scope != At.L || !Chain->isAffine() ||
      !Expander::canExpandBefore(Chain->step(), Outer))
    return false;
  // A pointer must also keep its provenance from one iteration to the next.
  std::optional<StepBounds> Bounds = SL.getStepBounds(Phi);
  if (!Bounds && Phi.getType()->isPointerTy())
    return false;
  At.Inductions.push_back(
      {&Phi, Chain->step(),
       Bounds && Bounds->NoWrap && Chain->step()->isConstant() &&
           Bounds->Step.getMinSignedBits() <= Chain->Width});
  return true;
}

/// Whether \p I combines \p Total with something else, in the body.
bool PerfectNest::isReductionStep(Instruction &I, Value *Total) const {
  if (isShell(*I.getParent()) || count(I.operand_values(), Total) != 1)
    return false;
  if (I.getOpcode() == Instruction::Sub)
    return I.getOperand(0) == Total;
  return isa<MinMaxIntrinsic>(I) ||
         (isa<BinaryOperator>(I) && I.isAssociative() && I.isCommutative());
}

/// A reduction is one running total that each step updates and nothing else
/// reads, so the order of the steps does not matter.
bool PerfectNest::matchReduction(PHINode &Phi) {
  SmallSetVector<Instruction *, 8> Members;
  Members.insert(&Phi);
  for (unsigned I = 0; I != Members.size(); ++I)
    for (User *U : Members[I]->users())
      if (Outer.contains(cast<Instruction>(U)))
        Members.insert(cast<Instruction>(U));

  auto KindOf = [](Instruction &I) {
    auto *MinMax = dyn_cast<MinMaxIntrinsic>(&I);
    return std::pair(I.getOpcode() == Instruction::Sub ? Instruction::Add
                                                       : I.getOpcode(),
                     MinMax ? MinMax->getIntrinsicID() : 0);
  };
  Instruction *FirstStep = nullptr;
  SmallDenseMap<BasicBlock *, Value *, 16> TotalAfter;
  SmallDenseMap<BasicBlock *, PHINode *, 16> Merges;
  for (BasicBlock *BB : Blocks) {
    Value *Total = nullptr;
    for (BasicBlock *Pred : predecessors(BB))
      Total = TotalAfter.lookup_or(Pred, Total);
    for (Instruction &I : *BB) {
      if (!Members.contains(&I))
        continue;
      if (auto *Merge = dyn_cast<PHINode>(&I)) {
        if (!Merges.try_emplace(BB, Merge).second)
          return false;
      } else {
        FirstStep = FirstStep ? FirstStep : &I;
        auto IsMember = [&](Value *V) {
          return Members.contains(dyn_cast<Instruction>(V));
        };
        if (!isReductionStep(I, Total) || KindOf(I) != KindOf(*FirstStep) ||
            count_if(I.operand_values(), IsMember) != 1)
          return false;
      }
      Total = &I;
    }
    TotalAfter[BB] = Total;
  }

  for (BasicBlock *BB : Blocks) {
    PHINode *Merge = Merges.lookup(BB);
    SmallPtrSet<Value *, 2> Arriving;
    for (BasicBlock *Pred : predecessors(BB)) {
      if (!Outer.contains(Pred))
        continue;
      if (Merge && Merge->getIncomingValueForBlock(Pred) != TotalAfter[Pred])
        return false;
      Arriving.insert(TotalAfter[Pred]);
    }
    if (!Merge && Arriving.size() != 1)
      return false;
  }
  Value *Final = TotalAfter[Levels[0].Exit->getParent()];
  for (Instruction *I : Members)
    if (I != Final && any_of(I->users(), [&](User *U) {
          return !Outer.contains(cast<Instruction>(U));
        }))
      return false;
  Reducing.insert_range(Members);
  return true;
}

StringRef PerfectNest::checkBlock(BasicBlock &BB) {
  Level &At = Levels[SL.getLoopInfo().getLoopDepth(&BB) - Outer.getLoopDepth()];
  bool InShell = isShell(BB);
  bool RunsBefore = SL.getDomTree().dominates(&BB, Inner.getHeader());
  for (Instruction &I : BB) {
    auto *Phi = dyn_cast<PHINode>(&I);
    if (Phi && !Reducing.contains(Phi) &&
        (InShell || &BB == Inner.getHeader()) && !matchInduction(At, *Phi) &&
        !(&BB == Outer.getHeader() && matchReduction(*Phi)))
      return "a value is carried from one iteration to the next";
    if (Reducing.contains(&I))
      continue;
    if (any_of(I.users(),
               [&](User *U) { return !Outer.contains(cast<Instruction>(U)); }))
      return "a value is used after the nest";

    auto *Call = dyn_cast<CallBase>(&I);
    if ((I.mayHaveSideEffects() && (InShell || !isa<StoreInst>(I))) ||
        isa<AllocaInst>(I) || (Call && Call->isConvergent()) ||
        (InShell && isa<FreezeInst>(I)))
      return InShell ? "the nest is not perfect"
                     : "the body has other effects than stores";
    if (!InShell || Phi || &I == At.Exit)
      continue;
    if (!I.isTerminator()) {
      (RunsBefore ? At.Before : At.After).push_back(&I);
      continue;
    }
    auto *Branch = dyn_cast<BranchInst>(&I);
    if (!Branch || (Branch->isConditional() && !matchGuard(At, *Branch)))
      return "the inner loop runs only in some iterations";
  }
  return {};
}

StringRef PerfectNest::check() {
  for (Level &At : Levels)
    if (StringRef Why = checkControl(At); !Why.empty())
      return Why;
  if (TestsFirst &&
      !all_of(successors(Inner.getHeader()), [&](BasicBlock *Next) {
        return !Inner.contains(Next) ||
               (Next->getSinglePredecessor() && Next->phis().empty());
      }))
    return "the body starts with a merge";
  for (BasicBlock *BB : Blocks)
    if (StringRef Why = checkBlock(*BB); !Why.empty())
      return Why;
  return {};
}

/// Each level's count. The innermost is zero if the body never runs: it is
/// about to count the outermost loop, and where it was not reached it may be
/// anything.
SmallVector<Value *, 4> PerfectNest::emitCounts(Expander &Code) {
  IRBuilder<> &B = Code.Builder;
  SmallVector<Value *, 4> Counts, Conditions;
  for (Level &At : Levels) {
    Counts.push_back(B.CreateZExt(Code.expand(At.Count), B.getInt64Ty()));
    if (TestsFirst)
      Conditions.push_back(B.CreateIsNotNull(Counts.back()));
    if (!At.Guard)
      continue;
    Value *Condition = At.Guard->getCondition();
    if (!Outer.isLoopInvariant(Condition))
      Condition = B.Insert(cast<Instruction>(Condition)->clone());
    Condition = Code.freeze(Condition);
    At.Guard->setCondition(Condition);
    Conditions.push_back(At.EntersIfTrue ? Condition : B.CreateNot(Condition));
  }
  if (!Conditions.empty()) {
    Value *Runs = B.CreateAnd(Conditions);
    Counts.back() = B.CreateSelect(Runs, Counts.back(), B.getInt64(0));
  }
  return Counts;
}

static PHINode *emitCounter(const Loop &L, Value *Start, Value *Step,
                            bool NoSignedWrap, const Twine &Name) {
  IRBuilder<> B(L.getHeader(), L.getHeader()->begin());
  PHINode *Counter = B.CreatePHI(Start->getType(), 2, Name);
  B.SetInsertPoint(L.getLoopLatch()->getTerminator());
  Counter->addIncoming(Start, L.getLoopPredecessor());
  Counter->addIncoming(
      B.CreateAdd(Counter, Step, Name + ".next", false, NoSignedWrap),
      L.getLoopLatch());
  return Counter;
}

/// The value of \p Old once loop \p To runs the iterations of \p From.
Value *PerfectNest::emitInduction(const Induction &Old, const Level &From,
                                  const Level &To, Expander &Code,
                                  BasicBlock::iterator Body) {
  Value *Start =
      Old.Phi->getIncomingValueForBlock(From.L->getLoopPredecessor());
  Value *Step = Code.expand(Old.Step);
  if (Start->getType()->isIntegerTy() && Outer.isLoopInvariant(Start))
    return emitCounter(*To.L, Start, Step, Old.NoSignedWrap, "");
  Value *Offset =
      emitCounter(*To.L, Constant::getNullValue(Step->getType()), Step,
                  /*NoSignedWrap=*/false, "offset");
  IRBuilder<> B(Body->getParent(), Body);
  return Start->getType()->isPointerTy() ? B.CreatePtrAdd(Start, Offset)
                                         : B.CreateAdd(Start, Offset);
}

void PerfectNest::emitExitTest(const Level &At, Value *Count) {
  IRBuilder<> B(At.Exit);
  Value *Trip = emitCounter(*At.L, B.getInt64(0), B.getInt64(1), false, "trip");
  bool StaysIfTrue = At.L->contains(At.Exit->getSuccessor(0));
  At.Exit->setCondition(B.CreateICmp(
      StaysIfTrue ? CmpInst::ICMP_NE : CmpInst::ICMP_EQ, Trip, Count));
}

void PerfectNest::interchange() {
  Level &First = Levels.front(), &Last = Levels.back();
  auto StaysAt = [](const Level &At) {
    return !At.L->contains(At.Exit->getSuccessor(0));
  };
  BasicBlock *Start =
      TestsFirst ? Last.Exit->getSuccessor(StaysAt(Last)) : Inner.getHeader();
  SmallVector<WeakTrackingVH, 16> Unused = {Last.Exit->getCondition()};

  Expander Code(Outer.getLoopPredecessor()->getTerminator());
  SmallVector<Value *, 4> Counts = emitCounts(Code);
  std::swap(Counts.front(), Counts.back());
  for (auto [At, Count] : zip_equal(Levels, Counts))
    emitExitTest(At, Count);

  // The shells' variables have no value outside the body any more.
  for (BasicBlock *BB : Blocks)
    if (isShell(*BB))
      for (Instruction &I : *BB)
        for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
          if (!all_of(Record.location_ops(),
                      [&](Value *V) { return Outer.isLoopInvariant(V); }))
            Record.setKillLocation();

  BasicBlock::iterator Body = Start->getFirstNonPHIIt();
  for (Level &At : Levels) {
    const Level &To = &At == &First ? Last : &At == &Last ? First : At;
    for (const Induction &Old : At.Inductions) {
      Value *New = emitInduction(Old, At, To, Code, Body);
      New->takeName(Old.Phi);
      Old.Phi->replaceAllUsesWith(New);
      Unused.append(
          {New, Old.Phi->getIncomingValueForBlock(At.L->getLoopLatch())});
      Old.Phi->eraseFromParent();
    }
    for (Instruction *I : At.Before) {
      I->moveBefore(*Start, Body);
      Unused.push_back(I);
    }
  }
  // These fed only the old counters and exit tests.
  for (Level &At : Levels)
    for (Instruction *I : At.After) {
      I->replaceAllUsesWith(PoisonValue::get(I->getType()));
      I->eraseFromParent();
    }
  // In another order, a partial sum may overflow.
  for (Instruction *I : Reducing)
    I->dropPoisonGeneratingFlags();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);

  MDNode *Weights = First.Exit->getMetadata(LLVMContext::MD_prof);
  First.Exit->setMetadata(LLVMContext::MD_prof,
                          Last.Exit->getMetadata(LLVMContext::MD_prof));
  Last.Exit->setMetadata(LLVMContext::MD_prof, Weights);
  if (StaysAt(First) != StaysAt(Last)) {
    First.Exit->swapProfMetadata();
    Last.Exit->swapProfMetadata();
  }
}
