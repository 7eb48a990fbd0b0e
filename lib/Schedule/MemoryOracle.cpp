#include "rbc/Schedule/MemoryOracle.h"
#include "rbc/ScevLite/ScevLite.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace rbc::machine;

static constexpr size_t MaxObjectPairs = 16;

MemoryOracle::MemoryOracle(Function &F, FunctionAnalysisManager &FAM)
    : F(F), FAM(FAM), Aliases(FAM.getResult<AAManager>(F)),
      AliasesAcrossIterations(FAM.getResult<AAManager>(F)) {
  AliasesAcrossIterations.enableCrossIterationMode();
}

MemoryOracle::Objects MemoryOracle::objectsOf(const Value *Pointer) {
  Pointer = getUnderlyingObject(Pointer, /*MaxLookup=*/0);
  auto [Entry, IsNew] = Underlying.try_emplace(Pointer);
  if (IsNew)
    getUnderlyingObjects(Pointer, Entry->second, nullptr, /*MaxLookup=*/0);
  return Entry->second;
}

/// Alias analysis gives up on the long chains of phis that unrolling makes.
bool MemoryOracle::mayShareObject(const Value *A, const Value *B) {
  Objects Left = objectsOf(A), Right = objectsOf(B);
  if (Left.size() * Right.size() > MaxObjectPairs)
    return true;
  return any_of(Left, [&](const Value *One) {
    return any_of(Right, [&](const Value *Other) {
      return !AliasesAcrossIterations.isNoAlias(
          MemoryLocation::getBeforeOrAfter(One),
          MemoryLocation::getBeforeOrAfter(Other));
    });
  });
}

bool MemoryOracle::likelyOverlap(const Instr &A, const Instr &B) {
  if (!mayOverlap(A, B))
    return false;
  std::optional<MemoryLocation> First = locationOf(A), Second = locationOf(B);
  if (!First || !Second)
    return true;
  Objects Left = objectsOf(First->Ptr), Right = objectsOf(Second->Ptr);
  SmallPtrSet<const Value *, 8> Named(from_range, Left);
  return any_of(Right, [&](const Value *V) { return Named.contains(V); });
}

bool MemoryOracle::isLikelyToMiss(const Instr &Load, uint64_t CacheBytes) {
  const auto *Source = dyn_cast_or_null<LoadInst>(Load.Origin);
  if (!Source || !Load.MayFault || !CacheBytes)
    return false;
  auto *Pointer = const_cast<Value *>(Source->getPointerOperand());
  const auto *Array = dyn_cast<GlobalVariable>(getUnderlyingObject(Pointer));
  if (!Array || !Array->getValueType()->isSized() ||
      F.getDataLayout().getTypeAllocSize(Array->getValueType()) <= CacheBytes)
    return false;
  ScevLite &Scev = FAM.getResult<ScevLiteAnalysis>(F);
  return Scev.isAnalyzable(Pointer->getType()) &&
         !Scev.get(Pointer)->isAffine();
}

static bool areInSlots(const Instr &A, const Instr &B) {
  return A.Uses[0].isSlot() && B.Uses[0].isSlot();
}

bool MemoryOracle::declaresScopes(const Loop &L) {
  auto [Known, IsNew] = DeclaresScopes.try_emplace(&L);
  if (IsNew)
    Known->second = any_of(L.blocks(), [](const BasicBlock *BB) {
      return any_of(*BB, [](auto &I) { return isa<NoAliasScopeDeclInst>(I); });
    });
  return Known->second;
}

bool MemoryOracle::mayOverlapAcrossIterations(const Instr &A, const Instr &B,
                                              bool ScopesHold) {
  if (areInSlots(A, B))
    return A.Uses[0] == B.Uses[0] && A.Offset < B.Offset + B.Width / 8 &&
           B.Offset < A.Offset + A.Width / 8;
  std::optional<MemoryLocation> First = locationOf(A), Second = locationOf(B);
  if (!First || !Second)
    return false;
  // A scope holds for one pass through its declaration.
  if (!ScopesHold)
    First->AATags.Scope = First->AATags.NoAlias = nullptr;
  return !AliasesAcrossIterations.isNoAlias(*First, *Second) &&
         mayShareObject(First->Ptr, Second->Ptr);
}

std::optional<uint64_t>
MemoryOracle::carriedDistance(const Instr &A, const Instr &B, const Loop &L) {
  if (!mayOverlapAcrossIterations(A, B, /*ScopesHold=*/!declaresScopes(L)))
    return std::nullopt;
  if (areInSlots(A, B) || !isa<LoadInst, StoreInst>(A.Origin) ||
      !isa<LoadInst, StoreInst>(B.Origin))
    return 1;
  if (!Carried)
    Carried.emplace(F, FAM.getResult<ScevLiteAnalysis>(F),
                    FAM.getResult<AAManager>(F));
  return Carried
      ->depends(*const_cast<Instruction *>(A.Origin),
                *const_cast<Instruction *>(B.Origin), &L)
      .carriedDistance();
}

bool MemoryOracle::mayOverlap(const Instr &A, const Instr &B) {
  if (areDisjoint(A, B))
    return false;
  if (areInSlots(A, B) || !A.Origin || !B.Origin)
    return mayOverlapAcrossIterations(A, B);
  bool InOneIteration = A.Iteration == B.Iteration;
  auto KeyOf = [&](const Instr &I) {
    return Access(I.Origin, 2 * (I.Op == Opcode::Store) + InOneIteration);
  };
  auto [Known, IsNew] = Overlaps.try_emplace({KeyOf(A), KeyOf(B)});
  if (IsNew)
    Known->second = InOneIteration ? mayOverlapInIteration(A, B)
                                   : mayOverlapAcrossIterations(A, B);
  return Known->second;
}

bool MemoryOracle::mayOverlapInIteration(const Instr &A, const Instr &B) {
  std::optional<MemoryLocation> First = locationOf(A), Second = locationOf(B);
  if (!First || !Second)
    return false;
  // The stores of one IR instruction write different parts.
  if ((A.Origin == B.Origin && A.Op == B.Op) ||
      Aliases.isNoAlias(*First, *Second) ||
      !mayShareObject(First->Ptr, Second->Ptr))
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
