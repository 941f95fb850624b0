include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/isogrid)

# In a system header nvcc keeps quiet about device code that calls a host function, so only the host compiler
# gets ours as such.
set_target_properties(isogrid PROPERTIES EXPORT_NO_SYSTEM ON)
set_property(TARGET isogrid APPEND PROPERTY INTERFACE_SYSTEM_INCLUDE_DIRECTORIES
  "$<INSTALL_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:$<INSTALL_PREFIX>/${CMAKE_INSTALL_INCLUDEDIR}>>")

install(TARGETS isogrid isogrid_debug isogrid_exact EXPORT isogrid-targets)
install(DIRECTORY include/isogrid TYPE INCLUDE)
install(FILES tools/gdb/isogrid.py DESTINATION ${CMAKE_INSTALL_DATADIR}/isogrid/gdb COMPONENT gdb)
install(FILES LICENSE TYPE DOC)
install(EXPORT isogrid-targets NAMESPACE isogrid:: DESTINATION ${package_dir})

install(TARGETS isogrid_checker isogrid_check EXPORT isogrid-targets LIBRARY DESTINATION ${ISOGRID_TOOLKIT}/lib)

# isogrid-cc, and the folder that stands in for a toolkit.
if(ISOGRID_CC)
  set_target_properties(isogrid-cc PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS isogrid-cc EXPORT isogrid-targets RUNTIME DESTINATION bin)
  install(TARGETS isogrid_cudart LIBRARY DESTINATION ${ISOGRID_TOOLKIT}/lib)
  install(DIRECTORY cuda_on_cpu/include ${PROJECT_BINARY_DIR}/${ISOGRID_TOOLKIT}/refused
    ${PROJECT_BINARY_DIR}/${ISOGRID_TOOLKIT}/openmp
    DESTINATION ${ISOGRID_TOOLKIT} PATTERN .clang-tidy EXCLUDE)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/cuda_on_cpu/toolchain/shape/ DESTINATION ${ISOGRID_TOOLKIT} USE_SOURCE_PERMISSIONS)
  if(ISOGRID_CCCL)
    install(DIRECTORY ${ISOGRID_CCCL}/ DESTINATION ${ISOGRID_TOOLKIT}/include/cccl PATTERN *.py EXCLUDE PATTERN __pycache__ EXCLUDE)
    # NVIDIA's package lacks the text of the Apache license, which must go with the headers.
    install(FILES LICENSE DESTINATION ${ISOGRID_TOOLKIT}/include/cccl RENAME LICENSE-Apache-2.0)
    install(FILES cuda_on_cpu/toolchain/cccl-notice.txt DESTINATION ${ISOGRID_TOOLKIT}/include/cccl RENAME NOTICE)
  endif()
  install(DIRECTORY ${PROJECT_BINARY_DIR}/share/isogrid DESTINATION share)
endif()

configure_package_config_file(cmake/isogrid-config.cmake.in isogrid-config.cmake INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(isogrid-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/isogrid-config.cmake ${PROJECT_BINARY_DIR}/isogrid-config-version.cmake
  cmake/cuda-dialect.cmake DESTINATION ${package_dir})
