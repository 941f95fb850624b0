#include "launch/launch.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <memory>
#include <span>

#include "cpu/threads.hpp"
#include "engine/run.hpp"
#include "launch/faults.hpp"
#include "launch/grid.hpp"
#include "launch/mode.hpp"
#include "launch/registry.hpp"
#include "launch/thread_owned.hpp"

namespace isogrid::cc {
namespace {

namespace engine = detail::engine;

[[gnu::tls_model("initial-exec")]] __thread RunningGrid* grid_of_this_thread = nullptr;

std::atomic<std::size_t> asked_stack_bytes = 1024;

struct Body {
  decltype(Kernel::run) run;
  void* const* arguments;
};

uint3 to_cuda(const Dim3& index) {
  return {static_cast<unsigned>(index.x), static_cast<unsigned>(index.y), static_cast<unsigned>(index.z)};
}

void run_row(const void* erased, const engine::Row& row) {
  const auto& body = *static_cast<const Body*>(erased);
  blockIdx = to_cuda(row.first.block_idx);
  first_of_row = to_cuda(row.first.thread_idx);
  body.run(body.arguments, row.count);
}

std::span<std::byte> bytes_at(void* first, std::size_t count) {
  return {static_cast<std::byte*>(first), count};
}

/// One OS thread's part of a launch.
void work(RunningGrid& grid, engine::Launch launch, std::span<const Variable* const> shared,
          engine::BlockDealer& dealer) {
  std::vector<std::span<std::byte>> block_memory{bytes_at(&blockIdx, sizeof blockIdx),
                                                 bytes_at(dynamic_shared(), grid.shape.dynamic_shared_bytes)};
  for (const Variable* variable : shared)
    block_memory.push_back(bytes_at(variable->locate(), variable->bytes));
  launch.block_memory = block_memory;
  gridDim = grid.shape.blocks;
  blockDim = grid.shape.threads;
  grid_of_this_thread = &grid;
  const std::unique_ptr<RunningGrid, decltype([](RunningGrid*) { grid_of_this_thread = nullptr; })> leave{
      &grid};
  engine::run_blocks(launch, mode().schedule, dealer);
}

void end_kernel(bool misaligned) noexcept {
  fail_kernel(misaligned ? Fault::misaligned_address : Fault::illegal_address, nullptr, {});
}

/// The checker follows one OS thread, and has to know all that the kernel may touch beside device memory.
void work_watched(RunningGrid& grid, const engine::Launch& launch, void* const* arguments,
                  engine::StallPolicy policy) {
  engine::Watcher& watcher = *engine::watcher;
  const Kernel& kernel = grid.kernel;
  watcher.set_name(kernel.name);
  watcher.allow(static_cast<const void*>(arguments), kernel.parameter_count * sizeof(void*));
  for (int at = 0; at < kernel.parameter_count; ++at)
    watcher.allow(arguments[at], kernel.parameters[at].bytes);
  watcher.add_shared(dynamic_shared(), grid.shape.dynamic_shared_bytes, nullptr);
  const std::vector<const Variable*> shared = shared_variables(kernel);
  for (const Variable* variable : shared)
    watcher.add_shared(variable->locate(), variable->bytes, variable->name);

  engine::BlockDealer dealer{launch.grid.blocks, 1, std::move(policy)};
  work(grid, launch, shared, dealer);
}

void spread(RunningGrid& grid, const engine::Launch& launch, engine::StallPolicy policy) {
  static const auto* const team =
      new detail::ThreadTeam{mode().every_core ? detail::ThreadTeam::available() : 1};
  const std::vector<const Variable*> shared = shared_variables(grid.kernel);
  const int workers = static_cast<int>(std::min<Index>(team->threads(), launch.grid.blocks.count()));
  engine::BlockDealer dealer{launch.grid.blocks, workers, std::move(policy)};
  team->parallel_for(workers, 1, [&](Index, Index) { work(grid, launch, shared, dealer); });
}

}  // namespace

RunningGrid* running_grid() { return grid_of_this_thread; }

void set_device_stack_bytes(std::size_t bytes) { asked_stack_bytes = bytes; }

void* dynamic_shared() {
  // CUDA aligns it to 1 KiB at most.
  struct alignas(1024) Memory {
    std::byte bytes[engine::shared_gap + detail::h100_shared_bytes + engine::shared_gap];
  };
  return thread_owned<Memory>().bytes + engine::shared_gap;
}

Arguments::Arguments(const Kernel& kernel, void* const* arguments) {
  const std::span parameters{kernel.parameters, static_cast<std::size_t>(kernel.parameter_count)};
  std::size_t room = 0;
  for (const Parameter& parameter : parameters) room += parameter.bytes + parameter.alignment;
  bytes_.resize(room);
  void* next = bytes_.data();
  for (const Parameter& parameter : parameters) {
    pointers_.push_back(std::align(parameter.alignment, parameter.bytes, next, room));
    std::memcpy(next, *arguments++, parameter.bytes);
    next = static_cast<std::byte*>(next) + parameter.bytes;
    room -= parameter.bytes;
  }
}

Fault run_grid(const Kernel& kernel, const LaunchShape& shape, void* const* arguments, engine::Stream stream,
               bool cooperative, const std::function<bool(bool)>& let_others_act) {
  catch_kernel_signals();
  // A GPU gives a kernel the frames that its compiler finds, unasked. The CPU's frames may be larger.
  set_thread_stack_bytes(most_local_bytes + 8 * asked_stack_bytes);
  const auto sides = [](dim3 of) { return Dim3{of.x, of.y, of.z}; };
  const Body body{kernel.run, arguments};
  const engine::Launch launch{.call = kernel.name,
                              .grid = {sides(shape.blocks), sides(shape.threads)},
                              .body = &body,
                              .run = run_row,
                              .may_jump = !kernel.wide,
                              .cooperative = cooperative};
  engine::observer().on_launch(stream, launch);

  RunningGrid grid{kernel, shape, cooperative};
  Fault fault = Fault::none;
  try {
    const engine::Watch watch{stream, launch, {poll, end_kernel}};
    const engine::StallPolicy policy{let_others_act, kernel.may_wait};
    engine::watcher != nullptr ? work_watched(grid, launch, arguments, policy) : spread(grid, launch, policy);
  } catch (const KernelFault& failure) {
    fault = failure.fault;
    std::fputs(failure.what(), stderr);
  } catch (const std::exception& failure) {
    fault = Fault::launch_failure;
    std::fprintf(stderr, "isogrid: a kernel failed: %s\n", failure.what());
  }
  grid.output.finish();
  return fault;
}

}  // namespace isogrid::cc
