include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/isogrid)

install(TARGETS isogrid isogrid_debug isogrid_exact EXPORT isogrid-targets)
install(DIRECTORY include/isogrid TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT isogrid-targets NAMESPACE isogrid:: DESTINATION ${package_dir})

configure_package_config_file(cmake/isogrid-config.cmake.in isogrid-config.cmake INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(isogrid-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/isogrid-config.cmake ${PROJECT_BINARY_DIR}/isogrid-config-version.cmake
  DESTINATION ${package_dir})
