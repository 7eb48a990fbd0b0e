// Code written for -O2 may depend on the optimiser. What must each function get
// in order to build and run as it does with stock clang?

#ifndef RBC_LEGALITY_REQUIREMENTS_H
#define RBC_LEGALITY_REQUIREMENTS_H

#include "rbc/Options/Levels.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class CallInst;
class Module;
class TargetLibraryInfo;
} // namespace llvm

namespace rbc {

struct Requirements {
  /// What it must get before any level is chosen.
  Simplification MinSimplification = Simplification::None;
  /// The passes that may delete one of its loops, if any.
  const char *LoopPasses = nullptr;
  /// Whether it gets the host's simplification without being known to need it.
  bool IsOptional = false;
  /// Whether MinSimplification may bring one of its calls into tail position.
  bool MayGainTailCalls = false;
  Level MinLevel = NoOpt;
  /// Why it needs MinLevel.
  const char *Reason = "";
  /// From the lean tier, none of its blocks may go to FastISel either.
  Tier MinTier = Tier::Fast;
  /// It has tail calls that may be on a cycle, and must therefore be jumps.
  bool NeedsJumps = false;
  /// It is on a cycle of calls, so the size of its frame multiplies.
  bool IsRecursive = false;

  void require(Simplification S) {
    MinSimplification = std::max(MinSimplification, S);
  }
  void requireOptionally() {
    IsOptional |= MinSimplification < Simplification::Host;
    require(Simplification::Host);
  }
  void require(Tier T) { MinTier = std::max(MinTier, T); }
  void require(Level L, const char *Why) {
    if (L > MinLevel)
      std::tie(MinLevel, Reason) = std::pair(L, Why);
  }
};

using RequirementMap = llvm::MapVector<llvm::Function *, Requirements>;

/// Finds the code that might behave otherwise than with stock clang unless it
/// is simplified. It finds least in a module that is inlined and in SSA form.
/// References to outside symbols are left to Witnesses.h.
RequirementMap findSimplificationRequirements(llvm::Module &M);

/// The part of that which a link must look at again, with what it has imported.
RequirementMap findLinkTimeRequirements(llvm::Module &M);

/// Marks the functions that other modules of a ThinLTO link are known to
/// define.
void markFunctionsOfLink(llvm::Module &M);

/// Finds the least level and tier of each function, once it is simplified.
RequirementMap findCodeGenRequirements(llvm::Module &M);

/// Adds to that what \p F needs under -fveclib, whose functions only the
/// vectorisers call.
void requireVectorLibrary(llvm::Function &F,
                          const llvm::TargetLibraryInfo &Library,
                          Requirements &Needs);

/// Whether a shared library would export those of \p M's inline functions and
/// variables that are not inlined everywhere. Only the host's inliner can say
/// which those are.
bool exportsDependOnInlining(const llvm::Module &M);

/// Whether \p F stores an outside address, and then something else in its
/// place, as a destructor does with vtables.
bool mayOverwriteReference(const llvm::Function &F);

bool callsItself(const llvm::Function &F);

/// Whether stock keeps \p F apart from its callers, as this compile has.
bool isNeverInlined(const llvm::Function &F);

/// Forbids copies of the assembly in \p F that defines a label.
void pinAssemblyLabels(llvm::Function &F);
bool definesAssemblyLabel(const llvm::Function &F);

/// Whether \p F still has __builtin_constant_p or __builtin_object_size.
bool hasConstantQuery(const llvm::Function &F);

/// Folds those of UBSan's questions about object sizes that need no further
/// passes. Call this after inlining and constant propagation. Returns whether
/// it folded any.
bool answerSanitizerQueries(llvm::Function &F,
                            const llvm::TargetLibraryInfo &Library);

/// Replaces calls such as printf by the simpler ones that stock makes.
void simplifyOutputCalls(llvm::Module &M, llvm::FunctionAnalysisManager &FAM);

/// Whether the back end would reject \p F or warn about it as it stands.
bool hasUnfoldedCall(const llvm::Function &F);

/// Whether nothing happens between \p Call and the return of its result.
bool isInTailPosition(const llvm::CallInst &Call);

/// Gives each tail call that may be on a cycle its own return, for a back end
/// that does not look for one.
void exposeTailCalls(llvm::Function &F);

/// Whether passes may work out some `a * b + c` in \p M. How it is rounded then
/// depends on the order in which they come to know its operands.
bool mayFoldProducts(const llvm::Module &M);

/// Whether -Wframe-larger-than may warn about a function of \p M. Only the host
/// can say whether it does, and give the size.
bool mayExceedFrameLimit(llvm::Module &M);

} // namespace rbc

#endif
