# Defines HalideJit::HalideJit: Halide.h and its library, which is all that just-in-time pipelines need.
#
# Halide's own CMake package also demands LLVM's development files. Debian puts the version in both names.

foreach(version RANGE 14 30)
  list(PREPEND halide_folders halide${version})
  list(PREPEND halide_names Halide${version})
endforeach()
find_path(HalideJit_INCLUDE_DIR Halide.h PATH_SUFFIXES ${halide_folders})
find_library(HalideJit_LIBRARY NAMES Halide ${halide_names})

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(HalideJit REQUIRED_VARS HalideJit_LIBRARY HalideJit_INCLUDE_DIR)

if(HalideJit_FOUND AND NOT TARGET HalideJit::HalideJit)
  add_library(HalideJit::HalideJit UNKNOWN IMPORTED)
  set_target_properties(HalideJit::HalideJit PROPERTIES
    IMPORTED_LOCATION "${HalideJit_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${HalideJit_INCLUDE_DIR}")
endif()
