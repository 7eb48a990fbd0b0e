// Finds the code that may fit its stack only when it is optimised: cycles of
// tail calls, which may pass through other modules, and tight recursion.

#include "FunctionGraph.h"
#include "rbc/Legality/Needs.h"
#include "rbc/Options/CodeSize.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace rbc;

/// A recursion through more instructions than this has large frames at any
/// level, so no program can count on going very deep in it.
static constexpr unsigned MaxRecursionSize = 300;
/// A tail call with arguments on the stack needs them in SSA form.
static constexpr unsigned MaxRegisterArguments = 6;

bool rbc::isInTailPosition(const CallInst &Call) {
  // Interprets what clang puts before a return: moves between locals, and
  // branches on them through the cleanups of the scopes that are left.
  SmallDenseMap<const Value *, const Value *, 8> Values, Locals;
  auto ValueOf = [&](const Value *V) { return Values.lookup_or(V, V); };
  const BasicBlock *From = nullptr;
  const Instruction *I = Call.getNextNode();
  for (unsigned Step = 0; Step < 100; ++Step) {
    const Value *Address = getLoadStorePointerOperand(I);
    const BasicBlock *Next = nullptr;
    if (auto *Return = dyn_cast<ReturnInst>(I))
      return !Return->getReturnValue() ||
             ValueOf(Return->getReturnValue()) == &Call;
    if (isa_and_nonnull<AllocaInst>(Address) && !I->isVolatile()) {
      if (auto *Store = dyn_cast<StoreInst>(I))
        Locals[Address] = ValueOf(Store->getValueOperand());
      else
        Values[I] = Locals.lookup_or(Address, I);
    } else if (auto *Phi = dyn_cast<PHINode>(I)) {
      const Value *Incoming = ValueOf(Phi->getIncomingValueForBlock(From));
      Values[I] = Incoming;
    } else if (auto *Switch = dyn_cast<SwitchInst>(I)) {
      auto *Case = dyn_cast<ConstantInt>(ValueOf(Switch->getCondition()));
      if (!Case)
        return false;
      Next = Switch->findCaseValue(Case)->getCaseSuccessor();
    } else if (isa<BranchInst>(I) && I->getNumSuccessors() == 1) {
      Next = I->getSuccessor(0);
    } else if (!isa<LifetimeIntrinsic>(I)) {
      return false;
    }
    if (Next)
      From = I->getParent();
    I = Next ? &Next->front() : I->getNextNode();
  }
  return false;
}

/// Returns \p I if it is a tail call that might lead back to its caller.
static CallInst *asOpenTailCall(Instruction &I,
                                const TargetLibraryInfo &Library) {
  auto *Call = dyn_cast<CallInst>(&I);
  if (!Call || isa<IntrinsicInst>(Call) || Call->isInlineAsm() ||
      Call->isNoTailCall() || Call->isMustTailCall() ||
      !isInTailPosition(*Call))
    return nullptr;
  Function *Callee = Call->getCalledFunction();
  return Callee && Callee->isDeclaration() && isLibrarySymbol(*Callee, Library)
             ? nullptr
             : Call;
}

/// Whether no callee can see \p F's frame.
static bool hasPrivateFrame(const Function &F) {
  return none_of(F.args(),
                 std::mem_fn(&Argument::hasPassPointeeByValueCopyAttr)) &&
         all_of(instructions(F), [](const Instruction &I) {
           if (auto *Local = dyn_cast<AllocaInst>(&I))
             return isAllocaPromotable(Local);
           auto *Call = dyn_cast<CallBase>(&I);
           return !Call || !Call->hasFnAttr(Attribute::ReturnsTwice);
         });
}

/// Whether \p F hands a local to a callee, which usually bars its tail calls.
static bool lendsALocal(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    auto *Call = dyn_cast<CallBase>(&I);
    return Call && (!isa<IntrinsicInst>(Call) || isa<VAStartInst>(Call)) &&
           any_of(Call->args(), [](const Value *Passed) {
             return isa<AllocaInst>(getUnderlyingObject(Passed));
           });
  });
}

void rbc::exposeTailCalls(Function &F, const TargetLibraryInfo &Library) {
  if (F.getFnAttribute("disable-tail-calls").getValueAsBool())
    return;
  bool IsPrivate = hasPrivateFrame(F);
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (CallInst *Call = asOpenTailCall(I, Library);
        Call && (IsPrivate || Call->isTailCall()))
      Calls.push_back(Call);

  for (CallInst *Call : Calls) {
    Call->setTailCall();
    if (isa<ReturnInst>(Call->getNextNode()))
      continue;
    BasicBlock *BB = Call->getParent();
    changeToUnreachable(Call->getNextNode());
    BB->getTerminator()->eraseFromParent();
    ReturnInst::Create(F.getContext(),
                       F.getReturnType()->isVoidTy() ? nullptr : Call, BB)
        ->setDebugLoc(Call->getDebugLoc());
  }
}

void rbc::findStackNeeds(Module &M, const TargetLibraryInfo &Library,
                         NeedsMap &Result) {
  FunctionGraph Calls, TailCalls, OpenTailCalls;
  DenseSet<const Function *> PassesOnStack;
  for (Function &F : M) {
    bool HasTailCall = false;
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call)
        continue;
      Function *Callee = Call->getCalledFunction();
      if (Callee && Callee->isDeclaration())
        Callee = nullptr;
      if (Callee)
        Calls.addEdge(&F, Callee);
      if (!asOpenTailCall(I, Library))
        continue;
      HasTailCall = true;
      OpenTailCalls.addEdge(&F, Callee);
      if (Callee)
        TailCalls.addEdge(&F, Callee);
      if (Call->arg_size() > MaxRegisterArguments &&
          F.arg_size() > MaxRegisterArguments)
        PassesOnStack.insert(&F);
    }
    if (HasTailCall && (!F.hasLocalLinkage() || F.hasAddressTaken()))
      OpenTailCalls.addEdge(nullptr, &F);
  }

  Calls.forEachCycle([&](ArrayRef<Function *> Cycle) {
    if (sum_of(map_range(Cycle, [](Function *F) {
          return CodeSize::of(*F).Instructions;
        })) > MaxRecursionSize)
      return;
    for (Function *F : Cycle) {
      Result[F].Recursive = true;
      Result[F].raise(LocalOpt, "it is recursive");
    }
  });
  auto KeepJumps = [&](ArrayRef<Function *> Cycle, bool IsCertain) {
    for (Function *F : make_filter_range(Cycle, identity())) {
      Result[F].TailCalls = true;
      if (!IsCertain && lendsALocal(*F))
        continue;
      if (PassesOnStack.contains(F))
        Result[F].raise(GlobalOpt, "its tail calls must be jumps");
      else if (!hasPrivateFrame(*F))
        Result[F].raise(LocalOpt, "its tail calls must be jumps");
    }
  };
  TailCalls.forEachCycle([&](ArrayRef<Function *> C) { KeepJumps(C, true); });
  OpenTailCalls.forEachCycle(
      [&](ArrayRef<Function *> C) { KeepJumps(C, false); });
}
