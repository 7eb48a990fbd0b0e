// The passes that put counters into a program and read their values back. Both
// must see the same IR, so both belong at the very start of a pipeline.

#ifndef RBC_STATICPROFILE_COUNTING_H
#define RBC_STATICPROFILE_COUNTING_H

#include "rbc/Options/Options.h"
#include "llvm/IR/PassManager.h"

namespace rbc {

/// Adds counters that LLVM's profile runtime writes out.
///
/// Usage: opt -load-pass-plugin=libRBC.so -passes='rbc-instrument<edges>'
class InstrumentPass : public llvm::PassInfoMixin<InstrumentPass> {
public:
  InstrumentPass(Counting Mode, bool Atomic) : Mode(Mode), Atomic(Atomic) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
  static bool isRequired() { return true; }

private:
  Counting Mode;
  bool Atomic;
};

/// Attaches entry counts, branch weights and a summary from a merged profile.
///
/// Usage: opt -load-pass-plugin=libRBC.so -passes='rbc-profile-use<file=F>'
class ProfileUsePass : public llvm::PassInfoMixin<ProfileUsePass> {
public:
  explicit ProfileUsePass(std::string Path) : Path(std::move(Path)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
  static bool isRequired() { return true; }

private:
  std::string Path;
};

/// Attaches the counts that were learnt for a source file, and adds counters to
/// the code that is not known to be hot. The launcher asks for it.
class LearnPass : public llvm::PassInfoMixin<LearnPass> {
public:
  /// \p Text is that of some LearningRequests.
  explicit LearnPass(std::string Text) : Text(std::move(Text)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
  static bool isRequired() { return true; }

private:
  std::string Text;
};

struct FlowArc {
  unsigned From, To;
  std::optional<double> Count;
};
/// Fills in the counts that follow if as much leaves each node as enters it.
void deduceFlows(llvm::MutableArrayRef<FlowArc> Arcs);

/// Adds whichever of the three \p Opts asks for.
void addCountingPasses(llvm::ModulePassManager &PM, const Options &Opts);

} // namespace rbc

#endif
