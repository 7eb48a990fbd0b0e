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

void rbc::endAssignmentTracking(Function &F) {
  if (!F.getSubprogram())
    return;
  MapVector<DebugVariableAggregate, SmallVector<DbgVariableRecord *>> Variables;
  for (Instruction &I : instructions(F))
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      if (Record.isDbgAssign())
        Variables[DebugVariableAggregate(&Record)].push_back(&Record);

  for (auto &Assignments : make_second_range(Variables)) {
    bool HasSlot =
        !all_of(Assignments, std::mem_fn(&DbgVariableRecord::isKillAddress));
    bool MayBeStale = any_of(make_pointee_range(Assignments), hasLostStore);
    for (DbgVariableRecord *Record : Assignments) {
      if (!HasSlot) {
        auto *Value = new DbgVariableRecord(
            Record->getRawLocation(), Record->getVariable(),
            Record->getExpression(), Record->getDebugLoc());
        Value->insertBefore(Record);
      }
      // The record of the slot itself says which part of the variable it holds.
      if (auto *Slot = dyn_cast_or_null<AllocaInst>(Record->getAddress());
          !MayBeStale && is_contained(at::getAssignmentInsts(Record), Slot))
        DbgVariableRecord::createDVRDeclare(Slot, Record->getVariable(),
                                            Record->getExpression(),
                                            Record->getDebugLoc(), *Record);
    }
  }
  if (!Variables.empty())
    at::deleteAll(&F);
}
