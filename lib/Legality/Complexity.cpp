// A pass may change how a program's time or memory grows with its input. The
// program then ends in good time, or fits, only with that pass.

#include "Rules.h"
#include "rbc/Options/Tuning.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace rbc;

/// How many loads and offsets may lie between an argument and an invariant.
static constexpr unsigned MaxAddressDepth = 4;

static bool isPureCall(const CallBase &Call) {
  return !isa<IntrinsicInst>(Call) && !Call.arg_empty() &&
         Call.onlyReadsMemory();
}

/// `MAX(depth(left), depth(right))` is exponential until its calls are merged.
static bool repeatsPureRecursion(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && !Callee->isDeclaration() && !Callee->doesNotRecurse() &&
         !Call.getCaller()->doesNotRecurse() && isPureCall(Call) &&
         any_of(Callee->users(), [&](const User *U) {
           auto *Other = dyn_cast<CallBase>(U);
           return Other && Other != &Call &&
                  Other->getCaller() == Call.getCaller();
         });
}

/// Stock moves the automatic initialisation of a local to where it is used, and
/// turns malloc with a fill into calloc, which touches no page.
static bool isAvoidableFill(const MemSetInst &Fill) {
  auto *Length = dyn_cast<ConstantInt>(Fill.getLength());
  if (Length && Length->getValue().ult(tuning::LargeLocalBytes))
    return false;
  auto *Allocation = dyn_cast<CallBase>(Fill.getDest());
  return Allocation ? Allocation->getCalledOperand()->getName() == "malloc" &&
                          match(Fill.getValue(), m_Zero())
                    : Fill.hasMetadata(LLVMContext::MD_annotation);
}

bool rbc::mayCostFarMore(const CallBase &Call) {
  auto *Fill = dyn_cast<MemSetInst>(&Call);
  return Fill ? isAvoidableFill(*Fill) : repeatsPureRecursion(Call);
}

static bool mayBeInvariant(const Value *V, const Loop &L, unsigned Depth) {
  return L.isLoopInvariant(V) ||
         (Depth < MaxAddressDepth &&
          isa<LoadInst, GetElementPtrInst, CastInst>(V) &&
          all_of(
              cast<User>(V)->operand_values(),
              [&](const Value *Operand) {
                return mayBeInvariant(Operand, L, Depth + 1);
              }));
}

bool rbc::mayHoistCall(const Loop &L) {
  bool HasInvariantCall = false;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || isa<IntrinsicInst>(Call))
        continue;
      if (!Call->onlyReadsMemory() && !Call->onlyAccessesArgMemory())
        return false;
      HasInvariantCall |=
          isPureCall(*Call) && all_of(Call->args(), [&](const Value *Passed) {
            return mayBeInvariant(Passed, L, 0);
          });
    }
  return HasInvariantCall;
}
