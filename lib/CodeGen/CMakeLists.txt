add_rbc_library(RBCCodeGen
  IdlePasses.cpp
  Selection.cpp
  StackSlotSharing.cpp
  TieredBackEnd.cpp
  Unwinding.cpp)
