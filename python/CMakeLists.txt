find_package(Python 3.10 COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
if(NOT Python_Development.Module_FOUND)
  message(FATAL_ERROR "The Python package needs Python 3.10 or newer, with its headers. "
    "On Debian and Ubuntu: apt install python3-dev")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(isogrid_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN isogrid
  core/arrays.cpp core/augment.cpp core/images.cpp core/module.cpp core/reducers.cpp core/whole_arrays.cpp)
target_include_directories(isogrid_python PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(isogrid_python PRIVATE isogrid::isogrid)
target_compile_definitions(isogrid_python PRIVATE ISOGRID_VERSION="${PROJECT_VERSION}")
# Another module of the process may hold another version of the library.
target_link_options(isogrid_python PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
isogrid_enable_warnings(isogrid_python)
install(TARGETS isogrid_python LIBRARY DESTINATION isogrid COMPONENT python EXCLUDE_FROM_ALL)

# The build folder's python/ can go on PYTHONPATH.
set(package ${CMAKE_CURRENT_BINARY_DIR}/isogrid)
set_target_properties(isogrid_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY $<1:${package}>)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/isogrid isogrid/*.py)
file(MAKE_DIRECTORY ${package})
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/isogrid/${module} ${package}/${module} SYMBOLIC)
endforeach()
