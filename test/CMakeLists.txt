find_program(RBC_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR})
if(NOT RBC_LIT OR NOT TARGET RBCUnitTests)
  message(STATUS "No check target: it needs lit and GoogleTest")
  return()
endif()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_custom_target(check
  COMMAND RBCUnitTests --gtest_brief=1
  COMMAND ${RBC_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS RBC RBCUnitTests rbc rbc-opt rbc-sim
  USES_TERMINAL)
