add_rbc_library(RBCSteering
  Follower.cpp
  LoopFactors.cpp
  Recorder.cpp
  SafePasses.cpp
  Steering.cpp)
