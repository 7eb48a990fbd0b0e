#include "StackSlotSharing.h"
#include "rbc/CodeGen/AssignmentTracking.h"
#include "rbc/Options/Tuning.h"
#include "llvm/Analysis/StackLifetime.h"
#include "llvm/CodeGen/StackProtector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace rbc;

static uint64_t sizeOf(const AllocaInst *Local) {
  std::optional<TypeSize> Size =
      Local->getAllocationSize(Local->getDataLayout());
  return Size && Size->isFixed() ? Size->getFixedValue() : 0;
}

/// Largest first; none if sharing slots cannot save much.
static SmallVector<const AllocaInst *> findScopedLocals(const Function &F) {
  SmallVector<const AllocaInst *> Locals;
  for (const Instruction &I : F.getEntryBlock())
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && sizeOf(Local) > 0 &&
        any_of(Local->users(), IsaPred<LifetimeIntrinsic>))
      Locals.push_back(Local);
  stable_sort(Locals, [](auto *A, auto *B) { return sizeOf(A) > sizeOf(B); });
  if (Locals.empty() ||
      sum_of(map_range(drop_begin(Locals), sizeOf)) <= tuning::MaxFrameWaste)
    return {};
  return Locals;
}

static void shareSlots(Function &F, ArrayRef<const AllocaInst *> Locals) {
  StackLifetime Lifetimes(F, Locals, StackLifetime::LivenessType::May);
  Lifetimes.run();
  // A stack protector guards and places a slot as it would the first local.
  DenseMap<const AllocaInst *, MachineFrameInfo::SSPLayoutKind> Protection;
  SSPLayoutAnalysis::requiresStackProtector(&F, &Protection);
  SmallVector<std::pair<AllocaInst *, StackLifetime::LiveRange>> Slots;
  for (const AllocaInst *Constant : Locals) {
    auto *Local = const_cast<AllocaInst *>(Constant);
    const StackLifetime::LiveRange &Live = Lifetimes.getLiveRange(Local);
    auto *Slot = find_if(Slots, [&](auto &S) {
      return !S.second.overlaps(Live) &&
             Protection.lookup(S.first) == Protection.lookup(Local);
    });
    if (Slot == Slots.end()) {
      Slots.emplace_back(Local, Live);
      continue;
    }
    Slot->second.join(Live);
    Slot->first->setAlignment(
        std::max(Slot->first->getAlign(), Local->getAlign()));
    if (Local->comesBefore(Slot->first))
      Slot->first->moveBefore(Local->getIterator());
    Local->replaceAllUsesWith(Slot->first);
    Local->eraseFromParent();
  }
  // Accesses of different types or scopes may now meet in one slot.
  if (Slots.size() < Locals.size())
    for (Instruction &I : instructions(F))
      I.setAAMetadata(AAMDNodes());
}

void rbc::shareStackSlots(Function &F) {
  // The records of a slot would go with it.
  endAssignmentTracking(F);
  // After a second return, a local may be used whose scope was left.
  if (auto Locals = findScopedLocals(F);
      !Locals.empty() && !F.callsFunctionThatReturnsTwice())
    shareSlots(F, Locals);
  // SelectionDAG keeps the markers of the blocks that FastISel leaves to it,
  // and with only some of its markers a live local looks dead.
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isa<LifetimeIntrinsic>(I))
      I.eraseFromParent();
  for (Instruction &I : make_early_inc_range(F.getEntryBlock()))
    if (isa<AllocaInst>(I) && I.use_empty() && !I.isUsedByMetadata())
      I.eraseFromParent();
}
