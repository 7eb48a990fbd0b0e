add_executable(rbc-sim
  Malloc.cpp
  Plot.cpp
  Program.cpp
  ResultTable.cpp
  Run.cpp
  SharedInput.cpp
  Sources.cpp
  Sweep.cpp
  rbc-sim.cpp)
target_link_libraries(rbc-sim PRIVATE RBCDriver RBCObjects RBCSimulator)
set_source_files_properties(Sources.cpp PROPERTIES
  COMPILE_DEFINITIONS RBC_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
