// Turns counts, estimates and silence into one measure: heat. A block's heat is
// how often it is expected to run, where the program's average block has 1.

#ifndef RBC_STATICPROFILE_HEAT_H
#define RBC_STATICPROFILE_HEAT_H

#include "rbc/RegionSelect/Regions.h"
#include "rbc/StaticProfile/ModuleProfile.h"
#include "llvm/ADT/BitVector.h"

namespace rbc {

/// Code that is to get one level, and what is at stake in it.
struct Candidate {
  CodeSize Size;
  /// Instructions times their heat: by the profile or the estimate, and in case
  /// other input runs what training did not.
  double Weight = 0, UntrainedWeight = 0;
  /// The part of Weight that is in counted loops without calls.
  double CountedLoopWeight = 0;
  /// Calls of inline functions times their heat. Level 0 really makes them.
  double InlineCallWeight = 0;
  /// Whether any of it ran in training, or has no counts.
  bool MayHaveRun = false;
  /// Whether it is in SSA form already.
  bool IsClean = false;
  /// The instructions in the hotter regions of its function.
  unsigned HotterSize = 0;
  Level Floor = NoOpt, Ceiling = SuperblockOpt;

  double heat() const {
    return (Weight + UntrainedWeight) / std::max(Size.Instructions, 1U);
  }
  Candidate &operator+=(const Candidate &Other);
};

/// The heat of one function's blocks, as they are now.
class FunctionHeat {
public:
  BlockCounts &counts() { return *Counts; }
  /// Without the allowance for other input.
  double trained(const llvm::BasicBlock &BB) const;
  double total(const llvm::BasicBlock &BB) const {
    return trained(BB) + untrained(BB);
  }
  /// How often \p BB would run on input that does run it.
  double exposure(const llvm::BasicBlock &BB) const;
  Candidate describe(const llvm::BasicBlock &BB) const;
  /// False if no block ran, and there are then no counts.
  bool ran() const { return Counts.has_value(); }

private:
  friend class Heat;
  double untrained(const llvm::BasicBlock &BB) const;
  void examineLoops(llvm::Function &F);

  std::optional<BlockCounts> Counts;
  double HeatPerCount = 0, Exposure = 0, LeastRun = 0;
  bool IsCounted = false, IsEstimated = false, IsPart = false,
       IsNestedTooDeep = false;
  // By block number.
  llvm::BitVector InCycle, InCountedLoop;
};

class Heat {
public:
  explicit Heat(llvm::Module &M);

  FunctionHeat of(llvm::Function &F);
  /// Whether counts, and not an estimate or samples, speak for \p F.
  bool isCounted(const llvm::Function &F) const;
  /// Whether \p F's branch weights are counts.
  bool hasBranchCounts(const llvm::Function &F) const;
  /// Whether \p F's counts are only those of its callers in this module.
  bool isDerived(const llvm::Function &F) const {
    return States.lookup(&F).Source == Evidence::Derived;
  }
  /// Why the profile is of little use, or an empty string.
  std::string complaint() const;

  double entryHeat(const llvm::Function &F) const;
  bool hasChanged(const llvm::Function &F) const {
    return States.lookup(&F).Changed;
  }

  /// Must be called before \p F's control flow first changes.
  void willChange(llvm::Function &F);
  /// A call that had the heat \p SiteHeat no longer runs \p Callee.
  void inlined(llvm::Function &Callee, double SiteHeat);
  /// \p Body was cut out of \p Parent.
  void adopt(llvm::Function &Body, const llvm::Function &Parent,
             double EntryCount, double Exposure);

private:
  struct State {
    /// With the branch weights, this gives each block's count.
    double EntryCount = 0;
    double HeatPerCount = 0;
    /// How often the function would be called on input that does call it.
    double Exposure = 1;
    Evidence Source = Evidence::Estimated;
    bool NeverRan = false, Changed = false, IsPart = false;

    bool isCounted() const {
      return Source == Evidence::Counted || Source == Evidence::Derived;
    }
    bool hasRecord() const {
      return Source == Evidence::Counted || Source == Evidence::Sampled;
    }
  };

  void allowForLoops(const llvm::Module &M);

  ModuleProfile Profile;
  /// 0 if there is no profile, or it counted nothing.
  double AverageCount = 0;
  llvm::DenseMap<const llvm::Function *, State> States;
};

} // namespace rbc

#endif
