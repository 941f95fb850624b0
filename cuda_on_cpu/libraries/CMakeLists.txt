# These are a part of the runtime's shared library, which -lcuda, -lcublas and the like all stand for.
target_sources(isogrid_cudart PRIVATE
  blas/calls.cpp
  blas/copies.cpp
  blas/factorizations.cpp
  blas/handles.cpp
  blas/lt_descriptors.cpp
  blas/lt_products.cpp
  blas/matrices.cpp
  blas/matrix_and_vector.cpp
  blas/numbers.cpp
  blas/openblas.cpp
  blas/products.cpp
  blas/structured_matrices.cpp
  blas/vectors.cpp
  driver_api/contexts.cpp
  driver_api/copies.cpp
  driver_api/devices.cpp
  driver_api/forwarded.cpp
  driver_api/launches.cpp
  driver_api/memory.cpp
  driver_api/textures.cpp
  driver_api/virtual_memory.cpp
  library_work.cpp
  nvrtc/compilation.cpp
  nvrtc/programs.cpp
  random/generators.cpp
  random/xorwow.cpp
  ../driver/files.cpp
  ../driver/process.cpp
)
target_link_libraries(isogrid_cudart PRIVATE ${CMAKE_DL_LIBS})

add_library(isogrid_cuda_loader MODULE driver_api/loader.cpp)
set_target_properties(isogrid_cuda_loader PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
  LIBRARY_OUTPUT_DIRECTORY $<1:${toolkit}/lib> INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
target_include_directories(isogrid_cuda_loader PRIVATE ../include)
# By its name and not as a target, since the linker would record the runtime's path in the build tree.
target_link_directories(isogrid_cuda_loader PRIVATE ${toolkit}/lib)
target_link_libraries(isogrid_cuda_loader PRIVATE -lisogrid_cudart)
add_dependencies(isogrid_cuda_loader isogrid_cudart)
add_dependencies(isogrid-cc isogrid_cuda_loader)
isogrid_enable_warnings(isogrid_cuda_loader)
if(ISOGRID_INSTALL)
  install(TARGETS isogrid_cuda_loader LIBRARY DESTINATION ${ISOGRID_TOOLKIT}/lib)
endif()
