add_rbc_library(RBCPlan
  CodeSize.cpp
  Options.cpp)
