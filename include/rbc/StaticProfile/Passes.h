// The passes that write and show frequencies.

#ifndef RBC_STATICPROFILE_PASSES_H
#define RBC_STATICPROFILE_PASSES_H

#include "rbc/StaticProfile/Frequencies.h"

namespace rbc {

/// Writes estimated weights on the branches that have none.
///
/// Usage: opt -load-pass-plugin=libRBC.so -passes=rbc-static-profile
class StaticProfilePass : public llvm::PassInfoMixin<StaticProfilePass> {
public:
  explicit StaticProfilePass(BranchModel Model) : Model(Model) {}
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
  static bool isRequired() { return true; }

private:
  BranchModel Model;
};

enum class ProfileView {
  Frequencies, ///< Each block's runs per call.
  Edges,       ///< Runs of each edge per call.
  Branches,    ///< Each edge's probability, and the heuristics behind it.
  Dot,         ///< Each function's graph, coloured by frequency.
};

/// Usage: opt -load-pass-plugin=libRBC.so -passes='print<rbc-freq>'
class ProfilePrinterPass : public llvm::PassInfoMixin<ProfilePrinterPass> {
public:
  ProfilePrinterPass(llvm::raw_ostream &OS, ProfileView View, BranchModel Model)
      : OS(OS), View(View), Model(Model) {}
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
  static bool isRequired() { return true; }

private:
  llvm::raw_ostream &OS;
  ProfileView View;
  BranchModel Model;
};

/// Prints the kind of profile, each function's evidence and calls, and each
/// block's runs in the whole program.
///
/// Usage: opt -load-pass-plugin=libRBC.so -passes='print<rbc-counts>'
class CountPrinterPass : public llvm::PassInfoMixin<CountPrinterPass> {
public:
  explicit CountPrinterPass(llvm::raw_ostream &OS) : OS(OS) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  llvm::raw_ostream &OS;
};

} // namespace rbc

#endif
