#include "launch/launch.hpp"

#include <algorithm>
#include <cfenv>
#include <cstdio>
#include <cstring>
#include <memory>
#include <span>

#include "cpu/threads.hpp"
#include "engine/run.hpp"
#include "launch/block_memory.hpp"
#include "launch/cluster.hpp"
#include "launch/faults.hpp"
#include "launch/grid.hpp"
#include "launch/mode.hpp"

namespace isogrid::cc {
namespace {

namespace engine = detail::engine;

[[gnu::tls_model("initial-exec")]] __thread RunningGrid* grid_of_this_thread = nullptr;

std::atomic<std::size_t> asked_stack_bytes = 1024;

struct Body {
  const DeviceCode& code;
  void* const* arguments;
  bool has_clusters;
  void* frames = nullptr;
};

uint3 to_cuda(const Dim3& index) {
  return {static_cast<unsigned>(index.x), static_cast<unsigned>(index.y), static_cast<unsigned>(index.z)};
}

Dim3 sides(dim3 of) { return {of.x, of.y, of.z}; }

void run_row(const void* erased, const engine::Row& row) {
  const auto& body = *static_cast<const Body*>(erased);
  blockIdx = to_cuda(row.first.block_idx);
  const uint3 first = to_cuda(row.first.thread_idx);
  const int count = row.count;
  engine::running.lane = nullptr;
  // Once a thread has waited, other fibers have run the rest.
  for (int turn = 0; turn < count && engine::running.lane == nullptr; ++turn) {
    engine::running.turn = engine::Turn{turn};
    threadIdx = {first.x + turn, first.y, first.z};
    body.code.run_thread(body.arguments);
    if (body.has_clusters) leave_cluster();
  }
}

void run_gangs(const void* erased, const engine::Row& row) {
  const auto& body = *static_cast<const Body*>(erased);
  blockIdx = to_cuda(row.first.block_idx);
  engine::running.lane = nullptr;
  engine::running.turn = {};
  const engine::KeepTurn no_thread_spins;
  body.code.run_block(body.arguments, body.frames);
}

bool has_avx512() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx512vl");
#else
  return false;
#endif
}

/// The orders of one core and the checker need a fiber for each thread.
bool can_run_gangs(const DeviceCode& code, dim3 threads) {
  const auto has = [&](DeviceCode::Trait trait) { return (code.traits & trait) != 0; };
  const bool minds_short_warps =
      has(DeviceCode::needs_whole_warps) || (has(DeviceCode::gangs_are_warps) && threads.y * threads.z > 1);
  return code.run_block != nullptr && mode().every_core &&
         (threads.x % warp_size == 0 || !minds_short_warps) &&
         (!has(DeviceCode::needs_avx512) || has_avx512());
}

/// While it lives, this OS thread runs blocks of the grid. A host that is linked with -ffast-math flushes
/// subnormal numbers, and any host may change the rounding; a kernel does neither.
class InGrid {
 public:
  explicit InGrid(RunningGrid& grid) {
    gridDim = grid.shape.blocks;
    blockDim = grid.shape.threads;
    prepare_clusters(grid.shape);
    grid_of_this_thread = &grid;
    fegetmode(&hosts_mode_);
    fesetmode(FE_DFL_MODE);  // NOLINT(performance-no-int-to-ptr): the C library's constant
  }
  InGrid(const InGrid&) = delete;
  InGrid& operator=(const InGrid&) = delete;
  ~InGrid() {
    fesetmode(&hosts_mode_);
    grid_of_this_thread = nullptr;
  }

 private:
  femode_t hosts_mode_{};
};

engine::Clusters mirrored_clusters(const LaunchShape& shape) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the window is kept as a number
  const std::span window{reinterpret_cast<std::byte*>(shared_window.first), shared_window.bytes};
  const engine::Clusters clusters{sides(shape.cluster), window};
  if (engine::watcher != nullptr) engine::watcher->add_clusters(clusters);
  return clusters;
}

/// One OS thread's part of a launch.
void work(RunningGrid& grid, engine::Launch launch, engine::BlockDealer& dealer) {
  std::vector<std::span<std::byte>> block_memory{std::as_writable_bytes(std::span{&blockIdx, 1})};
  for (const auto& [memory, name] :
       place_shared_memory(grid.kernel, grid.shape, engine::watcher != nullptr)) {
    block_memory.push_back(memory);
    if (engine::watcher != nullptr) engine::watcher->add_shared(memory.data(), memory.size(), name);
  }
  launch.block_memory = block_memory;

  Body body = *static_cast<const Body*>(launch.body);
  launch.body = &body;
  if (grid.runs_gangs) {
    const dim3 threads = grid.shape.threads;
    const std::size_t gangs =
        detail::divide_up(std::size_t{threads.x}, body.code.gang_threads) * threads.y * threads.z;
    body.frames = reserve_frames(gangs * body.code.frame_bytes);
  }
  engine::Schedule schedule = mode().schedule;
  if (body.has_clusters) schedule.clusters = mirrored_clusters(grid.shape);
  const InGrid in_grid{grid};
  engine::run_blocks(launch, schedule, dealer);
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

  engine::BlockDealer dealer{launch.grid.blocks, 1, std::move(policy)};
  work(grid, launch, dealer);
}

void spread(RunningGrid& grid, const engine::Launch& launch, engine::StallPolicy policy) {
  static const auto* const team =
      new detail::ThreadTeam{mode().every_core ? detail::ThreadTeam::available() : 1};
  const int workers = static_cast<int>(std::min<Index>(team->threads(), launch.grid.blocks.count()));
  engine::BlockDealer dealer{launch.grid.blocks, workers, std::move(policy),
                             sides(cluster_of(grid.shape)).count()};
  team->parallel_for(workers, 1, [&](Index, Index) { work(grid, launch, dealer); });
}

}  // namespace

RunningGrid* running_grid() { return grid_of_this_thread; }

void set_device_stack_bytes(std::size_t bytes) { asked_stack_bytes = bytes; }

void Arguments::assign(const Kernel& kernel, void* const* arguments) {
  pointers_.clear();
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
  const Body body{*kernel.code, arguments, sides(cluster_of(shape)).count() > 1};
  const bool runs_gangs = can_run_gangs(body.code, shape.threads);
  const engine::Launch launch{.call = kernel.name,
                              .grid = {sides(shape.blocks), sides(runs_gangs ? dim3{} : shape.threads)},
                              .body = &body,
                              .run = runs_gangs ? run_gangs : run_row,
                              .cooperative = cooperative,
                              .may_start_early = shape.may_start_early};
  engine::observer().on_launch(stream, launch);

  RunningGrid grid{kernel, shape, cooperative, runs_gangs};
  Fault fault = Fault::none;
  try {
    const engine::Watch watch{stream, launch, {poll, end_kernel}};
    const engine::StallPolicy policy{let_others_act, may_wait(kernel)};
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
