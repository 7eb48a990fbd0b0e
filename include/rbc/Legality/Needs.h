// Code written for -O2 may depend on the optimiser. What must each function get
// in order to build and run as it does with stock clang?

#ifndef RBC_LEGALITY_NEEDS_H
#define RBC_LEGALITY_NEEDS_H

#include "rbc/Options/Options.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class CallInst;
class TargetLibraryInfo;
} // namespace llvm

namespace rbc {

enum class Folding {
  None,
  Constants, ///< Propagate constants and delete the code that they disable.
  Host,      ///< All of the host's simplification, for folds by range and more.
};

struct Needs {
  Level Floor = NoOpt;
  const char *WhyFloor = "";
  Folding Fold = Folding::None;
  /// Its tail calls may form a cycle, so they must be jumps.
  bool TailCalls = false;
  /// It is in a small cycle of calls, so the size of its frame multiplies.
  bool Recursive = false;
  /// Its callers must inline it wherever stock clang would.
  bool Inlining = false;

  void raise(Level To, const char *Why) {
    if (To > Floor) {
      Floor = To;
      WhyFloor = Why;
    }
  }
  void fold(Folding Depth) { Fold = std::max(Fold, Depth); }

  /// A caller takes on the needs of the code that it inlines.
  void absorb(const Needs &Callee) {
    if (Callee.Floor > LocalOpt)
      raise(Callee.Floor, Callee.WhyFloor);
    fold(Callee.Fold);
    TailCalls |= Callee.TailCalls;
  }
};

using NeedsMap = llvm::DenseMap<const llvm::Function *, Needs>;

/// Whether \p Symbol belongs to the C or C++ library, which defines it.
bool isLibrarySymbol(const llvm::GlobalValue &Symbol,
                     const llvm::TargetLibraryInfo &Library);

/// Finds code that builds, links or is hardened only once it is folded. Marks
/// the globals that are constant and the assembly that must not be copied.
void findFoldingNeeds(llvm::Module &M, const llvm::TargetLibraryInfo &Library,
                      NeedsMap &Result);

/// Whether the back end would reject \p F or warn about it as it stands.
bool hasUnfoldedCall(const llvm::Function &F);

/// Finds code that may fit its stack only when it is optimised.
void findStackNeeds(llvm::Module &M, const llvm::TargetLibraryInfo &Library,
                    NeedsMap &Result);

/// Whether nothing happens between \p Call and the return of its result.
bool isInTailPosition(const llvm::CallInst &Call);

/// Prepares \p F's tail calls for a back end that does not look for them.
void exposeTailCalls(llvm::Function &F, const llvm::TargetLibraryInfo &Library);

} // namespace rbc

#endif
