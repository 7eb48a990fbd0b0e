add_rbc_library(RBCMachine
  Code.cpp
  Description.cpp
  Listing.cpp
  Lower.cpp
  LowerArithmetic.cpp
  LowerBranches.cpp
  LowerCalls.cpp
  LowerMemory.cpp
  Pipeline.cpp
  Registers.cpp
  ReservationTable.cpp)

# The shipped machines are compiled in, so the tools work wherever they lie.
file(GLOB machines CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/mdes/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${machines})
set(entries "")
foreach(machine IN LISTS machines)
  cmake_path(GET machine STEM name)
  file(READ ${machine} text)
  string(APPEND entries "{\"${name}\", R\"mdes(${text})mdes\"},\n")
endforeach()
file(CONFIGURE OUTPUT ShippedMachines.inc CONTENT "@entries@" @ONLY)
target_include_directories(RBCMachine PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
