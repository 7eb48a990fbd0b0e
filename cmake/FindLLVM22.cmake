# Finds LLVM 22. LLVM's version file accepts only an equal minor version, so the
# major version is checked here.
find_program(RBC_LLVM_CONFIG llvm-config-22)
if(RBC_LLVM_CONFIG)
  execute_process(COMMAND ${RBC_LLVM_CONFIG} --cmakedir
                  OUTPUT_VARIABLE llvm_hint OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_package(LLVM CONFIG QUIET HINTS ${llvm_hint})
if(NOT LLVM_FOUND OR NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR
    "rbc needs LLVM 22, but found '${LLVM_PACKAGE_VERSION}'. Install llvm-22-dev, "
    "or set LLVM_DIR to the output of LLVM 22's llvm-config --cmakedir.")
endif()
