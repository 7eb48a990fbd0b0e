// What counting needs to know about a module's calls.

#ifndef RBC_LIB_STATICPROFILE_CALLFACTS_H
#define RBC_LIB_STATICPROFILE_CALLFACTS_H

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/PassManager.h"

namespace rbc {

/// Whether other files may hold a copy of \p F, with which it shares counters.
inline bool hasCopiesElsewhere(const llvm::Function &F) {
  return F.isWeakForLinker() || F.hasAvailableExternallyLinkage();
}

class CallFacts {
public:
  /// A learning build needs no counts of exceptions, and each function's counts
  /// must follow from its own counters.
  enum Purpose { Profiling, Learning };

  /// Also gives the declarations of library functions their attributes.
  CallFacts(llvm::Module &M, llvm::ModuleAnalysisManager &AM,
            Purpose For = Profiling);

  bool countsExceptions() const { return For == Profiling; }

  /// The functions that get counters, callers first.
  llvm::ArrayRef<llvm::Function *> functions() const { return Functions; }

  /// Whether \p I may return other than once: by exit(), longjmp, an exception,
  /// setjmp or the suspension of a coroutine.
  bool mayDivert(const llvm::Instruction &I) const;
  bool isRecursive(const llvm::CallBase &Call) const;
  /// Whether the calls of \p F are found by adding up its call sites, which
  /// saves a counter where it costs most: in a small function.
  bool isCountedByCallers(const llvm::Function *F) const {
    return Facts.lookup(F).IsCountedByCallers;
  }

private:
  /// Copies of an inline function must agree on their counters, so they cannot
  /// use what only this file shows.
  enum class Returns { Always, InThisFile, Perhaps };
  struct FunctionFacts {
    Returns Certainty = Returns::Perhaps;
    unsigned Cycle = 0;
    bool IsCountedByCallers = false;
  };

  Returns returns(const llvm::CallBase &Call) const;
  void addCycle(llvm::ArrayRef<llvm::Function *> Cycle);
  bool canCountByCallers(const llvm::Function &F) const;

  Purpose For;
  llvm::DenseMap<const llvm::Function *, FunctionFacts> Facts;
  std::vector<llvm::Function *> Functions;
};

} // namespace rbc

#endif
