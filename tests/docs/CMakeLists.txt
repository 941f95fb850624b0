# The manual's samples become files when CMake runs, so that lint finds them too. See extract.py.
set(samples ${PROJECT_BINARY_DIR}/samples)
set(patterns *.md docs/*.md examples/*.md bench/*.md)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB pages CONFIGURE_DEPENDS ${patterns})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS extract.py ${pages})
find_package(Python3 REQUIRED COMPONENTS Interpreter)
execute_process(COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/extract.py ${samples} ${pages}
  COMMAND_ERROR_IS_FATAL ANY)

# As system headers, since a sample may leave a result unused.
add_library(isogrid_samples INTERFACE)
target_include_directories(isogrid_samples SYSTEM INTERFACE ${samples})
# Samples that name a GPU also stand in OnGpu tests of these, which spares a run of nvcc.
target_link_libraries(test-executors PRIVATE isogrid_samples)
target_link_libraries(test-for_each PRIVATE isogrid_samples)

# Optimising these would take several times as long, and other tests cover optimised code.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O0>)
set(CMAKE_CUDA_FLAGS_RELEASE "")

isogrid_add_program(test-samples HOST samples_test.cpp)
target_link_libraries(test-samples PRIVATE isogrid_test_support isogrid_samples)
target_compile_options(test-samples PRIVATE -UNDEBUG)
add_test(NAME docs.samples COMMAND test-samples)

find_package(OpenCVModules)
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h)
if(OpenCVModules_FOUND AND DLPACK_INCLUDE_DIR)
  target_compile_definitions(test-samples PRIVATE WITH_OPENCV_AND_DLPACK)
  target_include_directories(test-samples SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
  target_link_libraries(test-samples PRIVATE OpenCVModules::core)
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)
if(MPI_FOUND)
  target_compile_definitions(test-samples PRIVATE WITH_MPI)
  target_link_libraries(test-samples PRIVATE MPI::MPI_CXX)
  # One rank needs neither mpirun nor a network.
  set_tests_properties(docs.samples PROPERTIES
    ENVIRONMENT "OMPI_MCA_ess_singleton_isolated=1;OMPI_MCA_pml=ob1;OMPI_MCA_btl=self")
endif()

# The tutorial's own CMakeLists.txt builds its programs. Its find_package gets the targets of this build.
file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/isogrid-config.cmake)
if(NOT ISOGRID_CUDA)
  set(CMAKE_CUDA_COMPILER NOTFOUND)  # Spares the search.
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_subdirectory(${samples}/tutorial tutorial)

# The reader's edit: the fix takes the place of the line that it starts with.
file(READ ${samples}/tutorial/steps.cpp racy)
file(READ ${samples}/tutorial/fix.cpp fix)
string(REGEX MATCH "^[^\n]*\n" first_line "${fix}")
string(REPLACE "${first_line}" "${fix}" fixed "${racy}")
file(CONFIGURE OUTPUT fixed.cpp CONTENT "${fixed}" @ONLY)
add_executable(my_tests ${CMAKE_CURRENT_BINARY_DIR}/fixed.cpp)
set_target_properties(my_tests PROPERTIES OUTPUT_NAME fixed)
include(${samples}/checker/link.cmake)

# add_docs_test(name arguments...): runs NAME_test.py.
function(add_docs_test name)
  add_test(NAME docs.${name}
    COMMAND ${ISOGRID_PYTHON_WITH_NUMPY_AND_PILLOW} -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py ${ARGN})
  set_tests_properties(docs.${name} PROPERTIES
    ENVIRONMENT "ISOGRID_SAMPLES=${samples};ISOGRID_BUILD=${PROJECT_BINARY_DIR};CMAKE=${CMAKE_COMMAND}")
endfunction()

add_docs_test(pages ${pages})
add_docs_test(tutorial)
if(ISOGRID_CC)
  add_docs_test(commands)
endif()
if(ISOGRID_EXAMPLES)
  add_docs_test(examples ${pages})
endif()

if(DLPACK_INCLUDE_DIR)
  add_subdirectory(${samples}/pytorch pytorch)
  target_include_directories(preprocess SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
  add_docs_test(pytorch)
endif()
