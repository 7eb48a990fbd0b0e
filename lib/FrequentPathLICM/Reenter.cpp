// Makes the frequent path an inner loop, with the hoisted code before it. A
// rare path leaves that loop, finishes its iteration in a slow copy of the
// path, and comes back through the hoisted code:
//
//   loop:                       outer:
//     if (done) exit              if (done) exit          ; slow copy
//     use(n / d)                  t = n / d               ; hoisted
//     if (rare)          =>       inner:
//       d = ...                     use(t)
//     tail                          if (rare) break
//                                   tail
//                                   if (done) exit
//                                 d = ...
//                                 tail                    ; slow copy
//
// Code that may trap is hoisted only to where the original has just run it or
// is bound to. If there is no such place, a gate holds control in the slow copy
// until that code has run there with no rare path since.

#include "Transforms.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace rbc;

static constexpr unsigned MaxCopiedInstructions = 1000;

static bool canDuplicate(const Instruction &I) {
  // Inline assembly may define labels, and lifetime markers cannot take a phi.
  if (const auto *Call = dyn_cast<CallBase>(&I))
    if (Call->cannotDuplicate() || Call->isConvergent() || Call->isInlineAsm())
      return false;
  return !I.getType()->isTokenTy() && !I.isEHPad() &&
         !isa<AllocaInst, IndirectBrInst>(I);
}

StringRef rbc::whyNoReentry(const FrequentPath &Path) {
  if (Path.header()->getParent()->hasOptSize())
    return "the function is optimised for size";
  size_t Size = 0;
  for (BasicBlock *BB : Path.blocks()) {
    if (BB->hasAddressTaken() || !all_of(*BB, canDuplicate) ||
        any_of(predecessors(BB), [](BasicBlock *Pred) {
          return isa<CallBrInst>(Pred->getTerminator());
        }))
      return "the frequent path cannot be duplicated";
    Size += BB->size();
  }
  return Size > MaxCopiedInstructions ? "the frequent path is too long to copy"
                                      : "";
}

/// Is \p I a select that will become a branch off the path?
static bool becomesBranch(Instruction &I, const AlmostInvariants &Hoisted) {
  const auto *It = Hoisted.find(&I);
  return isa<SelectInst>(I) && It != Hoisted.end() &&
         It->second.Kind == AlmostInvariant::Copy;
}

/// The block that the path takes after \p BB, if nothing else leads to it.
static BasicBlock *nextInLine(const FrequentPath &Path, BasicBlock *BB) {
  if (Path.forksAt(BB))
    return nullptr;
  BasicBlock *Next = *find_if(
      successors(BB), [&](BasicBlock *To) { return Path.contains(BB, To); });
  return Next->getSinglePredecessor() ? Next : nullptr;
}

void rbc::chooseEntry(const FrequentPath &Path, HoistPlan &Plan) {
  auto MayTrap = [&](Instruction &I) {
    const auto *It = Plan.Hoisted.find(&I);
    return It != Plan.Hoisted.end() && It->second.MayTrap;
  };
  auto Branches = [&](Instruction &I) {
    return becomesBranch(I, Plan.Hoisted);
  };
  size_t Pending =
      count_if(Plan.Hoisted, [](auto &Pair) { return Pair.second.MayTrap; });

  // No rare path can precede these blocks within an iteration. So what lies
  // before one of them has run on the inputs that the hoisted code will see.
  for (BasicBlock *BB = Path.header(); BB; BB = nextInLine(Path, BB)) {
    size_t BoundToRun = 0;
    for (Instruction &I : *BB) {
      if (Branches(I) || !isGuaranteedToTransferExecutionToSuccessor(&I))
        break;
      BoundToRun += MayTrap(I);
    }
    if (BoundToRun == Pending) {
      Plan.Entry = BB;
      return;
    }
    if (any_of(*BB, Branches))
      break;
    Pending -= count_if(*BB, MayTrap);
  }

  Plan.Entry = Path.header();
  for (BasicBlock *BB : Path.blocks())
    if (auto Last = find_if(reverse(*BB), MayTrap); Last != BB->rend())
      Plan.Prerequisites.push_back(&*Last);
}

namespace {

/// The original blocks become the inner loop, and keep their names.
class Reentry {
public:
  Reentry(const FrequentPath &Path, const HoistPlan &Plan)
      : Path(Path), Plan(Plan), Fast(from_range, Path.blocks()) {}

  void run();

private:
  void dropScopes();
  void splitRareEdges();
  void branchOnSelects();
  void copyPath();
  void rewire(BasicBlock *BB);
  void buildPreheader();
  void buildGate(BasicBlock *SlowBody);
  void deleteUnreachableCopies();
  void rewriteUses(Instruction &I);
  void removeNeedlessPhis();

  template <typename T> T *slow(T *V) const {
    return cast_or_null<T>(Copies.lookup(V));
  }

  const FrequentPath &Path;
  const HoistPlan &Plan;
  SmallSetVector<BasicBlock *, 16> Fast, Slow;
  /// From blocks and instructions of the path to their slow copies.
  DenseMap<const Value *, WeakVH> Copies;
  BasicBlock *Preheader = nullptr;
  Recomputed Values;
};

} // namespace

/// One iteration of the new outer loop spans many of the original's.
void Reentry::dropScopes() {
  ArrayRef<BasicBlock *> Blocks = Path.loop().getBlocks();
  if (none_of(Blocks,
              [](BasicBlock *BB) { return any_of(*BB, declaresScopes); }))
    return;
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : *BB) {
      I.setMetadata(LLVMContext::MD_alias_scope, nullptr);
      I.setMetadata(LLVMContext::MD_noalias, nullptr);
    }
}

/// After this, every edge between two blocks of the path is frequent.
void Reentry::splitRareEdges() {
  for (BasicBlock *From : Fast)
    for (BasicBlock *To :
         SmallSetVector<BasicBlock *, 4>(from_range, successors(From)))
      if (Fast.contains(To) && !Path.contains(From, To))
        SplitBlockPredecessors(To, From, ".rare");
}

/// Leaves the path before a select would yield its rare value. The select
/// itself stays, for the slow copy.
void Reentry::branchOnSelects() {
  for (BasicBlock *BB : Path.blocks()) {
    SmallVector<SelectInst *> Selects;
    for (Instruction &I : *BB)
      if (becomesBranch(I, Plan.Hoisted))
        Selects.push_back(cast<SelectInst>(&I));

    SmallDenseMap<std::pair<Value *, unsigned>, Value *> Tested;
    for (SelectInst *Select : Selects) {
      Value *Condition = Select->getCondition();
      bool RareIfTrue = chanceOfTrue(*Select) < 0.5;
      Value *&Test = Tested[{Condition, RareIfTrue}];
      if (!Test) {
        Test = isGuaranteedNotToBeUndefOrPoison(Condition)
                   ? Condition
                   : IRBuilder<>(Select).CreateFreeze(Condition);
        BasicBlock *Rare = nullptr;
        SplitBlockAndInsertIfThenElse(
            Test, Select->getIterator(), RareIfTrue ? &Rare : nullptr,
            RareIfTrue ? nullptr : &Rare, /*UnreachableThen=*/false,
            /*UnreachableElse=*/false,
            Select->getMetadata(LLVMContext::MD_prof));
        Rare->setName(BB->getName() + ".rare");
        Select->getParent()->setName(BB->getName() + ".rest");
        Fast.insert(Select->getParent());
      }
      Select->setCondition(Test);
    }
  }
}

/// A copy goes on using the values of other original blocks until rewriteUses.
void Reentry::copyPath() {
  for (BasicBlock *BB : Fast) {
    ValueToValueMapTy Local;
    BasicBlock *Copy = CloneBasicBlock(BB, Local, ".slow", BB->getParent());
    Slow.insert(Copy);
    Copies[BB] = Copy;
    for (auto [I, SlowI] : zip(*BB, *Copy)) {
      Copies[&I] = &SlowI;
      if (isa<PHINode>(I))
        continue;
      RemapFlags Flags = RF_NoModuleLevelChanges | RF_IgnoreMissingLocals;
      RemapInstruction(&SlowI, Local, Flags);
      RemapDbgRecordRange(BB->getModule(), SlowI.getDbgRecordRange(), Local,
                          Flags);
    }
  }
}

/// Sends every edge into \p BB to its copy, except those from the path.
void Reentry::rewire(BasicBlock *BB) {
  BasicBlock *Copy = slow(BB);
  for (BasicBlock *Pred : to_vector(predecessors(BB)))
    if (!Fast.contains(Pred))
      Pred->getTerminator()->replaceSuccessorWith(BB, Copy);
  for (auto [Phi, SlowPhi] : zip(BB->phis(), Copy->phis())) {
    for (auto [Index, From] : enumerate(Phi.blocks()))
      if (Fast.contains(From))
        SlowPhi.setIncomingBlock(Index, slow(From));
    Phi.removeIncomingValueIf(
        [&, &Phi = Phi](unsigned Index) {
          return !Fast.contains(Phi.getIncomingBlock(Index));
        },
        /*DeletePHIIfEmpty=*/false);
  }
  for (BasicBlock *Successor : successors(BB))
    if (!Fast.contains(Successor))
      for (PHINode &Phi : Successor->phis())
        Phi.addIncoming(Phi.getIncomingValueForBlock(BB), Copy);
}

void Reentry::buildPreheader() {
  BasicBlock *Entry = Plan.Entry, *SlowEntry = slow(Entry);
  BasicBlock *SlowBody = SlowEntry->splitBasicBlock(
      SlowEntry->getFirstNonPHIIt(), SlowEntry->getName() + ".body");
  Slow.insert(SlowBody);

  Preheader = BasicBlock::Create(Entry->getContext(), "fplicm.hoisted",
                                 Entry->getParent(), Entry);
  IRBuilder<>(Preheader).CreateBr(Entry);
  for (PHINode &Phi : Entry->phis())
    Phi.addIncoming(slow(&Phi), Preheader);
  for (const auto &[I, S] : Plan.Hoisted) {
    if (S.Kind == AlmostInvariant::Computed) {
      recompute(*I, *Preheader, ".hoisted", Values);
      continue;
    }
    Value *Same = S.Kind == AlmostInvariant::Carried
                      ? slow(I)
                      : Values.lookup_or(S.Source, S.Source);
    Values[I] = Same;
  }

  if (Plan.Prerequisites.empty())
    SlowEntry->getTerminator()->setSuccessor(0, Preheader);
  else
    buildGate(SlowBody);
}

/// A mask flows through the slow copy, and is zero where control comes in from
/// elsewhere. Bit 0 says that this iteration began with no rare path since.
/// Each further bit says that a prerequisite ran in such an iteration.
void Reentry::buildGate(BasicBlock *SlowBody) {
  IRBuilder<> B(SlowBody->getContext());
  unsigned Bits = Plan.Prerequisites.size() + 1;
  IntegerType *Ty = B.getIntNTy(alignTo(Bits, 32));
  DenseMap<BasicBlock *, Value *> MaskAtEnd;
  SmallVector<PHINode *> Phis;
  for (BasicBlock *BB : Slow) {
    B.SetInsertPoint(BB->begin());
    MaskAtEnd[BB] = Phis.emplace_back(B.CreatePHI(Ty, 2, "fplicm.seen"));
  }

  B.SetInsertPoint(SlowBody->getTerminator());
  MaskAtEnd[SlowBody] = B.CreateOr(MaskAtEnd[SlowBody], 1);
  for (auto [Index, Prerequisite] : enumerate(Plan.Prerequisites)) {
    BasicBlock *BB = slow(Prerequisite)->getParent();
    B.SetInsertPoint(BB->getTerminator());
    Value *&Mask = MaskAtEnd[BB];
    Mask = B.CreateOr(Mask, B.CreateShl(B.CreateAnd(Mask, 1), Index + 1));
  }
  for (PHINode *Phi : Phis)
    for (BasicBlock *Pred : predecessors(Phi->getParent()))
      Phi->addIncoming(MaskAtEnd.lookup_or(Pred, ConstantInt::get(Ty, 0)),
                       Pred);

  BasicBlock *Gate = slow(Plan.Entry);
  Instruction *Jump = Gate->getTerminator();
  B.SetInsertPoint(Jump);
  Value *Open = B.CreateICmpEQ(
      MaskAtEnd[Gate], B.getInt(APInt::getLowBitsSet(Ty->getBitWidth(), Bits)));
  // The gate is tried once more than there are slow iterations.
  constexpr uint32_t Scale = 1 << 20;
  B.CreateCondBr(
      Open, Preheader, SlowBody,
      MDBuilder(B.getContext())
          .createBranchWeights(Plan.ChanceOfEntry * Scale + 1, Scale));
  Jump->eraseFromParent();
}

/// Without a gate, what lies between the entry and the first rare path is dead.
void Reentry::deleteUnreachableCopies() {
  SmallSetVector<BasicBlock *, 16> Live;
  for (BasicBlock *BB : Slow)
    if (any_of(predecessors(BB),
               [&](BasicBlock *Pred) { return !Slow.contains(Pred); }))
      Live.insert(BB);
  for (unsigned Next = 0; Next < Live.size(); ++Next)
    for (BasicBlock *Successor : successors(Live[Next]))
      if (Slow.contains(Successor))
        Live.insert(Successor);
  Slow.set_subtract(Live);
  DeleteDeadBlocks(Slow.getArrayRef(), /*DTU=*/nullptr,
                   /*KeepOneInputPHIs=*/true);
  Slow = std::move(Live);
}

void Reentry::rewriteUses(Instruction &I) {
  Value *Hoisted = Values.lookup(&I);
  SSAUpdater Updater;
  Updater.Initialize(I.getType(), I.getName());
  Updater.AddAvailableValue(I.getParent(), &I);
  if (Instruction *Copy = slow(&I))
    Updater.AddAvailableValue(Copy->getParent(), Copy);
  for (Use &U : make_early_inc_range(I.uses())) {
    auto *User = cast<Instruction>(U.getUser());
    if (Hoisted && Fast.contains(User->getParent()))
      U = Hoisted;
    else if (User->getParent() != I.getParent() || isa<PHINode>(User))
      Updater.RewriteUse(U);
  }
  Updater.UpdateDebugValues(&I);
}

void Reentry::removeNeedlessPhis() {
  for (bool Changed = true; std::exchange(Changed, false);)
    for (BasicBlock *BB : concat<BasicBlock *const>(Fast, Slow))
      for (PHINode &Phi : make_early_inc_range(BB->phis())) {
        if (Value *Same = Phi.hasConstantValue())
          Phi.replaceAllUsesWith(Same);
        if (Phi.use_empty()) {
          Phi.eraseFromParent();
          Changed = true;
        }
      }
}

void Reentry::run() {
  dropScopes();
  splitRareEdges();
  branchOnSelects();
  SmallVector<Instruction *> Originals;
  for (BasicBlock *BB : Fast)
    append_range(Originals, make_pointer_range(*BB));

  copyPath();
  for (BasicBlock *BB : Fast)
    rewire(BB);
  buildPreheader();
  deleteUnreachableCopies();
  for (Instruction *I : Originals)
    if (!I->use_empty() || I->isUsedByMetadata())
      rewriteUses(*I);
  for (Instruction *I : make_first_range(Plan.Hoisted)) {
    I->replaceAllUsesWith(Values[I]);
    I->eraseFromParent();
  }
  removeNeedlessPhis();
}

void rbc::reenter(const FrequentPath &Path, const HoistPlan &Plan) {
  Reentry(Path, Plan).run();
}
