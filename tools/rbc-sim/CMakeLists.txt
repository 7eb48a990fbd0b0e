add_executable(rbc-sim Malloc.cpp Program.cpp rbc-sim.cpp)
target_link_libraries(rbc-sim PRIVATE RBCDriver RBCObjects RBCSimulator)
