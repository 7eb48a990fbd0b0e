// Follows a call's result on each way to a return, through code that stock
// would have cleaned up.

#include "rbc/Legality/Requirements.h"
#include "rbc/Options/Tuning.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace rbc;

namespace {

class ResultTracer {
public:
  ResultTracer(const CallInst &Call, unsigned Fields)
      : Call(Call), Whole(maskTrailingOnes<uint64_t>(Fields)),
        Struct(Call.getType()->isAggregateType() ? Call.getType() : nullptr) {}

  bool isReturned() {
    return returnsIt(Call.getNextNode(), nullptr, {{&Call, Whole}});
  }

private:
  /// Clang takes a small struct apart and puts it together again. So each value
  /// has a bit for each field of the result that it holds.
  using Holders = SmallDenseMap<const Value *, uint64_t>;

  /// Whether one cast, or none, gives the result that type.
  bool mayStandFor(const Type *Returned) const {
    return Returned == Call.getType() ||
           !(Struct ||
             (Returned->isPointerTy() && Call.getType()->isPointerTy()));
  }
  uint64_t heldBy(const Instruction &I, const BasicBlock *From,
                  const Holders &Holds) const;
  bool returnsItAfter(const BranchInst &Branch, const Holders &Holds);
  bool returnsIt(const Instruction *I, const BasicBlock *From, Holders Holds);

  const CallInst &Call;
  uint64_t Whole;
  Type *Struct;
  unsigned Steps = 0;
};

} // namespace

/// Whether \p I narrows an integer, or converts between one and a pointer.
static bool keepsRegister(const Instruction &I) {
  return isa<TruncInst>(I) || (isa<IntToPtrInst, PtrToIntInst>(I) &&
                               cast<CastInst>(I).isNoopCast(I.getDataLayout()));
}

uint64_t ResultTracer::heldBy(const Instruction &I, const BasicBlock *From,
                              const Holders &Holds) const {
  auto BitOf = [](ArrayRef<unsigned> Indices) -> uint64_t {
    return Indices.size() == 1 ? 1ULL << Indices[0] : 0;
  };
  if (auto *Phi = dyn_cast<PHINode>(&I))
    return Holds.lookup(Phi->getIncomingValueForBlock(From));
  if (auto *Part = dyn_cast<ExtractValueInst>(&I);
      Part && Part->getAggregateOperand()->getType() == Struct)
    return Holds.lookup(Part->getAggregateOperand()) &
           BitOf(Part->getIndices());
  if (auto *Put = dyn_cast<InsertValueInst>(&I); Put && I.getType() == Struct)
    return (Holds.lookup(Put->getAggregateOperand()) &
            ~(1ULL << Put->getIndices()[0])) |
           (Holds.lookup(Put->getInsertedValueOperand()) &
            BitOf(Put->getIndices()));
  return keepsRegister(I) && !Struct ? Holds.lookup(I.getOperand(0)) : 0;
}

bool ResultTracer::returnsItAfter(const BranchInst &Branch,
                                  const Holders &Holds) {
  auto *Test = Branch.isConditional()
                   ? dyn_cast<ICmpInst>(Branch.getCondition())
                   : nullptr;
  bool TestsResult = Test && Test->isEquality() &&
                     Test->getOperand(0) == &Call &&
                     isa<ConstantInt, ConstantPointerNull>(Test->getOperand(1));
  return all_of(seq(Branch.getNumSuccessors()), [&](unsigned Side) {
    Holders OnSide = Holds;
    // As in `if (error) return error; return 0;`.
    if (TestsResult && (Side == 0) == Test->isTrueWhenEqual())
      OnSide[Test->getOperand(1)] = Whole;
    return returnsIt(&Branch.getSuccessor(Side)->front(), Branch.getParent(),
                     std::move(OnSide));
  });
}

bool ResultTracer::returnsIt(const Instruction *I, const BasicBlock *From,
                             Holders Holds) {
  for (; Steps++ < tuning::MaxTailDistance; I = I->getNextNode()) {
    if (auto *Return = dyn_cast<ReturnInst>(I)) {
      const Value *Result = Return->getReturnValue();
      return !Result ||
             (Holds.lookup(Result) == Whole && mayStandFor(Result->getType()));
    }
    if (auto *Branch = dyn_cast<BranchInst>(I))
      return returnsItAfter(*Branch, Holds);
    if (I->isTerminator() ||
        (I->mayHaveSideEffects() && !isAssumeLikeIntrinsic(I)))
      return false;
    uint64_t Held = heldBy(*I, From, Holds);
    Holds[I] = Held;
  }
  return false;
}

bool rbc::isInTailPosition(const CallInst &Call) {
  // On AArch64 a small struct comes as an array.
  Type *Ty = Call.getType();
  uint64_t Fields = Ty->isArrayTy()    ? Ty->getArrayNumElements()
                    : Ty->isStructTy() ? Ty->getStructNumElements()
                                       : 1;
  return Fields <= 64 && ResultTracer(Call, Fields).isReturned();
}
