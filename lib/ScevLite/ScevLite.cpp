// The analysis's public queries, and its place in the pass manager.

#include "rbc/ScevLite/ScevLite.h"

using namespace llvm;
using namespace rbc;

ScevLite::ScevLite(Function &F, const LoopInfo &LI, const DominatorTree &DT)
    : DL(F.getDataLayout()), LI(LI), DT(DT), Ranges(DL, LI, DT) {}

const Expr *ScevLite::get(Value *V) { return resolve(symbolic(V)); }

const Expr *ScevLite::getAt(Value *V, const Loop *UseLoop) {
  return resolve(symbolicAt(V, UseLoop));
}

BackedgeCount ScevLite::getBackedgeCount(const Loop &L) {
  BackedgeCount Count = solvedCount(L);
  if (!Count.SymbolicMax || !Count.SymbolicMax->Scope)
    return Count;
  if (auto [Known, IsNew] = Counts.try_emplace(&L, Count); !IsNew)
    return Known->second;
  Count.SymbolicMax = resolve(Count.SymbolicMax);
  if (Count.Exact)
    Count.Exact = Count.SymbolicMax;
  Count.ConstantMax =
      std::min(*Count.ConstantMax,
               getRange(Count.SymbolicMax).getUnsignedMax().getZExtValue());
  return Counts[&L] = Count;
}

std::optional<uint64_t> ScevLite::getConstantTripCount(const Loop &L) {
  const Expr *Count = getBackedgeCount(L).Exact;
  if (!Count || !Count->isConstant() || Count->Bits == UINT64_MAX)
    return std::nullopt;
  return Count->Bits + 1;
}

std::optional<uint64_t> ScevLite::getMaxTripCount(const Loop &L) {
  uint64_t Count = getBackedgeCount(L).ConstantMax.value_or(UINT64_MAX);
  if (Count == UINT64_MAX)
    return std::nullopt;
  return Count + 1;
}

bool ScevLite::invalidate(Function &F, const PreservedAnalyses &PA,
                          FunctionAnalysisManager::Invalidator &Invalidator) {
  auto Checker = PA.getChecker<ScevLiteAnalysis>();
  return !(Checker.preserved() ||
           Checker.preservedSet<AllAnalysesOn<Function>>()) ||
         Invalidator.invalidate<LoopAnalysis>(F, PA) ||
         Invalidator.invalidate<DominatorTreeAnalysis>(F, PA);
}

AnalysisKey ScevLiteAnalysis::Key;

ScevLite ScevLiteAnalysis::run(Function &F, FunctionAnalysisManager &FAM) {
  return {F, FAM.getResult<LoopAnalysis>(F),
          FAM.getResult<DominatorTreeAnalysis>(F)};
}
