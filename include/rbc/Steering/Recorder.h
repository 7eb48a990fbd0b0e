// Takes down a compile's decisions.

#ifndef RBC_STEERING_RECORDER_H
#define RBC_STEERING_RECORDER_H

#include "rbc/Plan/Advisor.h"
#include "rbc/Plan/ProgramPlan.h"
#include <functional>

namespace rbc {

/// \p Path as a plan holds it: from the current folder, and as valid UTF-8.
std::string portablePath(llvm::StringRef Path);
/// A symbol's name as a plan holds it: as valid UTF-8.
std::string portableName(llvm::StringRef Name);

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
