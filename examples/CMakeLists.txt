find_package(CLI11 REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_library(EXIF_LIBRARY exif REQUIRED)

add_library(isogrid_example_common STATIC common/files.cpp common/image.cpp)
target_include_directories(isogrid_example_common PUBLIC .)
target_include_directories(isogrid_example_common SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_compile_definitions(isogrid_example_common PUBLIC DEFAULT_IMAGE="${CMAKE_CURRENT_SOURCE_DIR}/data/coffee.png")
target_link_libraries(isogrid_example_common PUBLIC isogrid::isogrid CLI11::CLI11 PRIVATE ${EXIF_LIBRARY})
isogrid_enable_warnings(isogrid_example_common)

# isogrid_add_example(name sources... [HOST sources...])
function(isogrid_add_example name)
  isogrid_add_program(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE isogrid_example_common)
endfunction()

isogrid_add_example(isogrid-demo crops/main.cpp HOST crops/contact_sheet.cpp crops/options.cpp)
isogrid_add_example(isogrid-histogram histogram/main.cpp)
isogrid_add_example(isogrid-matmul matmul/main.cpp)

isogrid_add_program(isogrid-debugging HOST debugging/main.cpp)
target_link_libraries(isogrid-debugging PRIVATE isogrid::debug)
target_compile_options(isogrid-debugging PRIVATE -O0 -g)
