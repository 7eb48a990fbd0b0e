add_rbc_library(RBCOptions
  Clock.cpp
  CodeSize.cpp
  Files.cpp
  HostArguments.cpp
  Levels.cpp
  Notes.cpp
  Options.cpp)
