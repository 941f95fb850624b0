add_library(isogrid_cc_compiler STATIC
  call_graph.cpp compiler.cpp exits.cpp floats.cpp hooks.cpp integers.cpp kernels.cpp lock_step.cpp mask_moves.cpp math.cpp names.cpp
  optimize.cpp primitives.cpp regions.cpp shared_memory.cpp sides.cpp waits.cpp
  gangs/accesses.cpp gangs/block_function.cpp gangs/block_loop.cpp gangs/costs.cpp gangs/divergence.cpp
  gangs/fetches.cpp gangs/lanes.cpp gangs/masks.cpp gangs/meetings.cpp gangs/obstacles.cpp gangs/operations.cpp
  gangs/prefetch.cpp gangs/prepare.cpp gangs/private_memory.cpp gangs/shapes.cpp gangs/values.cpp gangs/widen.cpp)
target_include_directories(isogrid_cc_compiler PUBLIC .. PRIVATE ../driver ${PROJECT_SOURCE_DIR}/src)
target_include_directories(isogrid_cc_compiler SYSTEM PRIVATE ${ISOGRID_LLVM_INCLUDE_DIR})
target_compile_features(isogrid_cc_compiler PUBLIC cxx_std_20)
# Nearly all its time is spent inside LLVM, so more optimization would only lengthen the build.
target_compile_options(isogrid_cc_compiler PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
target_link_libraries(isogrid_cc_compiler PRIVATE ${ISOGRID_LLVM_LIBRARY})
isogrid_enable_warnings(isogrid_cc_compiler)
