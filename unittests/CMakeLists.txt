find_package(GTest QUIET)
if(NOT GTest_FOUND)
  message(STATUS "GoogleTest was not found: the check target needs it")
  return()
endif()

# Each folder adds its tests with target_sources(RBCUnitTests PRIVATE ...).
add_executable(RBCUnitTests EXCLUDE_FROM_ALL ParseIR.cpp)
set_target_properties(RBCUnitTests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(RBCUnitTests PRIVATE .)
target_compile_options(RBCUnitTests PRIVATE -O0)
target_precompile_headers(RBCUnitTests PRIVATE
  <gtest/gtest.h> <llvm/IR/Module.h> <llvm/IR/PassManager.h>)
target_link_libraries(RBCUnitTests PRIVATE RBCObjects GTest::gtest_main)

add_subdirectory(ScevLite)
add_subdirectory(StaticProfile)
add_subdirectory(FrequentPathLICM)
add_subdirectory(Schedule)
add_subdirectory(Simulator)
add_subdirectory(RegionSelect)
add_subdirectory(CompileTimeManager)
add_subdirectory(HostPipeline)
