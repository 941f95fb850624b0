#include <cstdint>
#include <cstdlib>
#include <map>
#include <mutex>

#include "isogrid_cc/language/library.hpp"
#include "launch/launch.hpp"

namespace isogrid::cc {
namespace {

struct Heap {
  std::mutex mutex;
  std::size_t capacity = std::size_t{8} << 20U;
  std::size_t used = 0;
  std::map<std::uintptr_t, std::size_t> blocks;
};

Heap& heap() {
  // Never destroyed, as a static object's destructor may still launch.
  static auto* const only = new Heap;
  return *only;
}

/// Returns whether the heap held the block.
bool forget(void* block) {
  const std::scoped_lock lock{heap().mutex};
  const auto known = heap().blocks.extract(reinterpret_cast<std::uintptr_t>(block));
  if (known) heap().used -= known.mapped();
  return !known.empty();
}

}  // namespace

std::size_t device_heap_bytes() {
  const std::scoped_lock lock{heap().mutex};
  return heap().capacity;
}

void set_device_heap_bytes(std::size_t bytes) {
  const std::scoped_lock lock{heap().mutex};
  heap().capacity = bytes;
}

bool in_device_heap(const void* address) {
  const std::scoped_lock lock{heap().mutex};
  const auto byte = reinterpret_cast<std::uintptr_t>(address);
  auto block = heap().blocks.upper_bound(byte);
  if (block == heap().blocks.begin()) return false;
  --block;
  return byte - block->first < block->second;
}

void register_device_heap() {
  const std::scoped_lock lock{heap().mutex};
  for (const auto& [address, bytes] : heap().blocks) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer
    detail::engine::observer().on_register(reinterpret_cast<void*>(address), bytes,
                                           detail::engine::Memory::heap, nullptr);
  }
}

void* device_malloc(std::size_t bytes) noexcept {
  if (!on_device()) return std::malloc(bytes);
  const std::scoped_lock lock{heap().mutex};
  if (bytes > heap().capacity || heap().used + bytes > heap().capacity) return nullptr;
  detail::engine::Observer& observer = detail::engine::observer();
  void* const block =
      observer.checks() ? observer.allocate(bytes, detail::engine::Memory::heap) : std::malloc(bytes);
  if (block == nullptr) return nullptr;
  heap().used += bytes;
  heap().blocks[reinterpret_cast<std::uintptr_t>(block)] = bytes;
  return block;
}

void device_free(void* block, Site site) noexcept {
  if (block == nullptr) return;
  detail::engine::Observer& observer = detail::engine::observer();
  const bool was_live = forget(block);
  const bool is_checkers = (was_live || on_device()) && observer.release(block, detail::engine::at_once);
  if (!was_live && on_device())
    fail_kernel(Fault::launch_failure, "free of memory that is not a live block of the device heap", site);
  if (is_checkers) return;
  observer.on_unregister(block);
  std::free(block);
}

}  // namespace isogrid::cc
