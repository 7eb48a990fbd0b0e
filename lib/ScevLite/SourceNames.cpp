#include "rbc/ScevLite/SourceNames.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace rbc;

/// Bounds the walk, since unreachable code can use its own result.
static constexpr unsigned MaxIndirections = 4;

static StringRef nameInDebugInfo(Value &V) {
  if (auto *Global = dyn_cast<GlobalVariable>(&V)) {
    SmallVector<DIGlobalVariableExpression *, 1> Variables;
    Global->getDebugInfo(Variables);
    return Variables.empty() ? "" : Variables[0]->getVariable()->getName();
  }
  SmallVector<DbgVariableRecord *> Records;
  if (isa<Instruction, Argument>(V))
    findDbgUsers(&V, Records);
  return Records.empty() ? "" : Records[0]->getVariable()->getName();
}

StringRef rbc::underlyingVariable(Value &Pointer) {
  auto *Object = const_cast<Value *>(getUnderlyingObjectAggressive(&Pointer));
  for (unsigned Step = 0; Step < MaxIndirections; ++Step) {
    if (StringRef Name = nameInDebugInfo(*Object); !Name.empty())
      return Name;
    auto *Load = dyn_cast<LoadInst>(Object);
    if (!Load)
      break;
    Object = getUnderlyingObject(Load->getPointerOperand());
  }
  // Clang keeps the parameter `p` in `p.addr`.
  StringRef Name = Object->getName();
  Name.consume_back(".addr");
  return Name;
}

std::string rbc::fileAndLine(const DebugLoc &Location) {
  if (!Location)
    return "";
  return (Location->getFilename() + ":" + Twine(Location.getLine())).str();
}
