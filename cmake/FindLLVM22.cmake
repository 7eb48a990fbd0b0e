# Finds LLVM 22. LLVM's version file accepts only an equal minor version, so the
# major version is checked here.
find_program(RBC_LLVM_CONFIG llvm-config-22)
if(RBC_LLVM_CONFIG AND (NOT LLVM_DIR OR NOT PROJECT_IS_TOP_LEVEL))
  # Unlike a hint, this wins over another LLVM on CMAKE_PREFIX_PATH.
  execute_process(COMMAND ${RBC_LLVM_CONFIG} --cmakedir
                  OUTPUT_VARIABLE LLVM_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_package(LLVM CONFIG QUIET)
if(NOT LLVM_FOUND OR NOT LLVM_VERSION_MAJOR EQUAL 22)
  set(found "none")
  if(LLVM_FOUND)
    set(found "LLVM ${LLVM_PACKAGE_VERSION} in ${LLVM_DIR}")
  endif()
  # The next run must search again.
  unset(LLVM_DIR CACHE)
  message(FATAL_ERROR
    "rbc needs LLVM 22, but found ${found}. Install llvm-22-dev, or set LLVM_DIR "
    "to the output of LLVM 22's llvm-config --cmakedir.")
endif()
