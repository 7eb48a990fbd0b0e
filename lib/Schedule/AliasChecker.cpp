#include "rbc/Schedule/AliasChecker.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace rbc::machine;

AliasChecker::AliasChecker(Function &F, FunctionAnalysisManager &FAM)
    : F(F), FAM(FAM), InIteration(FAM.getResult<AAManager>(F)),
      AcrossIterations(FAM.getResult<AAManager>(F)) {
  AcrossIterations.enableCrossIterationMode();
}

/// The second range starts \p Distance bytes after the first.
static bool rangesOverlap(int64_t Distance, int64_t FirstSize,
                          int64_t SecondSize) {
  return Distance < FirstSize && Distance > -SecondSize;
}

static bool redeclaresScopes(const Loop &L) {
  for (const BasicBlock *BB : L.blocks())
    if (any_of(*BB, IsaPred<NoAliasScopeDeclInst>))
      return true;
  return false;
}

std::optional<int64_t> AliasChecker::distance(const Value *From,
                                              const Value *To, const Loop *L,
                                              unsigned Iterations) {
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  const SCEV *Later = SE.getSCEV(const_cast<Value *>(To));
  if (Iterations && !SE.isLoopInvariant(Later, L)) {
    const auto *Recurrence = dyn_cast<SCEVAddRecExpr>(Later);
    if (!Recurrence || Recurrence->getLoop() != L || !Recurrence->isAffine())
      return std::nullopt;
    const SCEV *Step = Recurrence->getStepRecurrence(SE);
    Later = SE.getAddExpr(
        Later,
        SE.getMulExpr(Step, SE.getConstant(Step->getType(), Iterations)));
  }
  const auto *Bytes = dyn_cast<SCEVConstant>(
      SE.getMinusSCEV(Later, SE.getSCEV(const_cast<Value *>(From))));
  return Bytes ? Bytes->getAPInt().trySExtValue() : std::nullopt;
}

bool AliasChecker::conflictsAt(const Instr &A, const Instr &B, const Loop *L,
                               std::optional<unsigned> Iterations) {
  if (A.Uses[0].isSlot() && B.Uses[0].isSlot())
    return A.Uses[0] == B.Uses[0] &&
           rangesOverlap(B.Offset - A.Offset, A.Width / 8, B.Width / 8);
  std::optional<MemoryLocation> First = locationOf(A), Second = locationOf(B);
  bool AreParts = Iterations == 0u && A.Origin == B.Origin && A.Op == B.Op;
  if (!First || !Second || AreParts)
    return false;

  if (!Iterations || (*Iterations && redeclaresScopes(*L)))
    First->AATags.Scope = First->AATags.NoAlias = nullptr;
  if ((Iterations == 0u ? InIteration : AcrossIterations)
          .isNoAlias(*First, *Second))
    return false;

  SmallVector<const Value *> Left, Right;
  getUnderlyingObjects(First->Ptr, Left, nullptr, /*MaxLookup=*/0);
  getUnderlyingObjects(Second->Ptr, Right, nullptr, /*MaxLookup=*/0);
  bool ShareObject = false, AreApart = true;
  for (const Value *One : Left)
    for (const Value *Other : Right) {
      ShareObject |= One == Other;
      AreApart &=
          AcrossIterations.isNoAlias(MemoryLocation::getBeforeOrAfter(One),
                                     MemoryLocation::getBeforeOrAfter(Other));
    }
  if (AreApart || !Iterations || !First->Size.hasValue() ||
      !Second->Size.hasValue())
    return !AreApart;
  if (auto Bytes = distance(First->Ptr, Second->Ptr, L, *Iterations))
    return rangesOverlap(*Bytes, First->Size.getValue(),
                         Second->Size.getValue());
  return !ShareObject;
}

bool AliasChecker::conflicts(const Instr &A, const Instr &B) {
  return !areDisjoint(A, B) &&
         conflictsAt(A, B, nullptr,
                     A.Iteration == B.Iteration ? std::optional(0u)
                                                : std::nullopt);
}

bool AliasChecker::conflicts(const Instr &A, const Instr &B, const Loop &L,
                             unsigned Iterations) {
  return Iterations ? conflictsAt(A, B, &L, Iterations) : conflicts(A, B);
}
