# find_package(OpenCVModules COMPONENTS imgproc ...) defines OpenCVModules::core, OpenCVModules::imgproc, ...
#
# Debian ships OpenCV's own CMake package only in libopencv-dev, which pulls in every module and hundreds of
# megabytes. This finds single modules, such as libopencv-imgproc-dev.

find_path(OpenCVModules_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4)

foreach(module IN ITEMS core ${OpenCVModules_FIND_COMPONENTS})
  find_library(OpenCVModules_${module}_LIBRARY opencv_${module})
  if(NOT OpenCVModules_INCLUDE_DIR OR NOT OpenCVModules_${module}_LIBRARY)
    continue()
  endif()
  set(OpenCVModules_${module}_FOUND TRUE)
  if(NOT TARGET OpenCVModules::${module})
    add_library(OpenCVModules::${module} UNKNOWN IMPORTED)
    set_target_properties(OpenCVModules::${module} PROPERTIES
      IMPORTED_LOCATION "${OpenCVModules_${module}_LIBRARY}"
      INTERFACE_INCLUDE_DIRECTORIES "${OpenCVModules_INCLUDE_DIR}")
    if(NOT module STREQUAL "core")
      target_link_libraries(OpenCVModules::${module} INTERFACE OpenCVModules::core)
    endif()
  endif()
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(OpenCVModules HANDLE_COMPONENTS
  REQUIRED_VARS OpenCVModules_INCLUDE_DIR OpenCVModules_core_LIBRARY)
