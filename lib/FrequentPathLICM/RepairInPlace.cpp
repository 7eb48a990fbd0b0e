// Keeps the loop's shape, and recomputes after each rare write:
//
//                               t = j * 23
//   loop:                       loop:
//     use(j * 23)                 use(t)
//     if (rare)          =>       if (rare)
//       j = ...                     j = ...; t = j * 23
//
// The original may never use what the preheader or a repair computes, so only
// code that cannot trap is handled this way.
//
// In unoptimised code t is a local variable. A phi would be copied through the
// stack on every edge. A repair there reuses the value that was just stored,
// and that store goes if t has taken over all the variable's later reads.

#include "Transforms.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace rbc;

static constexpr unsigned MaxLivenessSteps = 2000, MaxForwardingDistance = 64;

/// Can one of the writers run after \p Input and before its \p User? The user
/// then needs the old value, and a repair would have given it the new one.
static bool isWrittenBetween(Instruction &Input, Instruction &User,
                             const AlmostInvariant &OfInput) {
  SmallSetVector<BasicBlock *, 8> Between;
  Between.insert(User.getParent());
  for (unsigned Next = 0; Next < Between.size(); ++Next)
    if (Between[Next] != Input.getParent())
      Between.insert_range(predecessors(Between[Next]));
  return any_of(OfInput.Writers, [&](Instruction *Writer) {
    return Between.contains(Writer->getParent());
  });
}

SmallPtrSet<Instruction *, 16>
rbc::findRepairable(const FrequentPath &Path, const AlmostInvariants &Values) {
  SmallPtrSet<Instruction *, 16> Repairable;
  if (any_of(predecessors(Path.header()),
             [](BasicBlock *Pred) {
               return isa<IndirectBrInst, CallBrInst>(Pred->getTerminator());
             }) ||
      Path.header()->isEHPad())
    return Repairable; // There is no room for a preheader.

  for (const auto &[I, S] : Values) {
    if (S.MayTrap || S.Kind == AlmostInvariant::Carried ||
        S.Kind == AlmostInvariant::Copy ||
        any_of(S.Writers, [](Instruction *W) { return W->isTerminator(); }))
      continue;
    if (all_of(inputsOf(*I, S), [&, User = I](Value *V) {
          const auto *Input = Values.find(dyn_cast<Instruction>(V));
          return Input == Values.end() ||
                 (Repairable.contains(Input->first) &&
                  (!Input->second.Changes ||
                   !isWrittenBetween(*Input->first, *User, Input->second)));
        }))
      Repairable.insert(I);
  }
  return Repairable;
}

bool rbc::isOnlyReadBy(Instruction &Writer,
                       function_ref<bool(Instruction &)> IsReplaced) {
  auto *Store = dyn_cast<StoreInst>(&Writer);
  auto *Variable =
      Store ? dyn_cast<AllocaInst>(Store->getPointerOperand()) : nullptr;
  if (!Variable || !isAllocaPromotable(Variable) ||
      Variable->isUsedByMetadata())
    return false;
  SmallPtrSet<BasicBlock *, 16> Visited;
  SmallVector<Instruction *> Work = {Store->getNextNode()};
  for (unsigned Steps = 0; !Work.empty(); ++Steps) {
    Instruction *I = Work.pop_back_val();
    bool Accesses = getLoadStorePointerOperand(I) == Variable;
    if (Steps == MaxLivenessSteps ||
        (Accesses && isa<LoadInst>(I) && !IsReplaced(*I)))
      return false;
    if (I->isTerminator()) {
      for (BasicBlock *Next : successors(I))
        if (Visited.insert(Next).second)
          Work.push_back(&Next->front());
    } else if (!Accesses || isa<LoadInst>(I)) {
      Work.push_back(I->getNextNode());
    }
  }
  return true;
}

/// Replaces each of \p Copies that loads what its block has just stored.
static void forwardStores(ArrayRef<WeakVH> Copies) {
  for (Value *Copy : Copies)
    if (auto *Load = dyn_cast_or_null<LoadInst>(Copy)) {
      BasicBlock::iterator From = Load->getIterator();
      bool IsFromLoad = false;
      Value *Stored = FindAvailableLoadedValue(Load, Load->getParent(), From,
                                               MaxForwardingDistance,
                                               /*AA=*/nullptr, &IsFromLoad);
      if (Stored && !IsFromLoad && Stored->getType() == Load->getType()) {
        Load->replaceAllUsesWith(Stored);
        Load->eraseFromParent();
      }
    }
}

/// Recomputes at the end of \p BB what its writes affect, with the inputs.
static Recomputed repairIn(BasicBlock &BB, const AlmostInvariants &Hoisted,
                           Recomputed Values) {
  SmallPtrSet<Value *, 16> Needed;
  for (const auto &[I, S] : reverse(Hoisted))
    if (Needed.contains(I) || any_of(S.Writers, [&](Instruction *Writer) {
          return Writer->getParent() == &BB;
        })) {
      Needed.insert(I);
      Needed.insert_range(I->operand_values());
    }
  for (const auto &[I, S] : Hoisted)
    if (S.Changes && Needed.contains(I))
      recompute(*I, BB, ".repair", Values);
  return Values;
}

namespace {

/// A hoisted instruction's copies, each at the end of its block.
using Definitions = SmallMapVector<BasicBlock *, Value *, 4>;

/// Local variables for the hoisted values. The loads of one address share one.
class Slots {
public:
  Value *load(Instruction &I, const Definitions &Copies);

private:
  std::vector<std::tuple<Value *, Definitions, AllocaInst *>> ForAddresses;
};

} // namespace

Value *Slots::load(Instruction &I, const Definitions &Copies) {
  IRBuilder<> B(&I);
  Value *Address = getLoadStorePointerOperand(&I);
  for (const auto &[Known, Earlier, Slot] : ForAddresses)
    if (Known == Address && Slot->getAllocatedType() == I.getType() &&
        equal(Earlier.keys(), Copies.keys()))
      return B.CreateLoad(I.getType(), Slot);

  BasicBlock &Entry = I.getFunction()->getEntryBlock();
  AllocaInst *Slot = IRBuilder<>(&Entry, Entry.begin())
                         .CreateAlloca(I.getType(), nullptr, "fplicm.temp");
  for (auto [BB, Copy] : Copies)
    IRBuilder<>(BB->getTerminator()).CreateStore(Copy, Slot);
  if (Address)
    ForAddresses.emplace_back(Address, Copies, Slot);
  return B.CreateLoad(I.getType(), Slot);
}

static Value *merge(Instruction &I, const Definitions &Copies) {
  SSAUpdater Updater;
  Updater.Initialize(I.getType(), I.getName());
  for (auto [BB, Copy] : Copies)
    Updater.AddAvailableValue(BB, Copy);
  return Updater.GetValueInMiddleOfBlock(I.getParent());
}

void rbc::repairInPlace(const FrequentPath &Path, const HoistPlan &Plan) {
  const AlmostInvariants &Hoisted = Plan.Hoisted;
  BasicBlock &Preheader = *Path.loop().getLoopPreheader();
  Recomputed Initial;
  for (Instruction *I : make_first_range(Hoisted))
    recompute(*I, Preheader, ".hoisted", Initial);

  MapVector<BasicBlock *, Recomputed> Repairs;
  SmallSetVector<Instruction *, 4> Writers;
  for (const AlmostInvariant &S : make_second_range(Hoisted))
    Writers.insert_range(S.Writers);
  SmallVector<WeakVH> RepairCode;
  for (Instruction *Writer : Writers)
    if (BasicBlock *BB = Writer->getParent(); !Repairs.contains(BB)) {
      BasicBlock::iterator Last = std::prev(BB->getTerminator()->getIterator());
      Repairs[BB] = repairIn(*BB, Hoisted, Initial);
      append_range(RepairCode,
                   make_pointer_range(make_range(++Last, BB->end())));
    }

  // Users go first, so that only the ends of chains need phis or slots.
  Slots Variables;
  SmallVector<Value *> MaybeUnused;
  for (const auto &[I, S] : reverse(Hoisted)) {
    if (!I->use_empty()) {
      Definitions Copies;
      Copies[&Preheader] = Initial[I];
      for (Instruction *Writer : S.Writers)
        Copies[Writer->getParent()] = Repairs[Writer->getParent()][I];
      append_range(MaybeUnused, Copies.values());
      I->replaceAllUsesWith(Plan.UsesSlots && S.Changes
                                ? Variables.load(*I, Copies)
                                : merge(*I, Copies));
    }
    salvageDebugInfo(*I);
    I->eraseFromParent();
  }
  for (Value *Copy : MaybeUnused)
    if (Copy->use_empty())
      cast<Instruction>(Copy)->eraseFromParent();

  if (!Plan.UsesSlots)
    return;
  forwardStores(RepairCode);
  for (Instruction *Writer : Writers)
    if (isOnlyReadBy(*Writer, [](Instruction &) { return false; }))
      Writer->eraseFromParent();
}
