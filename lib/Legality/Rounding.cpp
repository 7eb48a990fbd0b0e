// The last bit of a floating-point result may depend on which passes ran.

#include "Rules.h"
#include "rbc/Options/Tuning.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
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

  void add(const Value *V) {
    if (Seen.insert(V).second)
      Work.push_back(V);
  }

  SmallPtrSet<const Value *, 16> Seen;
  SmallVector<const Value *> Work;
};

} // namespace

/// A parameter is as good as a constant if some call that stock may inline
/// passes one.
bool InputSearch::followCallers(const Argument &Parameter) {
  const Function &F = *Parameter.getParent();
  return any_of(F.users(),
                [&](const User *U) {
                  auto *Call = dyn_cast<CallBase>(U);
                  return Call && Call->getCalledFunction() == &F &&
                         isa<ConstantFP, ConstantInt>(
                             Call->getArgOperand(Parameter.getArgNo()));
                }) &&
         !isNeverInlined(F);
}

bool InputSearch::followStores(const AllocaInst &Local) {
  SmallVector<const Value *> Addresses = {&Local};
  while (!Addresses.empty())
    for (const User *U : Addresses.pop_back_val()->users()) {
      if (isa<GetElementPtrInst>(U))
        Addresses.push_back(U);
      else if (auto *Store = dyn_cast<StoreInst>(U))
        add(Store->getValueOperand());
      else if (auto *Copy = dyn_cast<MemTransferInst>(U))
        add(Copy->getSource());
      else if (isa<CallBase>(U) && !isa<IntrinsicInst>(U))
        return false;
    }
  return true;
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
  if (auto *Call = dyn_cast<CallBase>(I);
      Call && !(Call->getCalledFunction() &&
                canConstantFoldCallTo(Call, Call->getCalledFunction())))
    return false;
  // Only a loop with a known number of iterations is unrolled into constants.
  if (isa<PHINode>(I))
    if (const ICmpInst *Test = findCounterTest(*I->getParent()))
      add(Test);
  for (const Value *Operand : I->operand_values())
    add(Operand);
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

/// At compile time LLVM rounds `a * b + c` once if it knows all three, and
/// twice if it knows only the factors. The processor may do the opposite.
static bool mayFoldOtherwise(const IntrinsicInst &Call) {
  if (Call.getIntrinsicID() != Intrinsic::fmuladd)
    return false;
  SmallVector<const Value *, 3> Operands(Call.args());
  if (canFuse(*Call.getFunction()))
    Operands.pop_back();
  return !InputSearch().findsInputIn(Operands);
}

bool rbc::mayRoundOtherwise(const Instruction &I) {
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return mayFoldOtherwise(*Call);
  if (!isa<BinaryOperator>(I) || !isa<FPMathOperator>(I))
    return false;
  // Which products are fused with which sums depends on every pass. So does the
  // order of the arithmetic under -ffast-math.
  return I.hasAllowReassoc() || I.hasAllowReciprocal() ||
         (is_contained({Instruction::FAdd, Instruction::FSub}, I.getOpcode()) &&
          I.hasAllowContract() && canFuse(*I.getFunction()));
}
