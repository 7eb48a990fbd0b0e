// Takes down a compile's decisions.

#ifndef RBC_STEERING_RECORDER_H
#define RBC_STEERING_RECORDER_H

#include "rbc/Plan/Advisor.h"
#include "rbc/Plan/Names.h"
#include "rbc/Plan/ProgramPlan.h"
#include <functional>

namespace rbc {

Fingerprints fingerprint(const llvm::Module &M);

using PlanConsumer = std::function<llvm::Error(ProgramPlan)>;

struct Recording : Advisor {
  virtual ProgramPlan soFar() const = 0;
};

/// An advisor that must come last, and gives \p Consume a plan of one module.
/// It has the regions' graphs if \p Opts ask for a report.
std::shared_ptr<Recording> recordPlan(const Options &Opts,
                                      PlanConsumer Consume);

} // namespace rbc

#endif
