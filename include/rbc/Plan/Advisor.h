// The hook through which rbc's decisions are watched or overruled.

#ifndef RBC_PLAN_ADVISOR_H
#define RBC_PLAN_ADVISOR_H

#include "rbc/Plan/Counts.h"
#include "rbc/Plan/Plan.h"
#include <functional>
#include <memory>

namespace llvm {
class Module;
} // namespace llvm

namespace rbc {

struct ProgramPlan;
struct Question;

/// Is called in the order of its methods, for one module at a time. The answers
/// are all that a compile takes from the clock: the same answers give the same
/// code. No answer can make the program wrong.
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

  /// The module's budget, in the unit of the budget option.
  virtual double budget(llvm::Module &, double Proposed) { return Proposed; }

  /// Comes before rbc changes the module. Returns whether the host's pipeline
  /// is to run whole, in which case no price and no level is asked for.
  virtual bool begin(llvm::Module &, bool UsesHost) { return UsesHost; }

  /// The gain per second of compile time that a step up in level must reach.
  virtual double price(PricedStage, double Proposed) { return Proposed; }

  /// The level for the region that is about to be compiled as this function.
  /// It is raised if the program would not work with less.
  virtual Level level(llvm::Function &, const PlannedRegion &Proposed) {
    return Proposed.At;
  }

  /// The manager is done. The host's pipeline may be yet to run.
  virtual void finish(llvm::Module &, const Plan &) {}

  /// Whether any question is to be asked between begin() and end().
  virtual bool steers() const { return false; }
  /// May set the question's choices.
  virtual void decide(llvm::Module &, const Question &) {}
  /// Every advisor has had its say.
  virtual void decided(const Question &) {}

  /// The last optimisation has run.
  virtual void end(llvm::Module &) {}
};

/// Each is asked in turn, with the answer of the one before.
using Advisors = std::vector<std::shared_ptr<Advisor>>;

} // namespace rbc

#endif
