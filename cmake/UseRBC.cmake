# What rbc offers to other CMake projects. docs/cmake.md is the reference.

cmake_policy(VERSION 3.21)

option(RBC_INSTRUMENT "Build the targets that rbc_enable names to be trained" OFF)

# Sets `problem` to the reason why the project's compilers cannot load rbc.
function(_rbc_check_compilers problem)
  set(${problem} "" PARENT_SCOPE)
  set(compilers "")
  foreach(language C CXX)
    set(compiler "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}")
    if(CMAKE_${language}_COMPILER_ID)
      list(APPEND compilers "${compiler} for ${language}")
    endif()
  endforeach()
  set(clangs ${compilers})
  list(FILTER clangs INCLUDE REGEX "^Clang ")
  set(others ${clangs})
  list(FILTER others EXCLUDE REGEX "^Clang 22\\.")
  if(others OR NOT clangs)
    list(JOIN compilers " and " compilers)
    string(CONCAT text
      "rbc needs clang 22, but this project uses ${compilers}. Configure a new "
      "build folder with CC=clang-22 and CXX=clang++-22.")
    set(${problem} "${text}" PARENT_SCOPE)
  elseif(NOT compilers STREQUAL clangs)
    list(REMOVE_ITEM compilers ${clangs})
    message(STATUS "rbc: does nothing in ${compilers}")
  endif()
endfunction()

# Sets `result` to the flags that follow, for C and C++ that clang compiles. The
# assembler does not load the plugin, so it would refuse the plugin's options.
function(_rbc_for_clang result)
  string(REPLACE ">" "$<ANGLE-R>" flags "${ARGN}")
  list(TRANSFORM flags PREPEND
       "$<$<OR:$<COMPILE_LANG_AND_ID:C,Clang>,$<COMPILE_LANG_AND_ID:CXX,Clang>>:")
  list(TRANSFORM flags APPEND ">")
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# Sets `flag` to one that clang ignores, and that changes with the contents of a
# file or a folder of plans. Build tools and compiler caches all watch flags.
function(_rbc_digest_flag flag path)
  set(files "${path}")
  if(IS_DIRECTORY "${path}")
    file(GLOB files CONFIGURE_DEPENDS "${path}/*.json")
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(digests "")
  foreach(file IN LISTS files)
    file(SHA1 "${file}" digest)
    string(APPEND digests ${digest})
  endforeach()
  string(SHA1 digest "${digests}")
  set(${flag} -frandom-seed=rbc-${digest} PARENT_SCOPE)
endfunction()

# The arguments after `llvm_tools` are flags that track the plugin's changes.
function(_rbc_add_targets plugin llvm_tools)
  add_library(RBC::Plugin INTERFACE IMPORTED GLOBAL)
  # A profile ages, and leaves files out. Under -Werror that would fail the build.
  _rbc_for_clang(flags "-fpass-plugin=${plugin}" ${ARGN}
                 -Wno-profile-instr-out-of-date -Wno-profile-instr-unprofiled)
  target_compile_options(RBC::Plugin INTERFACE ${flags})

  add_library(RBC::LTO INTERFACE IMPORTED GLOBAL)
  target_link_libraries(RBC::LTO INTERFACE RBC::Plugin)
  target_link_options(RBC::LTO INTERFACE
    -fuse-ld=lld "LINKER:--load-pass-plugin=${plugin}")

  add_executable(RBC::llvm-profdata IMPORTED GLOBAL)
  set_target_properties(RBC::llvm-profdata PROPERTIES
    IMPORTED_LOCATION "${llvm_tools}/llvm-profdata")
endfunction()

# Sets `folder` to where instrumented programs leave their counts.
function(_rbc_counts_folder folder)
  set(${folder} "${CMAKE_BINARY_DIR}/rbc-counts" PARENT_SCOPE)
endfunction()

function(_rbc_instrument)
  _rbc_counts_folder(counts)
  # With %m, each program and library adds to a file of its own.
  _rbc_for_clang(flags "-fprofile-instr-generate=${counts}/%m.profraw")
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE ${flags})
    target_link_options(${target} PUBLIC -fprofile-instr-generate)
  endforeach()
endfunction()

# Appends clang's flags for a profile, if it exists yet, to the list `result`.
function(_rbc_append_profile result profile)
  cmake_path(ABSOLUTE_PATH profile NORMALIZE)
  if(EXISTS "${profile}")
    _rbc_digest_flag(digest "${profile}")
    set(${result} ${${result}} "-fprofile-instr-use=${profile}" ${digest} PARENT_SCOPE)
  else()
    message(STATUS "rbc: building without a profile until ${profile} exists")
    file(GLOB awaited CONFIGURE_DEPENDS "${profile}")
  endif()
endfunction()

# Appends clang's flags for one NAME=VALUE to the list `result`.
function(_rbc_append_option result option)
  set(digest "")
  if(option MATCHES "^(plan|profile-use)=(.+)")
    set(name ${CMAKE_MATCH_1})
    cmake_path(ABSOLUTE_PATH CMAKE_MATCH_2 NORMALIZE OUTPUT_VARIABLE path)
    if(NOT EXISTS "${path}")
      message(FATAL_ERROR "rbc_enable: ${path} does not exist")
    endif()
    _rbc_digest_flag(digest "${path}")
    set(option "${name}=${path}")
  endif()
  set(${result} ${${result}} "-mllvm=-rbc-${option}" ${digest} PARENT_SCOPE)
endfunction()

# rbc_enable(<target>... [LTO] [PROFILE <file>] [PLAN <path>]
#            [OPTIONS <name>=<value>...])
function(rbc_enable)
  cmake_parse_arguments(PARSE_ARGV 0 arg LTO "PROFILE;PLAN" OPTIONS)
  set(targets ${arg_UNPARSED_ARGUMENTS})
  if(NOT targets)
    message(FATAL_ERROR "rbc_enable: name the targets first")
  endif()
  if(RBC_INSTRUMENT)
    _rbc_instrument(${targets})
    return()
  endif()

  set(flags "")
  if(arg_PROFILE)
    _rbc_append_profile(flags "${arg_PROFILE}")
  endif()
  if(arg_PLAN)
    list(APPEND arg_OPTIONS "plan=${arg_PLAN}")
  endif()
  foreach(option IN LISTS arg_OPTIONS)
    _rbc_append_option(flags "${option}")
  endforeach()
  _rbc_for_clang(flags ${flags})
  set(interface RBC::Plugin)
  if(arg_LTO)
    set(interface RBC::LTO)
  endif()
  foreach(target IN LISTS targets)
    target_compile_options(${target} PRIVATE ${flags})
    # Those who use an installed library need not have rbc.
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${interface})
  endforeach()
endfunction()

# rbc_add_training(<name> PROFILE <file> <arguments of add_custom_target>...)
function(rbc_add_training name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" PROFILE "")
  if(NOT arg_PROFILE OR NOT "COMMAND" IN_LIST arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "rbc_add_training: give a PROFILE and a COMMAND")
  endif()
  if(NOT RBC_INSTRUMENT)
    add_custom_target(${name}
      COMMAND ${CMAKE_COMMAND} -E echo "rbc: to train, configure with -DRBC_INSTRUMENT=ON"
      COMMAND ${CMAKE_COMMAND} -E false
      VERBATIM)
    return()
  endif()

  cmake_path(ABSOLUTE_PATH arg_PROFILE NORMALIZE)
  _rbc_counts_folder(counts)
  add_custom_target(${name}
    COMMENT "Training ${arg_PROFILE}"
    COMMAND ${CMAKE_COMMAND} -E rm -rf "${counts}"
    ${arg_UNPARSED_ARGUMENTS}
    # A merge that fails must leave the old profile.
    COMMAND RBC::llvm-profdata merge "${counts}" -o "${counts}.profdata"
    COMMAND ${CMAKE_COMMAND} -E copy "${counts}.profdata" "${arg_PROFILE}"
    VERBATIM)
endfunction()
