add_custom_target(compat-programs)

# With no warnings: see README.md.
function(add_compat_program name)
  add_executable(compat-${name} ${name}.cpp)
  target_link_libraries(compat-${name} PRIVATE ${ARGN})
  target_compile_options(compat-${name} PRIVATE -O0)
  add_dependencies(compat-programs compat-${name})
  add_test(NAME compat.${name} COMMAND compat-${name})
endfunction()

foreach(name IN ITEMS memory executors chains reductions kernels collectives pipelines augmentation)
  add_compat_program(${name} isogrid::isogrid)
endforeach()
add_compat_program(operations isogrid::exact)
add_compat_program(for_each isogrid::debug)
add_compat_program(checker isogrid::check)

find_package(OpenCVModules)
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h)
find_path(THRUST_INCLUDE_DIR thrust/device_vector.h)
if(OpenCVModules_FOUND AND DLPACK_INCLUDE_DIR AND THRUST_INCLUDE_DIR)
  add_compat_program(interop isogrid::isogrid OpenCVModules::core)
  target_include_directories(compat-interop SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR} ${THRUST_INCLUDE_DIR})
  target_compile_definitions(compat-interop PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
else()
  message(STATUS "compat.interop is left out: it needs OpenCV, DLPack and Thrust")
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)
if(MPI_FOUND)
  add_compat_program(mpi isogrid::isogrid MPI::MPI_CXX)
  # One rank, with no launcher.
  set_tests_properties(compat.mpi PROPERTIES
    ENVIRONMENT "OMPI_MCA_ess_singleton_isolated=1;OMPI_MCA_pml=ob1;OMPI_MCA_btl=self")
endif()

if(ISOGRID_CC)
  add_dependencies(compat-programs isogrid::cc)
  add_test(NAME compat.isogrid-cc
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/isogrid_cc.sh $<TARGET_FILE:isogrid::cc> ${CMAKE_CXX_COMPILER})
endif()
