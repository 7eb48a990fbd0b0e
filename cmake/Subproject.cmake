# For rbc inside another project's build, as under FetchContent.

# The plugin runs inside clang. Whatever that project's build type, it must be
# fast, and it can use no sanitizer or other C++ library.
foreach(config IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
  string(TOUPPER "${config}" config)
  set(CMAKE_CXX_FLAGS_${config} "")
endforeach()
set(CMAKE_CXX_FLAGS "-O3 -DNDEBUG")
set(CMAKE_EXE_LINKER_FLAGS "")
set(CMAKE_MODULE_LINKER_FLAGS "")
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_UNITY_BUILD OFF)
foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES
                 LINK_LIBRARIES LINK_OPTIONS)
  set_property(DIRECTORY PROPERTY ${property} "")
endforeach()

# Defines what find_package(RBC) would.
function(rbc_offer_to_parent)
  include(${PROJECT_SOURCE_DIR}/cmake/UseRBC.cmake)
  _rbc_get_flags()
  # The languages that only rbc has enabled say nothing of that project.
  get_directory_property(parent PARENT_DIRECTORY)
  foreach(id CMAKE_C_COMPILER_ID CMAKE_CXX_COMPILER_ID)
    get_directory_property(${id} DIRECTORY ${parent} DEFINITION ${id})
  endforeach()
  _rbc_check_compilers(problem)
  if(problem)
    message(WARNING "${problem}")
  endif()

  # Ninja starts a compile before the libraries that its target depends on are
  # linked, but not before their custom commands have run.
  set(plugin ${PROJECT_BINARY_DIR}/plugin/libRBC.so)
  add_custom_command(OUTPUT ${plugin}
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:RBC> ${plugin}
    DEPENDS RBC
    VERBATIM)
  add_custom_target(RBCPluginCopy DEPENDS ${plugin})

  # The plugin has no digest yet, so these show it to ccache and the build tool.
  _rbc_add_targets(${plugin} ${LLVM_TOOLS_BINARY_DIR}
                   -fplugin=${plugin} ${RBC_FLAG_DEPEND}${plugin})
  add_dependencies(RBC::Plugin RBCPluginCopy)
  set_property(GLOBAL PROPERTY RBC_OPT rbc-opt)
endfunction()
