add_executable(rbc-opt
  CompileCommands.cpp
  Program.cpp
  Serve.cpp
  rbc-opt.cpp)
target_link_libraries(rbc-opt PRIVATE RBCDriver RBCObjects)
