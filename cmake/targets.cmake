# Gives flags to the host compiler, whether CMake calls it or nvcc does.
function(isogrid_host_options target scope)
  foreach(flag IN LISTS ARGN)
    target_compile_options(${target} ${scope}
      $<$<COMPILE_LANGUAGE:CXX>:${flag}> $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xcompiler=${flag}>)
  endforeach()
endfunction()

function(isogrid_enable_warnings target)
  isogrid_host_options(${target} PRIVATE -Wall -Wextra -Wshadow)
  if(ISOGRID_WERROR)
    isogrid_host_options(${target} PRIVATE -Werror)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>)
  endif()
endfunction()

# isogrid_add_program(name sources... [HOST sources...])
# A program on the library. Where CUDA is on, nvcc compiles the sources, so that one file serves all three
# executors; those after HOST launch nothing on a GPU and go to the host compiler, which is quicker.
function(isogrid_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" HOST)
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS} ${arg_HOST})
  target_link_libraries(${name} PRIVATE isogrid::isogrid)
  isogrid_enable_warnings(${name})
  if(ISOGRID_CUDA AND arg_UNPARSED_ARGUMENTS)
    set_source_files_properties(${arg_UNPARSED_ARGUMENTS} PROPERTIES LANGUAGE CUDA)
  endif()
endfunction()
