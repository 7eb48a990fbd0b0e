// Whoever watches a compile, or overrules its decisions.

#ifndef RBC_PLAN_ADVISOR_H
#define RBC_PLAN_ADVISOR_H

#include "rbc/Plan/ProgramPlan.h"
#include <functional>
#include <memory>

namespace llvm {
class Module;
} // namespace llvm

namespace rbc {

/// What was settled before a module's compile began. It is all that a compile
/// takes from the clock, so the same directions give the same code.
struct Directions {
  /// The module's share of a program's budget, in the unit of that option.
  std::optional<double> Budget;
  /// In place of a policy: the prices, and the levels of the regions it lists.
  std::optional<ModulePlan> Replay;
};

/// Is called in the order of its methods, for one module at a time. Every
/// decision reaches it in one way, as a Question, and no answer can make the
/// program wrong.
class Advisor {
public:
  virtual ~Advisor() = default;

  /// Before any module: the options in force, and if this advisor steers, a way
  /// to see the plan so far.
  virtual void attach(const Options &, std::function<ProgramPlan()>) {}

  /// For a compile without a profile: counts to use in its place, or null. They
  /// must last until profiled().
  virtual const ModuleCounts *counts(const llvm::Module &) { return nullptr; }
  /// The module has just been given its counts.
  virtual void profiled(const llvm::Module &, CountKind) {}
  virtual void direct(llvm::Module &, Directions &) {}

  /// Comes before rbc changes the module.
  virtual void begin(llvm::Module &, bool /*UsesHost*/) {}

  /// Whether any question is to be asked between begin() and end().
  virtual bool steers() const { return false; }
  /// May set the question's choices.
  virtual void decide(llvm::Module &, const Question &) {}
  /// Every advisor has had its say.
  virtual void decided(const Question &) {}

  /// This function is about to be compiled, as the region that is proposed.
  virtual void compiling(llvm::Function &, const PlannedRegion &) {}
  /// The manager is done. The host's pipeline may be yet to run.
  virtual void finish(llvm::Module &, const Plan &) {}
  /// The last optimisation has run.
  virtual void end(llvm::Module &) {}
};

using Advisors = std::vector<std::shared_ptr<Advisor>>;

} // namespace rbc

#endif
