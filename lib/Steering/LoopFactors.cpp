#include "rbc/Steering/LoopFactors.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace rbc;

enum Factor { Unroll, Vector, Interleave };
/// The vectoriser ignores larger hints.
static constexpr int64_t Largest[] = {64, 64, 16};
/// LLVM puts no limit on what a hint may make of a loop nest.
static constexpr double MaxNestInstructions = 50000;
static constexpr StringLiteral Prefix = "rbc.loop.";

static std::string markFor(Factor Kind) {
  return (Prefix + FactorNames[Kind]).str();
}

static int64_t markedFactor(const Loop &L, Factor Kind) {
  return getOptionalIntLoopAttribute(&L, markFor(Kind)).value_or(0);
}

/// Whether a floating-point value depends on its own last iteration through
/// arithmetic that may not be reassociated.
static bool hasOrderedRecurrence(const Loop &L) {
  for (const PHINode &Phi : L.getHeader()->phis()) {
    if (!Phi.getType()->isFPOrFPVectorTy())
      continue;
    SmallPtrSet<const Value *, 16> Seen;
    SmallVector<const Value *> Work(Phi.incoming_values());
    bool IsOrdered = false;
    while (!Work.empty()) {
      auto *I = dyn_cast<Instruction>(Work.pop_back_val());
      if (!I || !L.contains(I) || !Seen.insert(I).second)
        continue;
      IsOrdered |= isa<FPMathOperator>(I) && !isa<PHINode, SelectInst>(I) &&
                   !I->hasAllowReassoc();
      append_range(Work, I->operand_values());
    }
    if (IsOrdered && Seen.contains(&Phi))
      return true;
  }
  return false;
}

/// The size of \p L's whole nest if \p L's body is copied \p Copies times.
static double nestSize(const Loop &L, double Copies) {
  DenseMap<const Loop *, double> Sizes;
  auto Nest = L.getOutermostLoop()->getLoopsInPreorder();
  for (const Loop *Each : reverse(Nest)) {
    double Size = 0;
    for (const BasicBlock *BB : Each->blocks())
      Size += BB->size();
    for (const Loop *Inner : *Each) {
      Size += Sizes[Inner];
      for (const BasicBlock *BB : Inner->blocks())
        Size -= BB->size();
    }
    Sizes[Each] =
        Size * (Each == &L
                    ? Copies
                    : std::max<double>(markedFactor(*Each, Unroll), 1) *
                          std::max<double>(markedFactor(*Each, Interleave), 1));
  }
  return Sizes[Nest.front()];
}

static bool hasCallToFold(const Loop &L) {
  return any_of(L.blocks(), [](const BasicBlock *BB) {
    return any_of(*BB, [](const Instruction &I) {
      return isa<CallBase>(I) && !isa<LifetimeIntrinsic>(I);
    });
  });
}

static std::string whyNot(const Loop &L, Factor Kind, int64_t Value,
                          function_ref<const DriverLimits &()> Limits) {
  if (Value < 0 || Value > Largest[Kind] ||
      (Kind != Unroll && !isPowerOf2_64(Value)))
    return formatv("expected 0, or {0} from 1 to {1}",
                   Kind == Unroll ? "a number" : "a power of two",
                   Largest[Kind]);
  const Function &F = *L.getHeader()->getParent();
  if (F.hasOptNone())
    return "the function is optnone";
  if (Kind == Unroll) {
    if (!markedFactor(L, Unroll) &&
        hasUnrollTransformation(&L) != TM_Unspecified)
      return "a pragma, a flag or an earlier pass has settled its unrolling";
    if (hasCallToFold(L) && Limits().needsFolding(F))
      return "its calls may build only when LLVM unrolls it in full";
  } else {
    if (getBooleanLoopAttribute(&L, "llvm.loop.isvectorized") ||
        (!markedFactor(L, Vector) && !markedFactor(L, Interleave) &&
         hasVectorizeTransformation(&L) != TM_Unspecified))
      return "a pragma or an earlier pass has settled its vectorisation";
    if (!L.isInnermost())
      return "only innermost loops are vectorised";
  }
  if (Kind == Vector)
    return Value > 1 && hasOrderedRecurrence(L)
               ? "it would reorder floating-point operations"
               : "";
  double Other = markedFactor(L, Kind == Unroll ? Interleave : Unroll);
  if (Value > 1 &&
      nestSize(L, Value * std::max(Other, 1.0)) > MaxNestInstructions)
    return formatv("the loop nest would grow past {0:f0} instructions",
                   MaxNestInstructions);
  return "";
}

LoopFactors rbc::factorsOf(const Loop &L,
                           std::function<const DriverLimits &()> Limits) {
  auto Make = [&](Factor Kind) {
    Choice C(FactorNames[Kind], int64_t(0),
             [&L, Kind, Limits](const ChoiceValue &A) {
               return whyNot(L, Kind, std::get<int64_t>(A), Limits);
             });
    consumeError(C.set(markedFactor(L, Kind)));
    return C;
  };
  return {Make(Unroll), Make(Vector), Make(Interleave)};
}

void rbc::setFactors(Loop &L, const LoopFactors &Factors, VectorHints Hints) {
  LLVMContext &Context = L.getHeader()->getContext();
  SmallVector<StringRef, 4> Removed;
  if (markedFactor(L, Unroll))
    Removed.push_back("llvm.loop.unroll.count");
  if (markedFactor(L, Vector) || markedFactor(L, Interleave))
    Removed.append({"llvm.loop.vectorize.width", "llvm.loop.interleave.count"});

  SmallVector<MDNode *> Added;
  auto Add = [&](StringRef Name, int64_t Value) {
    Added.push_back(
        MDNode::get(Context, {MDString::get(Context, Name),
                              ConstantAsMetadata::get(ConstantInt::get(
                                  Type::getInt32Ty(Context), Value))}));
  };
  for (Factor Kind : {Unroll, Vector, Interleave}) {
    int64_t Value = Factors[Kind].as<int64_t>();
    if (!Value)
      continue;
    Add(markFor(Kind), Value);
    if (Kind == Unroll)
      Add("llvm.loop.unroll.count", Value);
    else if (Hints == VectorHints::With)
      Add(Kind == Vector ? "llvm.loop.vectorize.width"
                         : "llvm.loop.interleave.count",
          Value);
  }
  if (Removed.empty() && Added.empty())
    return;
  Removed.push_back(Prefix);
  MDNode *ID =
      makePostTransformationMetadata(Context, L.getLoopID(), Removed, Added);
  L.setLoopID(ID->getNumOperands() > 1 ? ID : nullptr);
}

bool rbc::hasFactors(const Function &F) {
  return any_of(F, [](const BasicBlock &BB) {
    MDNode *ID = BB.getTerminator()->getMetadata(LLVMContext::MD_loop);
    return ID &&
           any_of(std::array{Unroll, Vector, Interleave}, [&](Factor Kind) {
             return findOptionMDForLoopID(ID, markFor(Kind));
           });
  });
}
