add_rbc_library(RBCCodeGen
  FastISelPreparation.cpp
  IdlePasses.cpp
  LocalBinding.cpp
  Selection.cpp
  StackSlotSharing.cpp
  TieredBackEnd.cpp
  Unwinding.cpp)
