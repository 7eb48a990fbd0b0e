#include "rbc/CodeGen/AssignmentTracking.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace rbc;

/// Whether the store of \p Assignment has been deleted or moved away.
static bool hasLostStore(const DbgVariableRecord &Assignment) {
  return none_of(at::getAssignmentInsts(&Assignment), [&](Instruction *I) {
    return isa<AllocaInst>(I) || I->getParent() == Assignment.getParent();
  });
}

bool rbc::hasTrackedLocals(const Function &F) {
  return F.getSubprogram() &&
         any_of(F.getEntryBlock(), [](const Instruction &I) {
           return isa<AllocaInst>(I) &&
                  I.hasMetadata(LLVMContext::MD_DIAssignID);
         });
}

bool rbc::movesLocals(const Function &F) {
  return any_of(
      ArrayRef({Attribute::SanitizeAddress, Attribute::SanitizeHWAddress,
                Attribute::SanitizeMemTag, Attribute::SafeStack}),
      [&](Attribute::AttrKind Kind) { return F.hasFnAttribute(Kind); });
}

static void describeBefore(DbgVariableRecord &Assignment, Metadata *Location,
                           DIExpression *Expression) {
  auto *Record = new DbgVariableRecord(Location, Assignment.getVariable(),
                                       Expression, Assignment.getDebugLoc());
  Record->insertBefore(&Assignment);
}

/// \p Slot is the record of an alloca, and says which part of the variable that
/// holds. That part is unknown from each lost store until it is assigned whole.
static void describeSlot(DbgVariableRecord &Slot,
                         ArrayRef<DbgVariableRecord *> Assignments) {
  DIExpression *Part = Slot.getExpression();
  if (none_of(make_pointee_range(Assignments), hasLostStore)) {
    DbgVariableRecord::createDVRDeclare(Slot.getAddress(), Slot.getVariable(),
                                        Part, Slot.getDebugLoc(), Slot);
    return;
  }
  for (DbgVariableRecord &Record : make_pointee_range(Assignments))
    if (hasLostStore(Record))
      describeBefore(
          Record,
          ValueAsMetadata::get(PoisonValue::get(Slot.getAddress()->getType())),
          Part);
    else if (Record.getFragment() == Slot.getFragment())
      describeBefore(Record, Slot.getRawAddress(),
                     DIExpression::prepend(Part, DIExpression::DerefBefore));
}

static bool isOfSlot(const DbgVariableRecord &Assignment) {
  return isa_and_nonnull<AllocaInst>(Assignment.getAddress()) &&
         is_contained(at::getAssignmentInsts(&Assignment),
                      Assignment.getAddress());
}

void rbc::endAssignmentTracking(Function &F) {
  if (!F.getSubprogram())
    return;
  MapVector<DebugVariableAggregate, SmallVector<DbgVariableRecord *>> Variables;
  for (Instruction &I : instructions(F))
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      if (Record.isDbgAssign())
        Variables[DebugVariableAggregate(&Record)].push_back(&Record);

  for (auto &Assignments : make_second_range(Variables)) {
    bool IsInRegisters =
        all_of(Assignments, std::mem_fn(&DbgVariableRecord::isKillAddress));
    // Unrolling repeats the record of an inlined function's slot.
    SmallPtrSet<const Value *, 2> Slots;
    for (DbgVariableRecord &Record : make_pointee_range(Assignments))
      if (IsInRegisters)
        describeBefore(Record, Record.getRawLocation(), Record.getExpression());
      else if (isOfSlot(Record) && Slots.insert(Record.getAddress()).second)
        describeSlot(Record, Assignments);
  }
  if (!Variables.empty())
    at::deleteAll(&F);
}
