# What all of rbc's targets share: flags, LLVM, and one precompiled header.

add_library(RBCFlags INTERFACE)
separate_arguments(llvm_definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
target_include_directories(RBCFlags INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(RBCFlags SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
set(RBC_COMPILE_OPTIONS
  ${llvm_definitions} -Wall -Wextra -fno-exceptions -ffunction-sections
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
  $<$<BOOL:${RBC_WERROR}>:-Werror>)
target_compile_options(RBCFlags INTERFACE ${RBC_COMPILE_OPTIONS})
target_link_options(RBCFlags INTERFACE LINKER:--gc-sections)
target_link_libraries(RBCFlags INTERFACE LLVM)

if(RBC_SANITIZE)
  # The runtime is shared so that the tests can preload it into clang and opt.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr,function
                 -fno-sanitize-recover=all -shared-libsan)
  execute_process(
    COMMAND ${CMAKE_CXX_COMPILER}
            -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
    OUTPUT_VARIABLE RBC_SANITIZER_RUNTIME OUTPUT_STRIP_TRAILING_WHITESPACE)
  cmake_path(GET RBC_SANITIZER_RUNTIME PARENT_PATH runtime_dir)
  target_compile_options(RBCFlags INTERFACE ${sanitizers})
  target_link_options(RBCFlags INTERFACE ${sanitizers} LINKER:-rpath,${runtime_dir})
endif()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(RBCPrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(RBCPrecompiled PRIVATE RBCFlags)
target_precompile_headers(RBCPrecompiled PRIVATE
  <llvm/Analysis/LoopInfo.h>
  <llvm/Analysis/OptimizationRemarkEmitter.h>
  <llvm/Analysis/TargetTransformInfo.h>
  <llvm/IR/Dominators.h>
  <llvm/IR/IRBuilder.h>
  <llvm/IR/IntrinsicInst.h>
  <llvm/IR/Module.h>
  <llvm/IR/PassManager.h>
  <llvm/IR/PatternMatch.h>
  <llvm/Passes/PassBuilder.h>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # Without a timestamp in it, ccache can reuse the header.
  target_compile_options(RBCFlags INTERFACE "SHELL:-Xclang -fno-pch-timestamp")
  # Clang reports a deprecated call inside libstdc++ 12's std::stable_sort.
  target_compile_options(RBCFlags INTERFACE -Wno-deprecated-declarations)
endif()

# One object library for a folder under lib/. Linking RBCObjects brings them all.
add_library(RBCObjects INTERFACE)
target_link_libraries(RBCObjects INTERFACE RBCFlags)

function(add_rbc_library name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE RBCFlags)
  target_precompile_headers(${name} REUSE_FROM RBCPrecompiled)
  target_link_libraries(RBCObjects INTERFACE $<TARGET_OBJECTS:${name}>)
  add_dependencies(RBCObjects ${name})
endfunction()
