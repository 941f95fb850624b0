# `cpack` makes one Debian package of all that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "isogrid maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "The C++20 library with its headers and CMake package, and isogrid-cc,\nwhich runs and checks CUDA programs on the CPU.")

# isogrid-cc calls g++ and clang, and the CMake package looks for the libraries' own.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ (>= 4:12), libtbb-dev, libhwy-dev")
if(ISOGRID_CC)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libopenblas0, clang-${ISOGRID_LLVM_VERSION}")
  if(ISOGRID_OPENMP_LIBRARY MATCHES "llvm-([0-9]+)")
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libomp-${CMAKE_MATCH_1}-dev")
  endif()
endif()
if(ISOGRID_BOOST_CONTEXT)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libboost-context-dev")
endif()
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)

include(CPack)
