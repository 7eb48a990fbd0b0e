add_rbc_library(RBCPlan
  Options.cpp)
