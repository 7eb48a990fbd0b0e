// UBSan asks for the size of the object at nearly every access. A question that
// is left open obliges rbc to simplify its function as stock would, so this
// answers those whose answer more passes would not improve, or that
// AddressSanitizer makes redundant.

#include "Rules.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace rbc;

static bool mayBeInlined(const Function &F) {
  return !F.use_empty() && !isNeverInlined(F);
}

/// Whether the size of \p Object is hidden from any optimiser. A load might be
/// forwarded from a store if \p LoadsMayFold.
static bool isOpaque(const Value *Object, bool LoadsMayFold) {
  if (auto *Parameter = dyn_cast<Argument>(Object))
    return !mayBeInlined(*Parameter->getParent());
  if (auto *Call = dyn_cast<CallBase>(Object)) {
    const Function *Callee = Call->getCalledFunction();
    return !isNoAliasCall(Call) && !Call->hasFnAttr(Attribute::AllocSize) &&
           Callee && (Callee->isDeclaration() || isNeverInlined(*Callee));
  }
  return isa<LoadInst>(Object) && !LoadsMayFold;
}

static bool storesKnownObject(const Instruction &I) {
  auto *Store = dyn_cast<StoreInst>(&I);
  return Store && Store->getValueOperand()->getType()->isPointerTy() &&
         isIdentifiedObject(getUnderlyingObject(Store->getValueOperand()));
}

bool rbc::answerSanitizerQueries(Function &F,
                                 const TargetLibraryInfo &Library) {
  SmallVector<WeakVH> Queries;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I);
        Call && Call->getIntrinsicID() == Intrinsic::objectsize &&
        Call->hasMetadata(LLVMContext::MD_nosanitize))
      Queries.emplace_back(Call);
  if (Queries.empty())
    return false;

  bool IsRedundant = F.hasFnAttribute(Attribute::SanitizeAddress),
       LoadsMayFold =
           mayBeInlined(F) || any_of(instructions(F), storesKnownObject),
       Changed = false;
  for (Value *V : make_filter_range(Queries, identity())) {
    auto *Query = cast<IntrinsicInst>(V);
    SmallVector<const Value *, 4> Objects;
    if (!IsRedundant)
      getUnderlyingObjects(Query->getArgOperand(0), Objects);
    if (!all_of(Objects,
                [&](const Value *O) { return isOpaque(O, LoadsMayFold); }))
      continue;
    replaceAndRecursivelySimplify(
        Query, lowerObjectSizeCall(Query, F.getDataLayout(), &Library,
                                   /*MustSucceed=*/true));
    Changed = true;
  }
  return Changed;
}
