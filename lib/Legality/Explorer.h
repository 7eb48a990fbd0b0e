// No optimiser may delete an effect that a real execution has. So:
//
//   for each function that outside code can call, or that has been reached:
//     walk down its dominator tree
//     take an edge only if some inputs make it and all those above it true
//     keep the symbols that a call, a store, a branch or a return observes
//
// Inputs are what the optimiser cannot see: parameters, the results of calls,
// and memory that the path has not written. That rests on the module having
// been inlined as stock would inline it, and on its constants having been
// propagated. Whatever is not modelled is unknown, and proves nothing, or is
// taken for an input. That is an approximation, which proves nothing either.

#ifndef RBC_LIB_LEGALITY_EXPLORER_H
#define RBC_LIB_LEGALITY_EXPLORER_H

#include "Reachability.h"
#include "SymbolicPath.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace rbc {

/// The width of a term for \p Ty, if it can have one.
inline std::optional<unsigned> bitsOf(const llvm::Type *Ty) {
  if (Ty->isPointerTy())
    return 64;
  if (Ty->isIntegerTy() && Ty->getIntegerBitWidth() <= 64)
    return Ty->getIntegerBitWidth();
  return std::nullopt;
}

class Explorer {
public:
  Explorer(llvm::Module &M, llvm::ArrayRef<llvm::GlobalValue *> Symbols,
           llvm::ArrayRef<llvm::Function *> Functions);
  Survivors run();

private:
  using Event = SymbolicPath::Event;
  /// Null stands for an input.
  using Arguments = llvm::SmallVector<Term *, 4>;
  struct Visit {
    llvm::Function *F;
    Arguments Passed;
    bool IsProven = true;
    /// A bit for each parameter whose value the optimiser may work out.
    uint64_t ApproximateArguments = 0;
  };
  void markLive(llvm::Constant &C);
  void markLive(Term *T);
  void reach(llvm::Function &F, Arguments Passed,
             uint64_t ApproximateArguments = 0);
  void observeStores(llvm::ArrayRef<Term *> PassedPointers = {});

  // ExploreValues.cpp
  Term *termOf(llvm::Value *V);
  Term *inputFor(llvm::Value &V, llvm::GlobalValue *From = nullptr);
  /// An input that is approximate unless it \p IsOpaque.
  Term *outsideInput(llvm::Value &V, bool IsOpaque,
                     llvm::GlobalValue *From = nullptr);
  Term *approximate(llvm::User &Op);
  Term *compute(llvm::Operator &Op);
  bool reallyVaries(Term *Address);
  bool assumeValid(llvm::Value *Pointer);
  Term *load(llvm::LoadInst &Load);

  // ExploreCalls.cpp. Those that return anything say whether the path goes on.
  bool callIntrinsic(llvm::IntrinsicInst &Call, llvm::ArrayRef<Term *> Passed);
  bool callDefinition(llvm::CallBase &Call, Arguments Passed);
  Term *firstByte(Term *String);
  void callLibrary(llvm::CallBase &Call, llvm::LibFunc Known,
                   llvm::ArrayRef<Term *> Passed);
  void callOutside(llvm::CallBase &Call, llvm::ArrayRef<Term *> Passed,
                   bool Observes = true);
  bool call(llvm::CallBase &Call);

  // ExploreBlocks.cpp
  /// Returns whether the path goes on.
  bool execute(llvm::Instruction &I);
  Term *conditionOf(llvm::Instruction &Terminator, llvm::BasicBlock *To);
  Term *merge(llvm::PHINode &Phi);
  Term *tripsOf(llvm::BasicBlock &Header);
  Term *iterate(llvm::PHINode &Phi, Term *First);
  void forgetContents(llvm::StoreInst &Store, bool MayBeUnrolled);
  void forgetWritesBefore(llvm::BasicBlock &Join);
  bool alwaysFollowsDominator(llvm::BasicBlock &BB);
  bool enter(llvm::BasicBlock &BB);
  void leave(llvm::BasicBlock &BB);
  void search();

  llvm::Module &M;
  const llvm::DataLayout &DL = M.getDataLayout();
  llvm::TargetLibraryInfoImpl KnownFunctions{M.getTargetTriple()};
  llvm::TargetLibraryInfo Library{KnownFunctions};
  SymbolicPath Path;
  Survivors Found;
  llvm::DenseSet<const llvm::GlobalValue *> Unproven;
  /// All that refers to something wanted, however indirectly.
  llvm::SmallSetVector<llvm::Value *, 32> TransitiveUsers;
  /// With each, whether that is proven.
  llvm::DenseMap<const llvm::Constant *, bool> LiveConstants;
  llvm::DenseMap<llvm::Function *, llvm::SmallVector<Visit, 1>> Searches;
  std::deque<Visit> Queue;

  // For the function in hand.
  Visit Current;
  llvm::DenseMap<const llvm::Value *, Term *> Values;
  /// Whether the path has come this far without an approximation.
  bool IsProven = true;
  /// The edges that some input takes, and whether that is proven.
  llvm::DenseMap<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>,
                 bool>
      Taken;
  llvm::DenseSet<const llvm::BasicBlock *> ProvenCompleted;
  llvm::DenseMap<std::pair<const llvm::PHINode *, const llvm::BasicBlock *>,
                 Term *>
      Decided;
  llvm::DominatorTree Dominators;
  std::optional<llvm::PostDominatorTree> Joins;
};

} // namespace rbc

#endif
