// The last bit of a floating-point result may depend on which passes ran.

#include "Rules.h"
#include "rbc/Options/Tuning.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace rbc;

namespace {

/// Searches the values that another is computed from for one that only the
/// running program knows.
class InputSearch {
public:
  bool findsInputIn(ArrayRef<const Value *> Roots);

private:
  // These queue what their argument is computed from. They return false if it
  // is an input.
  bool follow(const Value &V);
  bool followCallers(const Argument &Parameter);
  bool followStores(const AllocaInst &Local);
  bool followCall(const CallBase &Call);

  void add(const Value *V) {
    if (Seen.insert(V).second)
      Work.push_back(V);
  }
  void addOperands(const User &U) {
    for (const Value *Operand : U.operand_values())
      add(Operand);
  }

  SmallPtrSet<const Value *, 16> Seen;
  SmallVector<const Value *> Work;
};

} // namespace

/// A parameter is as good as a constant if some call passes one, and stock may
/// inline that call or sees all the others.
bool InputSearch::followCallers(const Argument &Parameter) {
  const Function &F = *Parameter.getParent();
  return any_of(F.users(),
                [&](const User *U) {
                  auto *Call = dyn_cast<CallBase>(U);
                  return Call && Call->getCalledFunction() == &F &&
                         isa<ConstantFP, ConstantInt>(
                             Call->getArgOperand(Parameter.getArgNo()));
                }) &&
         (F.hasLocalLinkage() || !isNeverInlined(F));
}

static const Function *inlinableCallee(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && !Callee->isDeclaration() && !isNeverInlined(*Callee)
             ? Callee
             : nullptr;
}

bool InputSearch::followStores(const AllocaInst &Local) {
  SmallVector<const Value *> Addresses = {&Local};
  bool IsWritten = false;
  while (!Addresses.empty())
    for (const User *U : Addresses.pop_back_val()->users()) {
      auto *Call = dyn_cast<CallBase>(U);
      IsWritten |= isa<StoreInst, MemIntrinsic>(U);
      if (isa<GetElementPtrInst>(U))
        Addresses.push_back(U);
      else if (auto *Store = dyn_cast<StoreInst>(U))
        add(Store->getValueOperand());
      else if (auto *Copy = dyn_cast<MemTransferInst>(U))
        add(Copy->getSource());
      else if (isa<LoadInst>(U) && U->hasOneUse() &&
               isa<ICmpInst>(U->user_back()))
        add(U->user_back()); // It may be a loop's counter.
      else if (Call && !isa<IntrinsicInst>(Call) && !inlinableCallee(*Call))
        return false;
    }
  return IsWritten;
}

bool InputSearch::followCall(const CallBase &Call) {
  if (const Function *Callee = inlinableCallee(Call)) {
    for (const BasicBlock &BB : *Callee)
      if (auto *Return = dyn_cast<ReturnInst>(BB.getTerminator()))
        add(Return);
    return true;
  }
  const Function *Callee = Call.getCalledFunction();
  addOperands(Call);
  return Callee && canConstantFoldCallTo(&Call, Callee);
}

static const ICmpInst *findCounterTest(const BasicBlock &Header) {
  auto *Branch = dyn_cast<BranchInst>(Header.getTerminator());
  auto *Test = Branch && Branch->isConditional()
                   ? dyn_cast<ICmpInst>(Branch->getCondition())
                   : nullptr;
  auto *Counter = Test ? dyn_cast<PHINode>(Test->getOperand(0)) : nullptr;
  return Counter && Counter->getParent() == &Header ? Test : nullptr;
}

bool InputSearch::follow(const Value &V) {
  if (auto *Parameter = dyn_cast<Argument>(&V))
    return followCallers(*Parameter);
  if (auto *Local = dyn_cast<AllocaInst>(&V))
    return followStores(*Local);
  if (isa<Constant>(V)) {
    auto *Global = dyn_cast<GlobalVariable>(getUnderlyingObject(&V));
    return !Global || (Global->isConstant() && Global->hasInitializer());
  }
  auto *I = dyn_cast<Instruction>(&V);
  if (!I)
    return true;
  if (auto *Call = dyn_cast<CallBase>(I))
    return followCall(*Call);
  // Only a loop with few iterations is unrolled into constants.
  const APInt *Bound;
  if (match(I, m_ICmp(m_Value(), m_APInt(Bound))) &&
      Bound->sgt(tuning::MaxUnrolledTrips))
    return false;
  if (isa<PHINode>(I))
    if (const ICmpInst *Test = findCounterTest(*I->getParent()))
      add(Test);
  addOperands(*I);
  return !I->isVolatile();
}

bool InputSearch::findsInputIn(ArrayRef<const Value *> Roots) {
  for (const Value *Root : Roots)
    add(Root);
  while (!Work.empty() && Seen.size() <= tuning::MaxSearchedOperands)
    if (!follow(*Work.pop_back_val()))
      return true;
  return false;
}

static bool canFuse(const Function &F) {
  return !F.getParent()->getTargetTriple().isX86() ||
         F.getFnAttribute("target-features")
             .getValueAsString()
             .contains("+fma");
}

/// A product with it is exact.
static bool isPowerOfTwo(const Value *Factor) {
  const APFloat *Number;
  return match(Factor, m_APFloat(Number)) &&
         Number->getExactLog2Abs() != INT_MIN;
}

/// At compile time LLVM rounds `a * b + c` once if it knows all three, and
/// twice if it knows only the factors. The processor may do the opposite.
static bool mayFoldOtherwise(const IntrinsicInst &Call) {
  if (Call.getIntrinsicID() != Intrinsic::fmuladd ||
      any_of(drop_end(Call.args()), isPowerOfTwo))
    return false;
  SmallVector<const Value *, 3> Operands(Call.args());
  if (canFuse(*Call.getFunction()))
    Operands.pop_back();
  return !InputSearch().findsInputIn(Operands);
}

/// At compile time 0/0 is a positive NaN. On x86 it is a negative one.
static bool mayFoldToNaN(const Instruction &I) {
  return I.getOpcode() == Instruction::FDiv &&
         none_of(I.operand_values(),
                 [](const Value *V) { return match(V, m_FiniteNonZero()); }) &&
         !InputSearch().findsInputIn({I.getOperand(0), I.getOperand(1)});
}

bool rbc::mayFoldProducts(const Module &M) {
  return any_of(M, [](const Function &F) {
    return F.getIntrinsicID() == Intrinsic::fmuladd &&
           any_of(F.users(), [](const User *Call) {
             return mayFoldOtherwise(*cast<IntrinsicInst>(Call));
           });
  });
}

bool rbc::mayRoundOtherwise(const Instruction &I) {
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return mayFoldOtherwise(*Call);
  if (!isa<BinaryOperator>(I) || !isa<FPMathOperator>(I))
    return false;
  // Which products are fused with which sums depends on every pass. So does the
  // order of the arithmetic under -ffast-math.
  return I.hasAllowReassoc() || I.hasAllowReciprocal() ||
         I.hasNoSignedZeros() || mayFoldToNaN(I) ||
         (is_contained({Instruction::FAdd, Instruction::FSub}, I.getOpcode()) &&
          I.hasAllowContract() && canFuse(*I.getFunction()));
}

bool rbc::asksForVectors(MDNode *Hints) {
  MDNode *Enable = findOptionMDForLoopID(Hints, "llvm.loop.vectorize.enable");
  return Enable &&
         (Enable->getNumOperands() == 1 ||
          mdconst::extract<ConstantInt>(Enable->getOperand(1))->isOne());
}

void rbc::requireVectorLibrary(Function &F, const TargetLibraryInfo &Library,
                               Requirements &Needs) {
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Call->getType()->isFloatingPointTy() &&
        Library.isFunctionVectorizable(Call->getCalledOperand()->getName()))
      return Needs.require(LoopOpt, "its vector library rounds otherwise");
}
