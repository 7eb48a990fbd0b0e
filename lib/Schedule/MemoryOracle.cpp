#include "rbc/Schedule/MemoryOracle.h"
#include "rbc/ScevLite/ScevLite.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace rbc::machine;

/// Nothing for what the program cannot name: a spill slot or a jump table.
static std::optional<MemoryLocation> locationOf(const Instr &I) {
  if (auto *Bulk = dyn_cast_or_null<MemIntrinsic>(I.Origin))
    return I.Op == Opcode::Store
               ? MemoryLocation::getForDest(Bulk)
               : MemoryLocation::getForSource(cast<MemTransferInst>(Bulk));
  return I.Origin ? MemoryLocation::getOrNone(I.Origin) : std::nullopt;
}

MemoryOracle::MemoryOracle(Function &F, FunctionAnalysisManager &FAM)
    : F(F), FAM(FAM), Aliases(FAM.getResult<AAManager>(F)),
      AliasesAcrossLaps(FAM.getResult<AAManager>(F)) {
  AliasesAcrossLaps.enableCrossIterationMode();
}

bool MemoryOracle::mayOverlap(const Instr &A, const Instr &B) {
  if (A.Uses[0].isSlot() && B.Uses[0].isSlot())
    return A.Uses[0] == B.Uses[0] && A.Offset < B.Offset + B.Width / 8 &&
           B.Offset < A.Offset + A.Width / 8;
  std::optional<MemoryLocation> First = locationOf(A), Second = locationOf(B);
  if (!First || !Second)
    return false;
  if (A.Lap != B.Lap) {
    // A scope holds for one pass through its declaration.
    First->AATags.Scope = First->AATags.NoAlias = nullptr;
    return !AliasesAcrossLaps.isNoAlias(*First, *Second);
  }
  // The stores of one IR instruction write different parts.
  if ((A.Origin == B.Origin && A.Op == B.Op) ||
      Aliases.isNoAlias(*First, *Second))
    return false;

  // Pointers that advance in step keep their distance.
  const LoopInfo &Loops = FAM.getResult<LoopAnalysis>(F);
  const Loop *Around = Loops.getLoopFor(A.Origin->getParent());
  if (!Around || Around != Loops.getLoopFor(B.Origin->getParent()) ||
      !First->Size.hasValue() || !Second->Size.hasValue())
    return true;
  ScevLite &Scev = FAM.getResult<ScevLiteAnalysis>(F);
  auto *From = const_cast<Value *>(First->Ptr);
  auto *To = const_cast<Value *>(Second->Ptr);
  if (From->getType() != To->getType() || !Scev.isAnalyzable(To->getType()))
    return true;
  const Expr *Distance = Scev.getAlgebra().subtract(Scev.getAt(To, Around),
                                                    Scev.getAt(From, Around));
  return !Distance->isConstant() || Distance->Bits < First->Size.getValue() ||
         -Distance->Bits < Second->Size.getValue();
}
