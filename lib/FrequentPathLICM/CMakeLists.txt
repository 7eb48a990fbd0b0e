add_rbc_library(RBCFrequentPathLICM
  AlmostInvariants.cpp
  FrequentPath.cpp
  FrequentPathLICM.cpp
  HoistPlan.cpp
  Reciprocal.cpp
  Reenter.cpp
  RepairInPlace.cpp)
