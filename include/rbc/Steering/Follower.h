// Makes a compile follow a plan.

#ifndef RBC_STEERING_FOLLOWER_H
#define RBC_STEERING_FOLLOWER_H

#include "rbc/Plan/ProgramPlan.h"

namespace rbc {

class PlanFollower final : public Hook {
public:
  PlanFollower(ProgramPlan Whole, const Options &Opts)
      : Whole(std::move(Whole)), Path(Opts.FollowPlan) {}

  /// The counts that the plan holds for \p M, or null.
  const ModuleCounts *counts(const llvm::Module &M);
  /// Also loads the decisions that are to be replayed in \p M.
  Directions directions(const llvm::Module &M);
  bool hasDecisions() const { return !Decisions.empty(); }

  void decide(llvm::Module &, const DecisionPoint &P) override {
    Decisions.replay(P);
  }
  void end(llvm::Module &) override { Decisions.noteUnused(); }

private:
  llvm::Error readFromFolder(llvm::StringRef Source);
  const ModulePlan *find(const llvm::Module &M, const Fingerprints &Functions);

  ProgramPlan Whole;
  std::string Path;
  /// The source whose plans have been read from the folder.
  std::optional<std::string> Loaded;
  DecisionReplayer Decisions;
};

/// Reads the plan that \p Opts name, and applies its options to them.
llvm::Expected<std::shared_ptr<PlanFollower>> followPlan(Options &Opts);

/// Takes every step up in level that gains at least \p Price for each second.
Directions directionsAtPrice(double Price);

} // namespace rbc

#endif
