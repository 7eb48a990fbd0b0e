// Makes a compile follow a plan.

#ifndef RBC_STEERING_FOLLOWER_H
#define RBC_STEERING_FOLLOWER_H

#include "rbc/Plan/Advisor.h"

namespace rbc {

/// Reads the plan that \p Opts name, and applies its options to them.
llvm::Expected<std::shared_ptr<Advisor>> followPlan(Options &Opts);

/// Takes every step up in level that gains at least \p Price for each second.
std::shared_ptr<Advisor> followPrice(double Price);

} // namespace rbc

#endif
