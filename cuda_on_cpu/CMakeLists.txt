set(toolkit ${PROJECT_BINARY_DIR}/${ISOGRID_TOOLKIT})
file(REMOVE_RECURSE ${toolkit}/include)
file(MAKE_DIRECTORY ${toolkit}/include ${PROJECT_BINARY_DIR}/include)
file(GLOB headers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS include/*)
foreach(header IN LISTS headers)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${header} ${toolkit}/${header} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/isogrid ${PROJECT_BINARY_DIR}/include/isogrid SYMBOLIC)

# The emulated device. It is shared, so that all the libraries of a process see the same one.
find_package(TBB REQUIRED)
add_library(isogrid_cudart SHARED)
# Without a name of its own, it is known to a program by the path that the linker was given.
set_target_properties(isogrid_cudart PROPERTIES NO_SONAME ON LIBRARY_OUTPUT_DIRECTORY $<1:${toolkit}/lib>)
target_include_directories(isogrid_cudart PUBLIC include ${PROJECT_SOURCE_DIR}/include PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_compile_features(isogrid_cudart PRIVATE cxx_std_20)
target_compile_options(isogrid_cudart PRIVATE -ffp-contract=off -fno-semantic-interposition)
# A program that is checked has instrumented copies of templates, which the device must not run.
target_link_options(isogrid_cudart PRIVATE LINKER:-Bsymbolic-functions)
# It has threads of its own, and a device's memory outlives the library that asked for it.
target_link_options(isogrid_cudart PRIVATE LINKER:-z,nodelete)
isogrid_enable_warnings(isogrid_cudart)
# It holds its own engine, even where the library is shared: that would bring the real CUDA runtime along.
add_library(isogrid_archive STATIC $<TARGET_OBJECTS:isogrid>)
set_target_properties(isogrid_archive PROPERTIES LINKER_LANGUAGE CXX)
add_dependencies(isogrid_archive isogrid)
target_link_libraries(isogrid_cudart PRIVATE isogrid_archive TBB::tbb $<TARGET_NAME_IF_EXISTS:Boost::context>)

add_subdirectory(compiler)
add_subdirectory(device)
add_subdirectory(driver)
add_subdirectory(launch)
add_subdirectory(libraries)
add_subdirectory(runtime)
add_subdirectory(toolchain)
