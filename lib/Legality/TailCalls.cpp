// A cycle of calls may fit its stack only if its tail calls are jumps. It may
// pass through pointers and through other modules.

#include "KnownSymbols.h"
#include "Rules.h"
#include "rbc/Options/Tuning.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace rbc;

bool rbc::mayCallBack(const CallBase &Call) {
  if (isa<IntrinsicInst>(Call) || Call.isInlineAsm() || Call.doesNotReturn())
    return false;
  const Function *Callee = Call.getCalledFunction();
  return !Callee || !Callee->isDeclaration() ||
         !(isInCLibrary(*Callee) || isInRuntimeLibrary(*Callee));
}

/// Returns \p I if it is a call that might lead back to its caller, and that
/// the optimiser may make a tail call.
static CallInst *asTailCallCandidate(Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  return Call && !Call->isNoTailCall() && !Call->isMustTailCall() &&
                 mayCallBack(*Call)
             ? Call
             : nullptr;
}

static bool isLocal(const Value *Address) {
  return Address->getType()->isPointerTy() &&
         isa<AllocaInst>(getUnderlyingObject(Address));
}

/// Whether no pass will delete \p I.
static bool hasLastingEffect(const Instruction &I) {
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return !isLocal(Store->getPointerOperand()) || Store->isVolatile();
  if (auto *Fill = dyn_cast<MemIntrinsic>(&I))
    return !isLocal(Fill->getRawDest());
  return !isa<IntrinsicInst>(I) && I.mayWriteToMemory();
}

/// A function that calls itself may return what that call would have.
static bool mayReturnResultOf(const CallBase &Call) {
  const Function *F = Call.getFunction();
  return !Call.use_empty() || F->getReturnType()->isVoidTy() ||
         Call.getCalledFunction() == F;
}

/// Whether all from \p First up to an instruction of type \p ExitT may be
/// deleted or folded.
template <typename ExitT> static bool mayFoldUpTo(const Instruction &First) {
  SmallSetVector<const Instruction *, 8> Starts;
  Starts.insert(&First);
  bool Exits = false;
  for (unsigned Next = 0, Distance = 0; Next < Starts.size(); ++Next) {
    const BasicBlock *BB = Starts[Next]->getParent();
    // An assertion may fold.
    if (isa<UnreachableInst>(BB->getTerminator()))
      continue;
    for (const Instruction &I :
         make_range(Starts[Next]->getIterator(), BB->end()))
      if (hasLastingEffect(I) || ++Distance > tuning::MaxTailDistance)
        return false;
    Exits |= isa<ExitT>(BB->getTerminator());
    for (const BasicBlock *To : successors(BB))
      Starts.insert(&To->front());
  }
  return Exits;
}

/// Whether \p Call might lead back to its caller, and all that follows it may
/// be deleted or folded into its result. After an invoke, that includes a
/// cleanup.
static bool mayBecomeTailCall(CallBase &Call) {
  if (!mayReturnResultOf(Call))
    return false;
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call))
    return mayFoldUpTo<ResumeInst>(Invoke->getUnwindDest()->front()) &&
           mayFoldUpTo<ReturnInst>(Invoke->getNormalDest()->front()) &&
           mayCallBack(Call);
  return asTailCallCandidate(Call) &&
         mayFoldUpTo<ReturnInst>(*Call.getNextNode());
}

/// Whether a local's address plainly escapes at \p Call, which bars a jump.
static bool passesLocalOutside(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return !isa<IntrinsicInst>(Call) &&
         any_of(Call.args(),
                [&](const Use &Passed) {
                  return isLocal(Passed) &&
                         !Call.doesNotCapture(Passed.getOperandNo());
                }) &&
         (!Callee || Callee->isDeclaration() || isNeverInlined(*Callee));
}

void rbc::forEachTailCallee(Function &F, function_ref<void(Function *)> Visit) {
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I); Call && mayBecomeTailCall(*Call)) {
      Function *Callee = Call->getCalledFunction();
      Visit(Callee && !Callee->isDeclaration() ? Callee : nullptr);
    }
}

void rbc::requireStockTailCalls(Function &F, Requirements &Needs) {
  if (F.getFnAttribute("disable-tail-calls").getValueAsBool())
    return;
  bool HasLocals =
      any_of(F.getEntryBlock(), IsaPred<AllocaInst>) &&
      none_of(instructions(F), [](const Instruction &I) {
        return isa<CallBase>(I) && passesLocalOutside(cast<CallBase>(I));
      });
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || passesLocalOutside(*Call) || !mayBecomeTailCall(*Call))
      continue;
    bool IsNotYetJump = HasLocals || isa<InvokeInst>(Call) ||
                        !isInTailPosition(cast<CallInst>(I));
    Needs.MayGainTailCalls |= IsNotYetJump;
    // Stock may turn recursion into a loop, or get rid of the locals.
    if (Call->getCalledFunction() == &F &&
        !hasMoreInstructionsThan(F, tuning::NeverInlinedSize))
      Needs.require(Simplification::Host);
    else if (IsNotYetJump)
      Needs.require(Simplification::Combined);
  }
}

/// Whether \p I calls a function of this module, asks the C library something,
/// or makes, fills or frees a new object.
static bool mayBeEvaluated(const Instruction &I) {
  auto IsNew = [](const Value *Address) {
    return isNoAliasCall(getUnderlyingObject(Address));
  };
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return !Store->isVolatile() && IsNew(Store->getPointerOperand());
  if (auto *Fill = dyn_cast<MemIntrinsic>(&I))
    return IsNew(Fill->getRawDest());
  auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee &&
         (!Callee->isDeclaration() || isNoAliasCall(Call) ||
          (isDeallocator(Callee->getName()) && IsNew(Call->getArgOperand(0))) ||
          (isInCLibrary(*Callee) && !Call->use_empty()));
}

/// Whether some way from \p Call to a return has no lasting effect.
static bool mayReturnWithoutEffect(const CallInst &Call) {
  SmallSetVector<const Instruction *, 8> Starts;
  Starts.insert(Call.getNextNode());
  for (unsigned Next = 0;
       Next < Starts.size() && Next < tuning::MaxTailDistance; ++Next) {
    const BasicBlock *BB = Starts[Next]->getParent();
    if (any_of(make_range(Starts[Next]->getIterator(), BB->end()),
               [](const Instruction &I) {
                 return hasLastingEffect(I) && !mayBeEvaluated(I);
               }))
      continue;
    if (isa<ReturnInst>(BB->getTerminator()))
      return true;
    for (const BasicBlock *To : successors(BB))
      Starts.insert(&To->front());
  }
  return false;
}

bool rbc::suggestsRecursion(const CallBase &Call) {
  const Function *F = Call.getFunction();
  if (Call.isIndirectCall())
    return Call.getFunctionType() == F->getFunctionType();
  return is_contained(Call.operand_values(), F) ||
         any_of(F->users(), [&](const User *U) {
           auto *Back = dyn_cast<CallInst>(U);
           return Back && Back->getFunction() == Call.getCalledFunction();
         });
}

bool rbc::mayFoldIntoJump(Function &F) {
  if (hasMoreInstructionsThan(F, tuning::MaxHandwrittenSize))
    return false;
  // Parsers have too many large functions that call themselves or each other.
  bool IsLarge =
      hasMoreInstructionsThan(F, callsItself(F) ? tuning::NeverInlinedSize
                                                : tuning::MaxFoldedCallerSize);
  bool HasLocals = any_of(F.getEntryBlock(), IsaPred<AllocaInst>);
  return any_of(instructions(F), [&](Instruction &I) {
    CallInst *Call = asTailCallCandidate(I);
    return Call && (!IsLarge || Call->isIndirectCall()) &&
           suggestsRecursion(*Call) &&
           (isInTailPosition(*Call)
                ? HasLocals
                : mayReturnResultOf(*Call) && mayReturnWithoutEffect(*Call));
  });
}

void rbc::exposeTailCalls(Function &F) {
  SmallVector<WeakVH> Calls;
  for (Instruction &I : instructions(F))
    if (CallInst *Call = asTailCallCandidate(I);
        Call && Call->isTailCall() &&
        !isa<ReturnInst>(Call->getParent()->getTerminator()) &&
        isInTailPosition(*Call))
      Calls.push_back(Call);
  for (Value *Handle : make_filter_range(Calls, identity())) {
    auto *Call = cast<CallInst>(Handle);
    BasicBlock *BB = Call->getParent();
    changeToUnreachable(Call->getNextNode());
    BB->getTerminator()->eraseFromParent();
    IRBuilder<> Builder(BB);
    Builder.SetCurrentDebugLocation(Call->getDebugLoc());
    if (F.getReturnType()->isVoidTy())
      Builder.CreateRetVoid();
    else if (Call->getType()->isPointerTy() || F.getReturnType()->isPointerTy())
      Builder.CreateRet(
          Builder.CreateBitOrPointerCast(Call, F.getReturnType()));
    else
      Builder.CreateRet(Builder.CreateTrunc(Call, F.getReturnType()));
  }
  if (!Calls.empty())
    removeUnreachableBlocks(F);
}

/// A tail call reuses its caller's arguments on the stack only if SelectionDAG
/// sees them.
static bool mayPassOnStack(const Function &F) {
  constexpr unsigned RegisterArguments = 6;
  return F.arg_size() > RegisterArguments ||
         F.getDataLayout().getPointerSize() < 8 ||
         any_of(
             F.args(),
             [](const Argument &A) {
               return A.hasPassPointeeByValueCopyAttr() ||
                      A.hasStructRetAttr() ||
                      A.getType()->getScalarSizeInBits() > 64;
             });
}

void rbc::requireJumps(Function &F, Requirements &Needs) {
  Needs.NeedsJumps = any_of(instructions(F), [&](Instruction &I) {
    CallInst *Call = asTailCallCandidate(I);
    // Even `n + f(n - 1)` becomes a loop.
    return Call &&
           (isInTailPosition(*Call) ||
            (Call->getCalledFunction() == &F && mayBecomeTailCall(*Call)));
  });
  if (Needs.NeedsJumps && mayPassOnStack(F))
    Needs.require(Tier::Lean);
}
