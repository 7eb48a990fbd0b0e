add_rbc_library(RBCHostPipeline
  BudgetedPipeline.cpp
  HostPasses.cpp
  LinkTime.cpp
  PlannedProfile.cpp
  Takeover.cpp)
