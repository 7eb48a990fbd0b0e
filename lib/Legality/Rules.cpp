// The legality rules. Each looks for code that is not plainly safe at a low
// level, and requires for it what stock clang would do.
//
// To add one, extend checkInstruction if it calls for more
// simplification, or checkCodeGen if it calls for a level or a tier.

#include "Rules.h"
#include "KnownSymbols.h"
#include "rbc/Options/Tuning.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace rbc;

/// A barrier to the optimiser is the only assembly that any back end can take.
static bool isRealAssembly(const CallBase &Call) {
  auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand());
  return Asm && (!Asm->getAsmString().empty() || Call.arg_size() > 2 ||
                 hasUnfoldedImmediate(Call));
}

static bool isDiagnosed(const CallBase &Call) {
  auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  return Callee && (Callee->hasFnAttribute("dontcall-error") ||
                    Callee->hasFnAttribute("dontcall-warn"));
}

static bool isUnfolded(const Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  return Call && (Call->isInlineAsm() ? hasUnfoldedImmediate(*Call)
                                      : isDiagnosed(*Call));
}

bool rbc::hasUnfoldedCall(const Function &F) {
  return any_of(instructions(F), isUnfolded);
}

static bool isConstantQuery(const Instruction &I) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && is_contained({Intrinsic::is_constant, Intrinsic::objectsize},
                              Call->getIntrinsicID());
}

bool rbc::hasConstantQuery(const Function &F) {
  return any_of(instructions(F), isConstantQuery);
}

static void simplifyWithCallers(Function &F, RequirementMap &Result) {
  Result[&F].require(Simplification::Host);
  if (F.isDiscardableIfUnused() || !isNeverInlined(F))
    simplifyUsers(F, Result, isNeverInlined);
}

/// Hardening rests on __builtin_object_size. What __builtin_constant_p guards
/// is covered by the other rules, which take its value to be unknown.
static void checkQuery(IntrinsicInst &Query, RequirementMap &Result) {
  Function &F = *Query.getFunction();
  Result[&F].require(Simplification::Combined);
  Value *Operand = Query.getArgOperand(0);
  if (isa<Constant>(Operand))
    return;
  if (Query.getIntrinsicID() == Intrinsic::is_constant) {
    if (!hasMoreInstructionsThan(F, tuning::MarginalInlineSize))
      simplifyWithCallers(F, Result);
    return;
  }
  Value *Base = Operand->stripInBoundsConstantOffsets();
  auto *Parameter =
      dyn_cast<Argument>(getUnderlyingObject(Base, /*MaxLookup=*/0));
  if (!Parameter) {
    if (!isa<AllocaInst, Constant>(Base))
      simplifyWithCallers(F, Result);
    return;
  }
  // Inlining it would show the size of an object that a caller owns.
  for (User *U : F.users()) {
    auto *Call = dyn_cast<CallBase>(U);
    if (!Call || Call->getCalledFunction() != &F || Call->isNoInline())
      continue;
    Value *Passed =
        getUnderlyingObject(Call->getArgOperand(Parameter->getArgNo()));
    if (isIdentifiedObject(Passed) ||
        (isa<Argument>(Passed) && !isNeverInlined(*Call->getFunction())))
      simplifyWithCallers(*Call->getFunction(), Result);
  }
}

/// The link may discard a section, or the program free it after start-up.
static bool entersOtherSection(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->hasSection() && !Callee->isDeclaration() &&
         Callee->getSection() != Call.getFunction()->getSection();
}

static bool isDeallocation(const User *U) {
  auto *Call = dyn_cast<CallBase>(U);
  return Call && isDeallocator(Call->getCalledOperand()->getName());
}

/// Whether \p Call allocates memory that is only used as a local is. Stock then
/// needs no allocator, and no memory.
static bool isLocalAllocation(const CallBase &Call) {
  return Call.returnDoesNotAlias() && all_of(Call.users(), [&](const User *U) {
           auto *Element = dyn_cast<GetElementPtrInst>(U);
           return Element ? Element->hasAllConstantIndices()
                          : isDeallocation(U) || isa<ICmpInst>(U) ||
                                getLoadStorePointerOperand(U) == &Call;
         });
}

/// Whether \p Call allocates memory that never leaves its function and is never
/// freed. A leak checker would report it, unless it is removed as stock does.
static bool isLeakedAllocation(const CallBase &Call) {
  auto KeepsOrFrees = [](const User *U) {
    auto *Other = dyn_cast<CallBase>(U);
    return Other && !Other->onlyAccessesArgMemory() &&
           !Other->onlyReadsMemory();
  };
  return Call.hasFnAttr(Attribute::AllocSize) &&
         none_of(Call.users(), KeepsOrFrees) &&
         !PointerMayBeCaptured(&Call, /*ReturnCaptures=*/true);
}

static void checkInstruction(Instruction &I, RequirementMap &Result) {
  Function &F = *I.getFunction();
  auto *Call = dyn_cast<CallBase>(&I);
  if (mayRoundOtherwise(I) ||
      (Call && (isRealAssembly(*Call) || isDiagnosed(*Call) ||
                entersOtherSection(*Call))))
    simplifyWithCallers(F, Result);
  else if (Call && (mayCostFarMore(*Call) || isLeakedAllocation(*Call)))
    Result[&F].require(Simplification::Host);
  else if (Call && isLocalAllocation(*Call))
    Result[&F].require(Simplification::Combined);
  else if (isConstantQuery(I))
    checkQuery(cast<IntrinsicInst>(I), Result);
}

RequirementMap rbc::findSimplificationRequirements(Module &M) {
  RequirementMap Result, Recursions;
  for (Function &F : M) {
    if (F.isDeclarationForLinker() || F.hasOptNone())
      continue;
    for (Instruction &I : instructions(F))
      checkInstruction(I, Result);
    requireStockLoops(F, Result[&F]);
    requireStockTailCalls(F, Result[&F]);
    if (mayFoldIntoJump(F))
      simplifyWithFlagWriters(F, callsItself(F) ? Recursions : Result);
    requireStockFrame(F, Result[&F]);
  }
  requireStockLibraryCalls(M, Result);
  requireStockStartUp(M, Result);
  // Most are no loop with stock either. But one that is shows only as a crash.
  for (Function *F : make_first_range(Recursions))
    Result[F].requireOptionally();
  return Result;
}

static bool needsHostLowering(const CallBase &Call) {
  return Call.getType()->isX86_AMXTy() ||
         is_contained({Intrinsic::matrix_multiply, Intrinsic::matrix_transpose,
                       Intrinsic::matrix_column_major_load,
                       Intrinsic::matrix_column_major_store},
                      Call.getIntrinsicID());
}

/// Only an optimising back end drops a call of _Unwind_Resume that no exception
/// reaches, or the check from a fortified call on an object of unknown size. It
/// also expands comparisons, and longer copies where the target has wide
/// registers.
static bool backEndMayDropSymbol(const Instruction &I) {
  if (auto *Copy = dyn_cast<MemIntrinsic>(&I))
    return isa<Constant>(Copy->getLength()) && mayLowerToLibc(I);
  auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return isa<ResumeInst>(I);
  StringRef Name = Call->getCalledOperand()->getName();
  return isFortified(Name) || Name == "memcmp" || Name == "bcmp";
}

/// -Og keeps variables alive in this way, and FastISel ignores it.
static bool extendsLifetime(const Instruction &I) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && Call->getIntrinsicID() == Intrinsic::fake_use;
}

static void checkCodeGen(Function &F, Requirements &Needs) {
  auto RequireHost = [&](const char *Why) {
    Needs.require(LoopOpt, Why);
    Needs.require(Tier::Host);
  };
  // The fast register allocator gives a stack slot to each value that outlives
  // its block or a call.
  unsigned Slots = F.arg_size();
  bool IsHosted = isHosted(F);
  for (BasicBlock &BB : F) {
    const Instruction *NextCall = nullptr;
    for (Instruction &I : reverse(BB)) {
      auto *Call = dyn_cast<CallBase>(&I);
      bool IsAssembly = Call && isRealAssembly(*Call);
      if (IsAssembly && assemblyNeedsHostBackEnd(*Call))
        RequireHost("it has inline assembly");
      else if (IsAssembly || extendsLifetime(I) ||
               (!IsHosted && backEndMayDropSymbol(I)))
        Needs.require(Tier::Lean);
      else if (Call && needsHostLowering(*Call))
        RequireHost("the host's passes lower its matrices");
      else if (mayRoundOtherwise(I))
        RequireHost("its rounding depends on the passes");
      Slots += Slots <= tuning::MaxFastSpillSlots && !isa<AllocaInst>(I) &&
               any_of(I.users(), [&](const User *U) {
                 auto *Reader = cast<Instruction>(U);
                 return Reader->getParent() != &BB || isa<PHINode>(Reader) ||
                        isa<PHINode>(I) ||
                        (NextCall && NextCall->comesBefore(Reader));
               });
      NextCall = Call ? Call : NextCall;
    }
    // It also spills much in a long block.
    Slots += BB.size() / tuning::InstructionsPerSpill;
    MDNode *Hints = BB.getTerminator()->getMetadata(LLVMContext::MD_loop);
    // Only block placement aligns loops.
    if (findOptionMDForLoopID(Hints, "llvm.loop.align"))
      Needs.require(Tier::Lean);
    if (asksForVectors(Hints))
      Needs.require(LoopOpt, "a pragma asks for vectors");
  }
  if (Slots > tuning::MaxFastSpillSlots)
    Needs.require(Tier::Middle);
  // Only the real stack colouring packs many scoped locals as stock does.
  unsigned ScopedLocals = count_if(F.getEntryBlock(), [](const Instruction &I) {
    auto *Local = dyn_cast<AllocaInst>(&I);
    return Local && any_of(Local->users(), IsaPred<LifetimeIntrinsic>);
  });
  // Only shrink-wrapping lets an early return leave a large frame untouched.
  bool HasLargeLocal = any_of(F.getEntryBlock(), [](const Instruction &I) {
    auto *Local = dyn_cast<AllocaInst>(&I);
    return Local && bytesOf(*Local) >= tuning::LargeLocalBytes;
  });
  if (ScopedLocals > tuning::MaxSharedLocals ||
      (HasLargeLocal && F.hasFnAttribute("probe-stack")))
    Needs.require(Tier::Lean);
}

RequirementMap rbc::findCodeGenRequirements(Module &M) {
  RequirementMap Result;
  for (Function &F : M)
    if (!F.isDeclarationForLinker()) {
      checkCodeGen(F, Result[&F]);
      requireJumps(F, Result[&F]);
    }
  CallGraph Calls(M);
  for (auto SCC = scc_begin(&Calls); !SCC.isAtEnd(); ++SCC)
    if (SCC.hasCycle())
      for (CallGraphNode *Node : *SCC) {
        Result[Node->getFunction()].IsRecursive = true;
        Result[Node->getFunction()].require(Tier::Middle);
      }
  return Result;
}
