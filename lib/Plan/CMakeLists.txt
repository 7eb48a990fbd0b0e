add_rbc_library(RBCPlan
  Counts.cpp
  Decisions.cpp
  JSONFile.cpp
  PlanFile.cpp
  PlanReader.cpp
  PlanWriter.cpp
  Question.cpp)
