// Turns counts, estimates and silence into one measure: heat. A block's heat is
// how often it is expected to run, where the program's average block has 1.

#ifndef RBC_STATICPROFILE_HEAT_H
#define RBC_STATICPROFILE_HEAT_H

#include "rbc/Options/CodeSize.h"
#include "rbc/Options/Levels.h"
#include "rbc/StaticProfile/BlockCounts.h"
#include "rbc/StaticProfile/ModuleProfile.h"
#include "llvm/ADT/BitVector.h"

namespace rbc {

/// What is known of a function's calls. With its branch weights, this gives the
/// heat of its blocks at any stage.
struct EntryHeat {
  double Calls = 1, HeatPerCount = 1;
  /// How often it would be called on input that does call it.
  double Exposure = 1;
  /// How often its hottest block was counted in a call, also one that has been
  /// inlined into it. 0 if it was not counted.
  double MostRunsPerCall = 0;
  Evidence Source = Evidence::Estimated;
  bool NeverRan = false, IsOutlined = false;

  double heat() const { return Calls * HeatPerCount; }
  bool isCounted() const {
    return Source == Evidence::Counted || Source == Evidence::Derived;
  }
};

/// Some blocks, and how much of the run time they stand for.
struct WeightedCode {
  CodeSize Size;
  /// Instructions times their heat, by the profile or the estimate.
  double Weight = 0;
  /// The same with an allowance for input that differs from the training's.
  double ExpectedWeight = 0;
  /// The parts of that in each kind of code.
  std::array<double, NumCodeKinds> WeightOfKind = {};
  /// Whether any of it ran in training, or has no counts.
  bool MayHaveRun = false;
  /// Whether its function is small enough not to be machine-made.
  bool IsInHandwrittenFunction = false;
  bool HasFloatingPointKernel = false;
  unsigned LoopDepth = 0, LargestBlock = 0;

  double heat() const {
    return ExpectedWeight / std::max(Size.Instructions, 1U);
  }
  WeightedCode &operator+=(const WeightedCode &Other);
};

/// The heat of one function's blocks, as they are now.
class FunctionHeat {
public:
  FunctionHeat(llvm::Function &F, const EntryHeat &Entry, ProfileKind Kind);

  /// False if no block ran, and there are then no counts.
  bool ran() const { return Counts.has_value(); }
  BlockCounts &counts() { return *Counts; }
  double count(const llvm::BasicBlock &BB) const {
    return Counts ? Counts->block(BB) : 0;
  }
  bool isInCycle(const llvm::BasicBlock &BB) const;
  /// The factor by which the branch weights now undercount the hottest loop.
  /// When a branch merges with an inlined one, it may be left with the weights
  /// of all the callee's calls.
  double undercount(const llvm::Function &F) const;
  /// By the profile or the estimate alone.
  double trained(const llvm::BasicBlock &BB) const;
  /// With the allowance for other input.
  double expected(const llvm::BasicBlock &BB) const;
  /// How often \p BB would run on input that does run it.
  double exposure(const llvm::BasicBlock &BB) const;
  WeightedCode weigh(const llvm::BasicBlock &BB) const;
  WeightedCode weigh(const llvm::Function &F) const;

private:
  void examineLoops(llvm::Function &F);
  /// 0 outside small loops without calls.
  unsigned tightLoopDepth(const llvm::BasicBlock &BB) const;

  EntryHeat Entry;
  std::optional<BlockCounts> Counts;
  /// The least count of a block that really ran.
  double LeastRun;
  unsigned LoopDepth = 0;
  bool IsHandwritten = true;
  // By block number.
  llvm::BitVector InCycle, InUncountedLoop, InCountableLoop;
  std::vector<uint8_t> TightLoopDepths;
};

struct ModuleHeat {
  ProfileKind Kind = ProfileKind::None;
  /// The count of the program's average block. 0 if nothing was counted.
  double AverageCount = 0;
  /// Why the profile is of little use, or an empty string.
  std::string Warning;

  /// Gives \p Keep each function's entry heat. Completes the branch weights,
  /// which are all that later changes to a function keep.
  static ModuleHeat
  measure(llvm::Module &M,
          llvm::function_ref<void(llvm::Function &, const EntryHeat &)> Keep);

  /// For a function that one of LLVM's passes has made since.
  EntryHeat ofNewFunction(const llvm::Function &F) const;
};

} // namespace rbc

#endif
