add_rbc_library(RBCLegality
  Foldability.cpp
  FoldingNeeds.cpp
  Reliance.cpp
  StackNeeds.cpp)
