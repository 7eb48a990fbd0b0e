// What steers a compile from outside, and what records it.

#ifndef RBC_STEERING_STEERINGCONFIG_H
#define RBC_STEERING_STEERINGCONFIG_H

#include "rbc/CodeGen/BackEndController.h"
#include "rbc/Plan/ProgramPlan.h"
#include <memory>

namespace rbc {

class PlanFollower;
class PlanRecorder;

/// A decision goes to the follower, then the drivers, then the recorders.
struct SteeringConfig {
  std::shared_ptr<PlanFollower> Follower;
  std::vector<std::shared_ptr<Hook>> Drivers;
  std::vector<std::shared_ptr<PlanRecorder>> Recorders;
  /// In place of the follower's directions.
  std::optional<Directions> Fixed;
  /// If a back end follows: where the manager may leave its controller.
  std::unique_ptr<BackEndController> *BackEndSlot = nullptr;

  bool empty() const {
    return !Follower && Drivers.empty() && Recorders.empty() && !Fixed;
  }
};

} // namespace rbc

#endif
