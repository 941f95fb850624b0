#include "engine/stack.hpp"

#include <sys/mman.h>

#include <atomic>
#include <functional>

#include "core/text.hpp"
#include "isogrid/core/error.hpp"
#include "isogrid/kernel/grid.hpp"

namespace isogrid {
namespace {

constexpr std::size_t kib = 1024;
constexpr std::size_t least_stack_bytes = 32 * kib;
constexpr std::size_t most_stack_bytes = 64 * kib * kib;

std::atomic<std::size_t> stack_bytes = 256 * kib;

}  // namespace

void set_thread_stack_bytes(std::size_t bytes) {
  if (bytes < least_stack_bytes || bytes > most_stack_bytes) {
    throw LaunchError{detail::text("set_thread_stack_bytes: ", bytes, " is out of range; give from ",
                                   least_stack_bytes, " to ", most_stack_bytes, " bytes")};
  }
  stack_bytes = detail::round_up(bytes, 4 * kib);
}

namespace detail::engine {
namespace {

/// Twice the local memory that a GPU gives a thread, so that no kernel's frame can step over it.
constexpr std::size_t guard_bytes = 1024 * kib;

/// Each guard costs two of the 65,530 mappings that Linux allows a process. Stacks past this many go without.
constexpr int most_guards = 24'576;
std::atomic<int> stacks_alive = 0;

constexpr std::size_t cache_line = 64;
constexpr std::size_t stagger_bytes = 4 * kib;  // Also makes the stride an odd number of pages, for the TLB.

std::byte* map_stack(std::size_t bytes) {
  void* mapping = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED) {
    throw OutOfMemory{text("launch: cannot map ", bytes, " bytes for a thread's stack beside ",
                           stacks_alive.load(),
                           " others; use smaller blocks, or less in set_thread_stack_bytes")};
  }
  madvise(mapping, bytes, MADV_NOHUGEPAGE);
  return static_cast<std::byte*>(mapping);
}

}  // namespace

std::size_t wanted_stack_bytes() { return stack_bytes.load(std::memory_order_relaxed); }

Stack::Stack(std::size_t bytes, std::size_t index)
    : mapped_bytes_(guard_bytes + bytes + stagger_bytes),
      mapping_(map_stack(mapped_bytes_)),
      guarded_(++stacks_alive <= most_guards && mprotect(mapping_, guard_bytes, PROT_NONE) == 0),
      info_{.bottom = mapping_ + guard_bytes, .bytes = bytes + (index * 5 * cache_line) % stagger_bytes} {
  register_stack(info_);
}

Stack::~Stack() {
  unregister_stack(info_);
  munmap(mapping_, mapped_bytes_);
  --stacks_alive;
}

Context Stack::start(Entry& entry) {
  Context context = prepare_stack(mapping_ + guard_bytes, info_.bytes, entry);
  context.stack = &info_;
  return context;
}

bool Stack::guards(const void* address) const {
  return guarded_ && std::less_equal<const void*>{}(mapping_, address) && std::less{}(address, info_.bottom);
}

}  // namespace detail::engine
}  // namespace isogrid
