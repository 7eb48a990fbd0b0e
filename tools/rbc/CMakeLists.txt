include(GNUInstallDirs)
include(${PROJECT_SOURCE_DIR}/cmake/Flags.cmake)
file(RELATIVE_PATH libdir_from_bindir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
execute_process(
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang -fprofile-instr-generate "-###" -xc /dev/null
  ERROR_VARIABLE link_command)
string(REGEX MATCH "[^\"]*libclang_rt.profile[^\"]*" profile_runtime "${link_command}")
configure_file(Config.h.in Config.h @ONLY)

# The launcher starts before every compile, and loading libLLVM would take 10 ms.
# So it has only the parts of LLVM's support library that it uses, and hands the
# subcommands to rbc-learn.
add_executable(rbc Folder.cpp Job.cpp Launch.cpp rbc.cpp)
target_include_directories(rbc PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/include)
target_include_directories(rbc SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_options(rbc PRIVATE ${RBC_COMPILE_OPTIONS})
target_link_libraries(rbc PRIVATE $<TARGET_FILE:LLVMSupport> $<TARGET_FILE:LLVMDemangle>)
target_link_options(rbc PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections,--as-needed)

add_executable(rbc-learn Collect.cpp Fold.cpp Folder.cpp Seed.cpp Status.cpp Store.cpp
                         rbc-learn.cpp)
target_include_directories(rbc-learn PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(rbc-learn PRIVATE RBCObjects)

add_library(rbc-runtime STATIC Runtime.cpp)
target_compile_options(rbc-runtime PRIVATE ${RBC_COMPILE_OPTIONS})

set_target_properties(rbc-learn rbc-runtime PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/rbc
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/rbc)
add_dependencies(rbc RBC rbc-learn rbc-runtime)
