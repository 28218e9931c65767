# The install and the release archive. Every path in them is relative, so they can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/arcway")

install(DIRECTORY include/ TYPE INCLUDE)
install(FILES README.md LICENSE-APACHE LICENSE-MIT THIRD-PARTY.txt
  DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/arcway")
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/arcway")
foreach(file IN LISTS arcway_files)
  if(file MATCHES "\\.dll$")
    install(PROGRAMS "${file}" TYPE BIN)
  else()
    install(FILES "${file}" TYPE LIB)
  endif()
endforeach()

configure_package_config_file(cmake/arcway-config.cmake.in arcway-config.cmake
  INSTALL_DESTINATION "${config_dir}"
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_BINDIR)
# The same rule as arcway_version_check.
set(compatibility SameMajorVersion)
if(PROJECT_VERSION_MAJOR EQUAL 0)
  set(compatibility SameMinorVersion)
endif()
write_basic_package_version_file(arcway-config-version.cmake COMPATIBILITY ${compatibility})
install(FILES cmake/arcway-targets.cmake
  "${PROJECT_BINARY_DIR}/arcway-config.cmake" "${PROJECT_BINARY_DIR}/arcway-config-version.cmake"
  DESTINATION "${config_dir}")

file(RELATIVE_PATH pc_include_dir
  "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN arcway_system_libraries " -l" pc_system_libraries)
configure_file(cmake/arcway.pc.in arcway.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/arcway.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(PROJECT_IS_TOP_LEVEL)
  string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_SYSTEM_NAME)
  set(CPACK_GENERATOR TGZ)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  endif()
  set(CPACK_PACKAGE_CHECKSUM SHA256)
  include(CPack)
endif()
