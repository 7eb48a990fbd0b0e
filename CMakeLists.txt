cmake_minimum_required(VERSION 3.21)

# Clang builds LLVM's headers about twice as fast as GCC, and rbc's users have it.
if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_CXX_COMPILER NAMES clang++-22 c++)
endif()

project(RBC VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A region-based compiler for LLVM")

option(RBC_WERROR "Treat compiler warnings as errors" OFF)
option(RBC_SANITIZE "Build rbc itself under ASan and UBSan" OFF)
option(RBC_BUILD_TESTS "Add the check target" ${PROJECT_IS_TOP_LEVEL})

if(NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/Subproject.cmake)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# Otherwise CMake pads the path with an empty entry, which means the current folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/FindLLVM22.cmake)
include(cmake/AddRBC.cmake)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(lib)
  add_subdirectory(tools)
  add_subdirectory(bench/tools)
  include(cmake/Install.cmake)
else()
  # Only what the other project's targets use is built.
  add_subdirectory(lib EXCLUDE_FROM_ALL)
  add_subdirectory(tools EXCLUDE_FROM_ALL)
  rbc_offer_to_parent()
endif()

if(RBC_BUILD_TESTS)
  add_subdirectory(unittests)
  add_subdirectory(test)
endif()
