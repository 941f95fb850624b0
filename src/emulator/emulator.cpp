#include "isogrid/executors/emulator.hpp"

#include <cstring>
#include <map>
#include <mutex>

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
  ~EmulatorMarker() override { engine::observer().forget(event); }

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

engine::Memory kind_of(Space space) {
  if (space == Space::device) return engine::Memory::device;
  return space == Space::pinned ? engine::Memory::pinned : engine::Memory::managed;
}

/// The memory for kernels that did not come from the checker, which a library may yet bring in.
struct UncheckedMemory {
  struct Entry {
    std::size_t bytes;
    Space space;
  };

  std::mutex mutex;
  std::map<void*, Entry> entries;
};

/// Never destroyed, because static Buffers may go after it would have.
UncheckedMemory& unchecked_memory() {
  static auto* const all = new UncheckedMemory;
  return *all;
}

void end_kernel(bool) noexcept {
  engine::fail(std::make_exception_ptr(
      DeviceError{"launch: the kernel cannot go on after the fault that the checker has reported"}));
}

class EmulatorBackend final : public Backend {
 public:
  EmulatorBackend(ThreadOrder order, std::uint64_t seed)
      : schedule{.order = order, .seed = seed, .poison_shared = true} {}

  ~EmulatorBackend() override {
    workspace_->release();
    engine::observer().forget(stream);
  }

  std::string_view name() const override { return "emulator"; }
  Space space() const override { return Space::device; }

  std::shared_ptr<void> allocate(std::size_t bytes, Space space) override {
    return {obtain(bytes, space), [this, space](void* memory) { release(memory, space); }};
  }

  std::shared_ptr<Workspace> workspace() override { return workspace_; }
  std::optional<OverflowReport> take_overflow_report() override { return workspace_->take_overflow_report(); }

  /// Fresh memory reads as NaN or -1, so that a missing copy shows.
  void* obtain(std::size_t bytes, Space space) const {
    if (space == Space::host || !engine::observer().checks()) {
      void* const memory = std::memset(allocate_host(bytes), 0xff, bytes);
      const std::scoped_lock lock{unchecked_memory().mutex};
      if (space != Space::host) unchecked_memory().entries[memory] = {bytes, space};
      return memory;
    }
    if (void* const memory = engine::observer().allocate(bytes, kind_of(space))) {
      if (space == Space::device) engine::observer().on_stream_allocation(memory, stream);
      return memory;
    }
    throw OutOfMemory{
        text("Buffer: the checker cannot give ", bytes, " bytes; use smaller extents or free other buffers")};
  }

  /// As on a GPU, device memory is freed in stream order, and any other after a wait.
  void release(void* memory, Space space) noexcept {
    if (space != Space::device && engine::observer().checks()) sync();
    if (engine::observer().release(memory, space == Space::device ? stream : engine::at_once)) return;
    const std::scoped_lock lock{unchecked_memory().mutex};
    if (unchecked_memory().entries.erase(memory) != 0) engine::observer().on_unregister(memory);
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

/// Each checked file calls this as it is loaded; see check/prelude.h.
extern "C" [[gnu::visibility("default")]] void isogrid_emulator_attach_checker(engine::Observer* checker) {
  if (engine::observer().checks()) return;
  const std::scoped_lock lock{unchecked_memory().mutex};
  engine::attach_checker(*checker);
  for (const auto& [memory, entry] : unchecked_memory().entries)
    checker->on_register(memory, entry.bytes, kind_of(entry.space), nullptr);
}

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
