add_rbc_library(RBCPlugin
  FrequentPathLICMPasses.cpp
  MachinePasses.cpp
  Plugin.cpp
  ScevLitePasses.cpp
  StaticProfilePasses.cpp)

add_library(RBC MODULE EntryPoint.cpp Heap.cpp)
target_compile_definitions(RBC PRIVATE RBC_VERSION="${PROJECT_VERSION}")
target_link_libraries(RBC PRIVATE RBCObjects)
