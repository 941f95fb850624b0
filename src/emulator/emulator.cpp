#include "isogrid/executors/emulator.hpp"

#include <cstring>

#include "core/text.hpp"
#include "engine/cuda_waits.hpp"
#include "engine/ordering.hpp"
#include "engine/run.hpp"
#include "isogrid/memory/buffer.hpp"
#include "memory/host_memory.hpp"
#include "memory/workspace.hpp"

namespace isogrid {

namespace detail {

namespace {

/// The work before it is done already, so it only tells the engine's observer what a GPU would have ordered.
class EmulatorMarker final : public Marker {
 public:
  explicit EmulatorMarker(std::shared_ptr<Workspace> workspace) : workspace_{std::move(workspace)} {}

  void sync() const override { engine::observer().on_event_sync(event); }

  /// A host that learns this is ordered after the event, just as if it had waited.
  bool ready() const override {
    sync();
    return true;
  }

  std::optional<OverflowReport> take_overflow_report() const override {
    return workspace_->take_overflow_report();
  }

  const engine::Event event = engine::new_event();

 private:
  std::shared_ptr<Workspace> workspace_;
};

bool is_checked(Space space) { return space != Space::host && engine::observer().checks(); }

void end_kernel(bool) noexcept {
  engine::fail(std::make_exception_ptr(
      DeviceError{"launch: the kernel cannot go on after the fault that the checker has reported"}));
}

class EmulatorBackend final : public Backend {
 public:
  EmulatorBackend(ThreadOrder order, std::uint64_t seed)
      : schedule{.order = order, .seed = seed, .poison_shared = true} {}

  ~EmulatorBackend() override { workspace_->release(); }

  std::string_view name() const override { return "emulator"; }
  Space space() const override { return Space::device; }

  std::shared_ptr<void> allocate(std::size_t bytes, Space space) override {
    return {obtain(bytes, space), [this, space](void* memory) { release(memory, space); }};
  }

  std::shared_ptr<Workspace> workspace() override { return workspace_; }
  std::optional<OverflowReport> take_overflow_report() override { return workspace_->take_overflow_report(); }

  /// Fresh memory reads as NaN or -1, so that a missing copy shows.
  void* obtain(std::size_t bytes, Space space) const {
    if (!is_checked(space)) return std::memset(allocate_host(bytes), 0xff, bytes);
    const engine::Memory host_side =
        space == Space::pinned ? engine::Memory::pinned : engine::Memory::managed;
    void* const memory = space == Space::device
                             ? engine::observer().allocate(bytes, engine::Memory::device, stream)
                             : engine::observer().allocate(bytes, host_side, engine::at_once);
    if (memory != nullptr) return memory;
    throw OutOfMemory{
        text("Buffer: the checker cannot give ", bytes, " bytes; use smaller extents or free other buffers")};
  }

  /// As on a GPU, device memory is freed in stream order, and any other after a wait.
  void release(void* memory, Space space) noexcept {
    if (space != Space::device && engine::observer().checks()) sync();
    if (is_checked(space))
      engine::observer().release(memory, space == Space::device ? stream : engine::at_once);
    else
      release_host(memory);
  }

  void copy(const Rows& from, const Rows& to) override {
    engine::observer().on_copy(stream, from, to);
    copy_host(from, to);
  }

  void fill(const Rows& to, std::span<const std::byte> element) override {
    engine::observer().on_fill(stream, to);
    fill_host(to, element);
  }

  void sync() override { engine::observer().on_sync(stream); }

  std::shared_ptr<Marker> record(Timing) override {
    auto marker = std::make_shared<EmulatorMarker>(workspace_);
    engine::observer().on_record(stream, marker->event);
    return marker;
  }

  void wait(const Marker& marker) override {
    if (const auto* emulated = dynamic_cast<const EmulatorMarker*>(&marker))
      engine::observer().on_wait(stream, emulated->event);
    else
      marker.sync();
  }

  const engine::Schedule schedule;
  const engine::Stream stream = engine::new_stream();

 private:
  std::shared_ptr<Workspace> workspace_ = std::make_shared<Workspace>();
};

const EmulatorBackend& state_of(const Emulator& exec) {
  return static_cast<const EmulatorBackend&>(backend_of(exec));
}

}  // namespace

void emulate(const Emulator& exec, const engine::Launch& launch, std::size_t body_bytes) {
  engine::observer().on_launch(state_of(exec).stream, launch);
  const engine::Watch watch{state_of(exec).stream, launch, {engine::poll, end_kernel}};
  if (engine::watcher != nullptr) engine::watcher->allow(launch.body, body_bytes);
  engine::BlockDealer dealer{launch.grid.blocks, 1};
  try {
    engine::run_blocks(launch, state_of(exec).schedule, dealer);
  } catch (...) {
    backend_of(exec).workspace()->forget_counters();
    throw;
  }
}

}  // namespace detail

Emulator::Emulator() : Emulator{ThreadOrder::forward} {}

Emulator::Emulator(ThreadOrder order, std::uint64_t seed)
    : Executor{std::make_shared<detail::EmulatorBackend>(order, seed)} {}

}  // namespace isogrid
