add_rbc_library(RBCHostPipeline
  BudgetedPipeline.cpp
  LinkTime.cpp
  PlannedProfile.cpp)
