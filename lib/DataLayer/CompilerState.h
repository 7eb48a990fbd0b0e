// The state of the compiler that the tree shows.

#ifndef RBC_LIB_DATALAYER_COMPILERSTATE_H
#define RBC_LIB_DATALAYER_COMPILERSTATE_H

#include "Node.h"
#include "rbc/Legality/DriverLimits.h"
#include "rbc/Machine/Description.h"
#include "rbc/Plan/ProgramPlan.h"
#include "rbc/RegionSelect/Regions.h"
#include "rbc/ScevLite/Dependences.h"
#include "rbc/ScevLite/InstructionTexts.h"
#include "rbc/StaticProfile/ModuleProfile.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include <bitset>

namespace rbc::data {

struct DependentPair {
  llvm::Instruction *Source, *Sink;
  Dependence Dep;
};

/// A function's analyses, each computed when it is first read. They are not the
/// pass manager's: LLVM's passes can tell what is cached there, and reading
/// must not change the compile.
class FunctionView {
public:
  explicit FunctionView(llvm::Function &F);
  ~FunctionView();

  unsigned indexOf(const llvm::BasicBlock &BB) const {
    return BlockIndices[BB.getNumber()];
  }
  /// In its block.
  unsigned indexOf(const llvm::Instruction &I);
  unsigned indexOf(const llvm::Loop &L) { return nest().Indices.at(&L); }
  llvm::ArrayRef<llvm::BasicBlock *> blocks() const { return Blocks; }
  llvm::ArrayRef<llvm::Instruction *> body(const llvm::BasicBlock &BB);
  llvm::ArrayRef<llvm::Loop *> loops() { return nest().Ordered; }
  llvm::Loop *loopOf(const llvm::BasicBlock &BB) {
    return nest().Loops.getLoopFor(&BB);
  }

  const Frequencies &frequencies();
  ScevLite &evolutions();
  Dependences &dependences();
  /// Nothing if \p L has too many accesses to compare.
  std::optional<llvm::ArrayRef<DependentPair>>
  dependentPairs(const llvm::Loop &L);
  llvm::ModuleSlotTracker &slots();
  llvm::StringRef text(const llvm::Instruction &I);
  void invalidateText() { Texts.reset(); }

  std::optional<std::vector<Region>> Regions;

private:
  struct LoopNest {
    explicit LoopNest(llvm::Function &F);

    llvm::DominatorTree Dominators;
    llvm::LoopInfo Loops;
    llvm::SmallVector<llvm::Loop *> Ordered;
    llvm::DenseMap<const llvm::Loop *, unsigned> Indices;
  };
  struct MemoryAnalyses;
  LoopNest &nest() { return Nest ? *Nest : Nest.emplace(F); }

  llvm::Function &F;
  std::vector<llvm::BasicBlock *> Blocks;
  /// By the blocks' own numbers.
  std::vector<unsigned> BlockIndices;
  llvm::DenseMap<const llvm::BasicBlock *, std::vector<llvm::Instruction *>>
      Bodies;
  llvm::DenseMap<const llvm::Instruction *, unsigned> InstructionIndices;
  std::optional<LoopNest> Nest;
  std::optional<Frequencies> Flow;
  std::optional<ScevLite> Evolutions;
  std::unique_ptr<MemoryAnalyses> Memory;
  std::optional<llvm::ModuleSlotTracker> Slots;
  std::optional<InstructionTexts> Texts;
};

/// The optional passes that have been asked about, in order.
struct Trace {
  struct Step {
    llvm::StringRef Pass, Function;
    bool Skipped;
  };
  std::vector<Step> Steps;
  /// Owns the steps' text.
  llvm::StringSet<> Names;
};

class CompilerState {
public:
  /// Null if none is open.
  llvm::Module *M = nullptr;
  /// Null unless the compiler is paused.
  const DecisionPoint *Pause = nullptr;
  /// Distinguishes one pause from the next.
  uint64_t PauseCount = 0;
  std::bitset<NumPoints> PausesAt;
  /// If not empty, the one function to pause for, as paths name it.
  std::string PausesFor;

  Options Opts;
  /// Null if the `rbc` pass has not run.
  std::function<ProgramPlan()> PlanSoFar;
  std::vector<std::string> History;
  Trace Passes;
  /// Null if this host cannot generate code for a copy of the module.
  std::function<llvm::Expected<uint64_t>()> CodeSize;
  /// The machine that the tree shows, once it has been read or chosen.
  std::optional<machine::Description> Machine;
  /// Whether a loop of the module may have a factor.
  bool IsEdited = false;

  /// Must be called between a change to the module and the next read, and
  /// before the module is freed.
  void invalidate() { Cache.reset(); }
  /// Is enough if only the factors of \p F's loops change.
  void invalidateFactors(const llvm::Function &F);

  FunctionView &view(const llvm::Function &F);
  ModuleProfile &profile();
  const DriverLimits &driverLimits();
  llvm::ArrayRef<Region> regions(llvm::Function &F);
  const llvm::json::Value &plan();

  /// As a step of a path. What has no name is `#` and its index.
  std::string nameOf(const llvm::Function &F);
  std::string nameOf(const llvm::BasicBlock &BB);
  llvm::Function *findFunction(llvm::StringRef Step);
  llvm::BasicBlock *findBlock(llvm::Function &F, llvm::StringRef Step);

  /// \p V is a function, block or instruction of the module.
  std::string pathOf(const llvm::Value &V);
  std::string pathOf(const llvm::Loop &L);
  /// The path of the node of that type which is anchored at \p V, if any is.
  std::optional<std::string> locate(llvm::StringRef Type, llvm::Value &V);

private:
  struct Computed {
    llvm::DenseMap<const llvm::Function *, std::unique_ptr<FunctionView>> Views;
    std::optional<ModuleProfile> Profile;
    std::optional<DriverLimits> Limits;
    std::optional<llvm::json::Value> Plan;
  };
  Computed &cache();

  std::unique_ptr<Computed> Cache;
};

} // namespace rbc::data

#endif
