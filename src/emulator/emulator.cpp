#include "isogrid/executors/emulator.hpp"

#include <cstring>

#include "engine/ordering.hpp"
#include "engine/run.hpp"
#include "memory/host_memory.hpp"
#include "memory/workspace.hpp"

namespace isogrid {

namespace detail {

namespace {

/// The work before it is done already, so it only tells the engine's observer what a GPU would have ordered.
class EmulatorMarker final : public Marker {
 public:
  void sync() const override { engine::observer().on_event_sync(event); }

  /// A host that learns this is ordered after the event, just as if it had waited.
  bool ready() const override {
    sync();
    return true;
  }

  const engine::Event event = engine::new_event();
};

class EmulatorBackend final : public Backend {
 public:
  EmulatorBackend(ThreadOrder order, std::uint64_t seed)
      : schedule{.order = order, .seed = seed, .poison_shared = true} {
    workspace = std::make_shared<Workspace>();
  }

  ~EmulatorBackend() override { workspace->release(*this); }

  std::string_view name() const override { return "emulator"; }
  Space space() const override { return Space::device; }

  /// Fresh memory reads as NaN or -1, so that a missing copy shows.
  void* allocate(std::size_t bytes, Space) override { return std::memset(allocate_host(bytes), 0xff, bytes); }
  void release(void* memory, Space) noexcept override { release_host(memory); }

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
    auto marker = std::make_shared<EmulatorMarker>();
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
};

const EmulatorBackend& state_of(const Emulator& exec) {
  return static_cast<const EmulatorBackend&>(backend_of(exec));
}

}  // namespace

void emulate(const Emulator& exec, const engine::Launch& launch) {
  engine::observer().on_launch(state_of(exec).stream, launch);
  engine::BlockDealer dealer{launch.grid.blocks, 1};
  try {
    engine::run_blocks(launch, state_of(exec).schedule, dealer);
  } catch (...) {
    backend_of(exec).workspace->forget_counters();
    throw;
  }
}

}  // namespace detail

Emulator::Emulator() : Emulator{ThreadOrder::forward} {}

Emulator::Emulator(ThreadOrder order, std::uint64_t seed)
    : Executor{std::make_shared<detail::EmulatorBackend>(order, seed)} {}

}  // namespace isogrid
