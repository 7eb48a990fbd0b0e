// The rules that need a file of their own. Rules.cpp applies them.

#ifndef RBC_LIB_LEGALITY_RULES_H
#define RBC_LIB_LEGALITY_RULES_H

#include "rbc/Legality/Requirements.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SetVector.h"

namespace llvm {
class AllocaInst;
class CallBase;
class GlobalValue;
class Loop;
class MDNode;
class Value;
} // namespace llvm

namespace rbc {

// Calls.cpp

/// Stops counting at \p Limit.
bool hasMoreInstructionsThan(const llvm::Function &F, unsigned Limit);

void forEachDefinedCallee(llvm::Function &F,
                          llvm::function_ref<void(llvm::Function &)> Visit);

/// The outside functions that \p F calls before it can branch, and whose
/// effects no optimiser knows.
llvm::SmallVector<llvm::Function *> findOpaqueCallees(llvm::Function &F);

/// Requires the host's simplification of the code that uses \p Used, and of the
/// callers into which stock might inline that code or from which it might drop
/// it. The search ends at a function that \p IsEmittedAsItIs.
void simplifyUsers(
    llvm::Value &Used, RequirementMap &Result,
    llvm::function_ref<bool(const llvm::Function &)> IsEmittedAsItIs = nullptr);

// Symbols.cpp

/// The symbols that \p M uses, and that neither it nor a standard library has.
llvm::SmallVector<llvm::GlobalValue *>
findPossiblyUndefinedSymbols(llvm::Module &M);
/// Covers the operations that the back end may make calls of a library.
void requireStockLibraryCalls(llvm::Module &M, RequirementMap &Result);
/// Covers the constructors that stock may run at compile time, and resolvers.
void requireStockStartUp(llvm::Module &M, RequirementMap &Result);
/// The functions that \p M defines and runs at start-up.
llvm::SmallVector<llvm::Function *> findConstructors(llvm::Module &M);
/// Requires the host's simplification of \p Reader, and of the writers of the
/// static flags that it reads, which may turn out never to change.
void simplifyWithFlagWriters(llvm::Function &Reader, RequirementMap &Result);

// Slices.cpp

/// Adds to the module a copy of as much of \p F as leads to the first use of
/// each of \p References. Returns null if that is not much less than all of it.
llvm::Function *sliceUpTo(llvm::Function &F,
                          llvm::ArrayRef<llvm::Value *> References);

// Loops.cpp

/// Covers the loops that stock may delete, replace by a formula, or unroll.
void requireStockLoops(llvm::Function &F, Requirements &Needs);

// Complexity.cpp

/// Whether \p Call may take far more time or memory unless it is simplified.
bool mayCostFarMore(const llvm::CallBase &Call);
/// Whether stock may take a call out of \p L, as it does in `i < strlen(s)`.
bool mayHoistCall(const llvm::Loop &L);

// Frames.cpp

/// Zero if it is allocated at run time.
uint64_t bytesOf(const llvm::AllocaInst &Local);
/// Covers the locals that stock may get rid of.
void requireStockFrame(llvm::Function &F, Requirements &Needs);

// Rounding.cpp

/// Whether the result of \p I may depend on the passes that run.
bool mayRoundOtherwise(const llvm::Instruction &I);
/// Whether \p Hints ask for a loop to be vectorised, which lets its sums be
/// reordered.
bool asksForVectors(llvm::MDNode *Hints);

// InlineAssembly.cpp

/// Whether \p Call has an operand that must be, but is not yet, a constant.
bool hasUnfoldedImmediate(const llvm::CallBase &Call);
/// Whether \p Call might run out of registers, or overwrite a spilt value,
/// unless its function is compiled just as stock does it.
bool assemblyNeedsHostBackEnd(const llvm::CallBase &Call);

// TailCalls.cpp

/// Whether \p Call might lead back to its caller.
bool mayCallBack(const llvm::CallBase &Call);
/// Whether it is likely to: it calls or passes its caller, calls a function
/// that does, or calls a pointer of its caller's type.
bool suggestsRecursion(const llvm::CallBase &Call);
/// Covers the calls that simplification may turn into tail calls.
void requireStockTailCalls(llvm::Function &F, Requirements &Needs);
/// Whether a cycle of calls through \p F would need no stack, if some of its
/// branches folded.
bool mayFoldIntoJump(llvm::Function &F);
/// Calls \p Visit with the target of each call that is or may become a tail
/// call. Null stands for outside code.
void forEachTailCallee(llvm::Function &F,
                       llvm::function_ref<void(llvm::Function *)> Visit);
/// Covers those that are tail calls already.
void requireJumps(llvm::Function &F, Requirements &Needs);

} // namespace rbc

#endif
