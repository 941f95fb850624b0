#include "memory/workspace.hpp"

#include <algorithm>
#include <bit>

#include "core/text.hpp"
#include "isogrid/memory/buffer.hpp"
#include "memory/host_memory.hpp"

namespace isogrid::detail {

namespace {

constexpr std::size_t least_scratch_bytes = std::size_t{64} << 10;

void clear(Backend& backend, void* memory, std::size_t bytes) {
  const std::byte zero[1]{};
  const auto length = static_cast<Index>(bytes);
  backend.fill({static_cast<std::byte*>(memory), Space::device, 1, length, length}, zero);
}

}  // namespace

Workspace::Block Workspace::allocate(Backend& backend, std::size_t bytes, Space space) {
  free_slots_.reserve(all_.size() + 1);  // So that giving a slot back cannot fail.
  bytes = std::bit_ceil(bytes);
  all_.push_back(backend.allocate(bytes, space));
  ++backend.tally.allocations;
  return {all_.back().get(), bytes};
}

void Workspace::forget_counters() {
  const std::scoped_lock lock{mutex_};
  counters_ = {};
}

bool Workspace::has_overflow_report() const {
  OverflowReport* const report = overflow_report_;
  return report != nullptr && std::atomic_ref{report->passed} != 0;
}

std::optional<OverflowReport> Workspace::take_overflow_report() {
  OverflowReport* const report = overflow_report_;
  const Index passed = report != nullptr ? std::atomic_ref{report->passed}.exchange(0) : 0;
  if (passed == 0) return std::nullopt;
  return OverflowReport{passed, report->capacity};
}

void Workspace::release() noexcept {
  overflow_report_ = nullptr;
  all_.clear();
}

Workspace& WorkspaceLease::workspace() {
  if (!workspace_) {
    workspace_ = backend_.workspace();
    lock_ = std::unique_lock{workspace_->mutex_};
  }
  return *workspace_;
}

LaunchScratch WorkspaceLease::scratch(Index counters, std::size_t state_bytes) {
  const std::size_t counter_bytes = static_cast<std::size_t>(counters) * sizeof(Index);
  if (backend_.capturing()) {
    const std::size_t offset = round_up(counter_bytes, allocation_alignment);
    auto* const memory = static_cast<std::byte*>(backend_.scratch_of_graph(offset + state_bytes));
    return {reinterpret_cast<Index*>(memory), memory + offset};
  }
  Workspace& held = workspace();
  if (counter_bytes > held.counters_.bytes) {
    const auto larger = held.allocate(backend_, std::max(counter_bytes, least_scratch_bytes), Space::device);
    clear(backend_, larger.memory, larger.bytes);
    held.counters_ = larger;
  }
  if (state_bytes > held.states_.bytes)
    held.states_ = held.allocate(backend_, std::max(state_bytes, least_scratch_bytes), Space::device);
  return {static_cast<Index*>(held.counters_.memory), held.states_.memory};
}

std::byte* WorkspaceLease::intermediates(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  if (backend_.capturing()) return static_cast<std::byte*>(backend_.scratch_of_graph(bytes));
  if (bytes > kept_intermediates_bytes) {
    oversized_ = backend_.allocate(bytes, Space::device);
    return static_cast<std::byte*>(oversized_.get());
  }
  Workspace& held = workspace();
  if (bytes > held.intermediates_.bytes) {
    // Each size is four times the last, so the blocks that have been outgrown are a third of the one in use.
    std::size_t size = kept_intermediates_bytes >> 12;
    while (size < bytes) size *= 4;
    held.intermediates_ = held.allocate(backend_, size, Space::device);
  }
  return static_cast<std::byte*>(held.intermediates_.memory);
}

std::shared_ptr<void> WorkspaceLease::result_slot(std::size_t bytes) {
  if (backend_.space() == Space::host) return {allocate_host(bytes), release_host};
  Workspace& held = workspace();
  const auto free = std::ranges::find_if(held.free_slots_, [&](auto slot) { return slot.bytes >= bytes; });
  Workspace::Block slot;
  if (free == held.free_slots_.end()) {
    slot = held.allocate(backend_, std::max(bytes, allocation_alignment), Space::pinned);
  } else {
    slot = *free;
    held.free_slots_.erase(free);
  }
  return {slot.memory, [slot, owner = held.shared_from_this()](void*) {
            const std::scoped_lock returning{owner->mutex_};
            owner->free_slots_.push_back(slot);
          }};
}

OverflowReport* WorkspaceLease::overflow_report() {
  Workspace& held = workspace();
  if (held.overflow_report_ == nullptr)
    held.overflow_report_ =
        new (held.allocate(backend_, sizeof(OverflowReport), Space::pinned).memory) OverflowReport{};
  return held.overflow_report_;
}

void throw_overflow(const OverflowReport& report) {
  throw ShapeError{text("compact or reduce_by_key: ", report.passed,
                        " values passed, but the view for them holds ", report.capacity,
                        "; give a longer one, or ask for ig::Overflow::keep_first")};
}

}  // namespace isogrid::detail
