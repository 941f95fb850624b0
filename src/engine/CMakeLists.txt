target_sources(isogrid PRIVATE
  block.cpp context_sanitizers.cpp convergence.cpp cuda_waits.cpp describe.cpp fiber_pool.cpp ordering.cpp run.cpp
  stack.cpp stack_overflow.cpp stalls.cpp reserved_shared.cpp warp.cpp watcher.cpp)

# The gdb script reads a block's records, in release builds too.
set_property(SOURCE block.cpp TARGET_DIRECTORY isogrid APPEND PROPERTY COMPILE_OPTIONS -g -fno-semantic-interposition)

set(other_processor ON)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(other_processor OFF)
endif()
option(ISOGRID_BOOST_CONTEXT "Switch fibers with Boost.Context, which x86-64 does not need" ${other_processor})

if(ISOGRID_BOOST_CONTEXT)
  find_package(Boost REQUIRED COMPONENTS context GLOBAL)
  target_sources(isogrid PRIVATE context_boost.cpp)
  target_link_libraries(isogrid PRIVATE Boost::context)
else()
  target_sources(isogrid PRIVATE context_x86_64.cpp)
  # The switch keeps no shadow stack, so a program that has it must not be marked as ready for one.
  set_property(SOURCE context_x86_64.cpp TARGET_DIRECTORY isogrid APPEND PROPERTY COMPILE_OPTIONS
    -fcf-protection=none -fno-lto)
endif()
