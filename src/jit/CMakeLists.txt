# Kernels include the device code, which is in every layer up to the patterns' grid bodies.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/isogrid/*.hpp)
list(FILTER headers INCLUDE REGEX "/include/isogrid/(core|planner|ops|memory|kernel|chain|patterns/grid)/|_definition|/geometry/(axis_scale|matrices)")
list(APPEND headers ${PROJECT_SOURCE_DIR}/src/cuda/fill.cu ${PROJECT_SOURCE_DIR}/src/cuda/fill_job.hpp)
string(REPLACE ${PROJECT_SOURCE_DIR}/include/ "" names "${headers}")
string(REPLACE ${PROJECT_SOURCE_DIR}/src/ "" names "${names}")
set(script ${PROJECT_SOURCE_DIR}/cmake/embed-headers.cmake)
add_custom_command(OUTPUT embedded_headers.cpp DEPENDS ${headers} ${script} VERBATIM
  COMMAND ${CMAKE_COMMAND} "-DFOLDERS=${PROJECT_SOURCE_DIR}/include;${PROJECT_SOURCE_DIR}/src" "-DNAMES=${names}"
    -DTO=embedded_headers.cpp -P ${script})
add_custom_target(isogrid_embedded_headers DEPENDS embedded_headers.cpp)
add_dependencies(isogrid isogrid_embedded_headers)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_headers.cpp)
set_property(SOURCE ${embedded} TARGET_DIRECTORY isogrid PROPERTY GENERATED ON)

target_sources(isogrid PRIVATE compiler.cpp disk_cache.cpp host_compiler.cpp launch.cpp nvrtc.cpp ${embedded})
target_link_libraries(isogrid PRIVATE ${CMAKE_DL_LIBS})
# The emulator's kernels are shared libraries that call back into the program.
foreach(symbols _ZN7isogrid6detail6engine* _ZN7isogrid6detail*throw_*)
  target_link_options(isogrid INTERFACE
    $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:$<HOST_LINK:LINKER:--export-dynamic-symbol=${symbols}>>)
endforeach()
if(ISOGRID_CUDA)
  find_package(CUDAToolkit REQUIRED)
else()
  set(CUDAToolkit_LIBRARY_DIR /usr/local/cuda/lib64)
endif()
set_property(SOURCE nvrtc.cpp TARGET_DIRECTORY isogrid PROPERTY COMPILE_DEFINITIONS
  ISOGRID_TOOLKIT_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
