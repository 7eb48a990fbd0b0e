# What rbc offers to other CMake projects. docs/cmake.md is the reference.

cmake_policy(VERSION 3.21)

# A macro, since the functions below may be called where this file's variables are not.
macro(_rbc_get_flags)
  include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Flags.cmake")
endmacro()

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

# Sets `flag` to the flags for one of rbc's options. SHELL: keeps CMake from taking
# out the word that all options repeat.
function(_rbc_option_flag flag option)
  _rbc_get_flags()
  string(REGEX REPLACE "([\\\\\"' ])" "\\\\\\1" option "${option}")
  set(${flag} "SHELL:${RBC_FLAG_BEFORE_OPTION} ${RBC_FLAG_OPTION}${option}" PARENT_SCOPE)
endfunction()

# Sets `flag` to an option without effect, which changes with the contents of a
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
  _rbc_option_flag(option cache-key=${digest})
  set(${flag} "${option}" PARENT_SCOPE)
endfunction()

# The arguments after `llvm_tools` are flags that track the plugin's changes.
function(_rbc_add_targets plugin llvm_tools)
  add_library(RBC::Plugin INTERFACE IMPORTED GLOBAL)
  _rbc_get_flags()
  _rbc_for_clang(flags "${RBC_FLAG_LOAD}${plugin}" ${ARGN}
                 ${RBC_FLAG_OLD_PROFILE} ${RBC_FLAG_PARTIAL_PROFILE})
  target_compile_options(RBC::Plugin INTERFACE ${flags})

  add_library(RBC::LTO INTERFACE IMPORTED GLOBAL)
  target_link_libraries(RBC::LTO INTERFACE RBC::Plugin)
  target_link_options(RBC::LTO INTERFACE
    -fuse-ld=lld "LINKER:${RBC_FLAG_LOAD_IN_LLD}${plugin}")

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
    message(WARNING "rbc: the profile ${profile} does not exist, so the build has none. "
                    "The next build after it is made will use it.")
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
  _rbc_option_flag(flag "${option}")
  set(${result} ${${result}} "${flag}" ${digest} PARENT_SCOPE)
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

# Sets `result` to the targets that compile, in a folder and in those below it.
function(_rbc_compiled_targets result folder)
  set(found "")
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type MATCHES "^(EXECUTABLE|(STATIC|SHARED|MODULE|OBJECT)_LIBRARY)$")
      list(APPEND found ${target})
    endif()
  endforeach()
  get_directory_property(below DIRECTORY "${folder}" SUBDIRECTORIES)
  # Under FetchContent, rbc itself is one of those.
  list(REMOVE_ITEM below "${RBC_SOURCE_DIR}")
  foreach(child IN LISTS below)
    _rbc_compiled_targets(more "${child}")
    list(APPEND found ${more})
  endforeach()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# Adds a target that builds `targets`, and then runs rbc-opt with the other arguments.
function(_rbc_add_summary name targets)
  get_property(tool GLOBAL PROPERTY RBC_OPT)
  add_custom_target(${name} COMMAND "${tool}" ${ARGN} VERBATIM)
  add_dependencies(${name} ${targets})
endfunction()

# Appends to the list `result` the options that keep `targets` to one budget. Seconds
# can be shared out only once a build has shown what each file needs.
function(_rbc_append_budget result budget targets)
  if(NOT budget MATCHES "s$")
    set(${result} ${${result}} "budget=${budget}" PARENT_SCOPE)
    return()
  endif()
  set(summaries "${CMAKE_CURRENT_BINARY_DIR}/rbc-summaries/")
  set(plan "${CMAKE_CURRENT_BINARY_DIR}/rbc-plan-${budget}.json")
  _rbc_add_summary(rbc-budget "${targets}"
                   "${summaries}" -rbc-budget=${budget} "-rbc-write-plan=${plan}")
  file(GLOB made CONFIGURE_DEPENDS "${plan}")
  if(made)
    set(${result} ${${result}} "plan=${plan}" PARENT_SCOPE)
  else()
    message(STATUS "rbc: build the target rbc-budget once, to share out ${budget}")
    set(${result} ${${result}} "write-plan=${summaries}" PARENT_SCOPE)
  endif()
endfunction()

# The work of rbc_enable_project, once the folder has all its targets.
function(_rbc_enable_folder)
  get_directory_property(arguments RBC_PROJECT_ARGUMENTS)
  cmake_parse_arguments(arg LTO "BUDGET;PLAN;PROFILE;REPORT" OPTIONS ${arguments})
  _rbc_compiled_targets(targets "${CMAKE_CURRENT_SOURCE_DIR}")
  if(NOT targets)
    return()
  endif()
  if(arg_BUDGET)
    _rbc_append_budget(arg_OPTIONS "${arg_BUDGET}" "${targets}")
  endif()
  if(arg_REPORT)
    set(reports "${CMAKE_CURRENT_BINARY_DIR}/rbc-reports/")
    list(APPEND arg_OPTIONS "report=${reports}")
    cmake_path(ABSOLUTE_PATH arg_REPORT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    _rbc_add_summary(rbc-report "${targets}" "${reports}" "-rbc-report=${arg_REPORT}")
  endif()
  set(lto "")
  if(arg_LTO)
    set(lto LTO)
  endif()
  rbc_enable(${targets} ${lto} PROFILE "${arg_PROFILE}" PLAN "${arg_PLAN}" OPTIONS ${arg_OPTIONS})
endfunction()

# rbc_enable_project([LTO] [BUDGET <budget>] [REPORT <file>] [PROFILE <file>]
#                    [PLAN <path>] [OPTIONS <name>=<value>...])
function(rbc_enable_project)
  cmake_parse_arguments(PARSE_ARGV 0 arg LTO "BUDGET;PLAN;PROFILE;REPORT" OPTIONS)
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "rbc_enable_project: unknown argument ${arg_UNPARSED_ARGUMENTS}")
  endif()
  set_property(DIRECTORY PROPERTY RBC_PROJECT_ARGUMENTS ${ARGN})
  cmake_language(DEFER CALL _rbc_enable_folder)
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
