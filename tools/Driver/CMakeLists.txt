add_library(RBCDriver STATIC Driver.cpp Workers.cpp)
target_include_directories(RBCDriver PUBLIC .)
target_link_libraries(RBCDriver PRIVATE RBCFlags)
target_precompile_headers(RBCDriver REUSE_FROM RBCPrecompiled)
set_source_files_properties(Driver.cpp PROPERTIES
  COMPILE_DEFINITIONS RBC_VERSION="${PROJECT_VERSION}")
