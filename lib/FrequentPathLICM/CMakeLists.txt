add_rbc_library(RBCFrequentPathLICM
  FrequentPath.cpp
  FrequentPathLICM.cpp
  HoistPlan.cpp
  Reciprocal.cpp
  Reenter.cpp
  RepairInPlace.cpp
  SteadyValues.cpp)
