#pragma once

#include <string_view>
#include <type_traits>

#include "isogrid/core/function_ref.hpp"
#include "isogrid/executors/cpu.hpp"
#include "isogrid/patterns/cpu/vectorize.hpp"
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

template <class Body>
void launch_threads(const Cpu& exec, std::string_view call, const Grid& grid, const Body& body) {
  struct Job {
    InstructionSet set;
    const Body* body;
  };
  // Two pointers travel in registers, so `vectorized` is a jump, and leaves no frame on the fiber.
  const auto run = [](const void* erased, const engine::Row& row) {
    const Job& job = *static_cast<const Job*>(erased);
    vectorized(job.set, [shared_body = job.body, &row] {
      LocalCopy<Body> local = *shared_body;
      engine::run_threads(row, local);
    });
  };
  const Job job{exec.instruction_set(), &body};
  run_on_engine(exec, {call, grid, &job, run});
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
