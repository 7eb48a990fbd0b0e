# The install rules and the Debian package. No installed file names its prefix,
# so an installation can be moved, and the build folder serves as one too.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(cmake/Flags.cmake)

file(RELATIVE_PATH bindir_from_libdir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
set(built ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
configure_file(cmake/RBCConfig.cmake.in ${built}/cmake/RBC/RBCConfig.cmake @ONLY)
configure_file(cmake/Flags.cmake ${built}/cmake/RBC/Flags.cmake COPYONLY)
configure_file(cmake/UseRBC.cmake ${built}/cmake/RBC/UseRBC.cmake COPYONLY)
write_basic_package_version_file(${built}/cmake/RBC/RBCConfigVersion.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
configure_file(cmake/rbc.pc.in ${built}/pkgconfig/rbc.pc @ONLY)
configure_file(cmake/rbc-lto.pc.in ${built}/pkgconfig/rbc-lto.pc @ONLY)
file(MAKE_DIRECTORY ${built}/rbc)
file(CREATE_LINK ../libRBC.so ${built}/rbc/plugin SYMBOLIC)

function(configure_rbc_try folder libdir_from_bindir)
  configure_file(tools/rbc-try/rbc-try.py ${folder}/rbc-try @ONLY)
endfunction()
file(RELATIVE_PATH libdir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
configure_rbc_try(${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ../lib)
configure_rbc_try(${PROJECT_BINARY_DIR}/to-install ${libdir})

install(TARGETS RBC rbc rbc-opt rbc-sim LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(PROGRAMS ${PROJECT_BINARY_DIR}/to-install/rbc-try TYPE BIN)
install(DIRECTORY ${built}/cmake ${built}/pkgconfig ${built}/rbc TYPE LIB
        USE_SOURCE_PERMISSIONS)
# The tools have these compiled in. The files are for people to copy and change.
install(DIRECTORY mdes DESTINATION ${CMAKE_INSTALL_DATADIR}/rbc)
install(DIRECTORY docs examples python DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/rbc
        USE_SOURCE_PERMISSIONS REGEX "/(__pycache__|build|[^/]*egg-info)$" EXCLUDE)
install(FILES CHANGELOG.md README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/rbc)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME rbc)
set(CPACK_PACKAGE_CONTACT "The rbc project")
set(CPACK_PACKAGE_DESCRIPTION
    "A clang plugin that spends compile time only on the code that runs.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Taking a profile needs clang's runtime and llvm-profdata.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "clang-22, libclang-rt-22-dev, libllvm22, llvm-22, python3")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "lld-22, pkgconf")
include(CPack)
