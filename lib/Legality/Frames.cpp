// A frame must not be much larger than stock's, as the stack may be small.

#include "KnownSymbols.h"
#include "Rules.h"
#include "rbc/Options/Tuning.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace rbc;

/// Whether \p Local, or an element of it, has a user that \p Matches.
static bool hasUser(const AllocaInst &Local,
                    function_ref<bool(const User *, bool IsIndexed)> Matches) {
  return any_of(Local.users(), [&](const User *U) {
    auto *Element = dyn_cast<GetElementPtrInst>(U);
    return Matches(U, false) ||
           (Element && any_of(Element->users(), [&](const User *V) {
              return Matches(V, !Element->hasAllConstantIndices());
            }));
  });
}

static bool isPassedToCall(const AllocaInst &Local) {
  return hasUser(Local, [](const User *U, bool) {
    return isa<CallBase>(U) && !isa<IntrinsicInst>(U);
  });
}

static bool isPassedOutside(const AllocaInst &Local) {
  return hasUser(Local, [](const User *U, bool) {
    auto *Call = dyn_cast<CallBase>(U);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    return Call && !isa<IntrinsicInst>(Call) &&
           (!Callee || Callee->isDeclaration());
  });
}

static bool isReadAtVaryingIndex(const AllocaInst &Local) {
  return hasUser(Local, [](const User *U, bool IsIndexed) {
    return IsIndexed && isa<LoadInst>(U);
  });
}

uint64_t rbc::bytesOf(const AllocaInst &Local) {
  return Local.isStaticAlloca()
             ? Local.getAllocationSize(Local.getDataLayout())
                   ->getKnownMinValue()
             : 0;
}

/// Stock deletes the locals that are only written, and merges copies. It may
/// also work out an index.
void rbc::requireStockFrame(Function &F, Requirements &Needs) {
  uint64_t Removable = 0, Indexed = 0, Copied = 0;
  for (Instruction &I : instructions(F)) {
    auto *Local = dyn_cast<AllocaInst>(&I);
    if (!Local)
      continue;
    if (!Local->isStaticAlloca()) {
      if (!isPassedToCall(*Local) && !isReadAtVaryingIndex(*Local))
        Needs.require(Simplification::Host);
      continue;
    }
    uint64_t Bytes = bytesOf(*Local);
    bool IsCopied = any_of(Local->users(), IsaPred<MemCpyInst>);
    // A callee may turn out not to use it, once that is inlined.
    if (Bytes >= tuning::LargeLocalBytes && !isPassedOutside(*Local) &&
        !hasMoreInstructionsThan(F, IsCopied || Bytes >= tuning::HugeLocalBytes
                                        ? tuning::MaxHandwrittenSize
                                        : tuning::NeverInlinedSize))
      Needs.require(Simplification::Host);
    if (Bytes > tuning::MaxFrameWaste && IsCopied) {
      Removable += Bytes;
      ++Copied;
    } else if (!isPassedToCall(*Local)) {
      (isReadAtVaryingIndex(*Local) ? Indexed : Removable) += Bytes;
      // An array of vectors is meant to be unrolled into registers.
      if (auto *Array = dyn_cast<ArrayType>(Local->getAllocatedType());
          Array && Array->getElementType()->isVectorTy())
        Needs.require(Simplification::Host);
    }
  }
  // An array earns a canary, whose check a freestanding program may not define.
  // Recursion multiplies even a small one.
  if ((callsItself(F) && Removable + Indexed > tuning::MaxFrameWaste) ||
      Copied > tuning::MaxUncheckedCopies ||
      (Removable + Indexed && F.hasStackProtectorFnAttr() && !isHosted(F)))
    Needs.require(Simplification::Host);
  if (Removable > (callsItself(F) ? 0 : tuning::MaxUncheckedFrame))
    Needs.require(Simplification::Combined);
  if (Removable + Indexed > tuning::MaxUncheckedFrame &&
      !hasMoreInstructionsThan(F, tuning::MaxOptionalSize))
    Needs.requireOptionally();
}

static uint64_t bytesInMemory(const Function &F) {
  uint64_t Bytes = 0;
  for (const Instruction &I : F.getEntryBlock())
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && !isAllocaPromotable(Local))
      Bytes += bytesOf(*Local);
  return Bytes;
}

static uint64_t frameLimit(const Function &F) {
  return F.getFnAttributeAsParsedInteger("warn-stack-size", UINT64_MAX);
}

bool rbc::mayExceedFrameLimit(Module &M) {
  if (all_of(M, [](const Function &F) { return frameLimit(F) == UINT64_MAX; }))
    return false;
  // What a function would add to a caller's frame. Callees share their slots.
  DenseMap<const Function *, uint64_t> Inlined;
  CallGraph Calls(M);
  for (auto SCC = scc_begin(&Calls); !SCC.isAtEnd(); ++SCC)
    for (CallGraphNode *Node : *SCC) {
      Function *F = Node->getFunction();
      if (!F || F->isDeclaration())
        continue;
      uint64_t Bytes = 0;
      forEachDefinedCallee(*F, [&](Function &Callee) {
        Bytes = std::max(Bytes, Inlined.lookup(&Callee));
      });
      Bytes += bytesInMemory(*F);
      if (Bytes + tuning::MaxExpectedSpillBytes > frameLimit(*F))
        return true;
      if (!F->hasFnAttribute(Attribute::NoInline))
        Inlined[F] = Bytes;
    }
  return false;
}
