#pragma once

#include <string_view>
#include <type_traits>

#include "isogrid/core/function_ref.hpp"
#include "isogrid/executors/cpu.hpp"
#include "isogrid/executors/vectorize.hpp"
#include "isogrid/patterns/grid/kernel_body.hpp"

namespace isogrid::detail {

/// Runs the launch on the engine, with its blocks spread over the executor's threads.
void run_on_engine(const Cpu& exec, const engine::Launch& launch);

/// Calls `run(place)` once for each block, on the executor's threads.
void for_each_block(const Cpu& exec, const Grid& grid, FunctionRef<void(const Place&)> run);

/// A local copy is known not to alias what a kernel writes. One that is dear to copy is only referred to.
template <class Body>
using LocalCopy =
    std::conditional_t<std::is_trivially_copyable_v<Body> && sizeof(Body) <= 512, const Body, const Body&>;

/// Two pointers travel in registers, so the call of a vectorising wrapper leaves no frame on the fiber.
template <class Body, bool inline_barriers>
struct RowOfThreads {
  const void* body;
  const engine::Row* row;

  ISOGRID_INLINE void operator()() const {
    LocalCopy<Body> local = *static_cast<const Body*>(body);
    engine::run_threads(*row, local, inline_barriers);
  }
};

template <class Row, void (*wrapper)(Row)>
void run_row(const void* body, const engine::Row& row) {
  wrapper({body, &row});
}

template <class Body>
void launch_threads(const Cpu& exec, std::string_view call, const Grid& grid, const Body& body) {
  using Narrow = RowOfThreads<Body, true>;
  engine::Launch launch{call, grid, &body, run_row<Narrow, run_baseline<Narrow>>};
#ifdef __x86_64__
  if (exec.instruction_set() >= InstructionSet::avx2)
    launch.run = launch.run_if_threads_wait = run_row<Narrow, run_avx2<Narrow>>;
  // AVX-512 rules out inlined barriers (see `jump`), and threads that wait gain nothing from it.
  using Wide = RowOfThreads<Body, false>;
  if (exec.instruction_set() >= InstructionSet::avx512) launch.run = run_row<Wide, run_avx512<Wide>>;
#endif
  run_on_engine(exec, launch);
}

template <class Body>
void launch_blocks(const Cpu& exec, const Grid& grid, const Body& body) {
  for_each_block(exec, grid, [&body, set = exec.instruction_set()](const Place& place) {
    vectorized(set, [&body, &place] {
      LocalCopy<Body> local = body;
      local.run(place, BlockMode::loops);
    });
  });
}

}  // namespace isogrid::detail
