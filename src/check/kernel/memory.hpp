#pragma once

// Which region an access of a kernel falls in, and whether the kernel may make it.

#include <array>
#include <deque>
#include <vector>

#include "check/kernel/threads.hpp"

namespace isogrid::check {

class KernelMemory {
 public:
  KernelMemory();
  KernelMemory(const KernelMemory&) = delete;
  KernelMemory& operator=(const KernelMemory&) = delete;

  // As in the engine's `Watcher`.
  void add_shared(const void* memory, std::size_t bytes, const char* name);
  void add_clusters(const detail::engine::Clusters& clusters);
  void allow(const void* memory, std::size_t bytes);

  /// Null, after a report, unless the thread may make the access.
  Region* region_of(Thread& thread, const Access& access) {
    Region*& cached = by_site_[access.return_address % by_site_.size()];
    if (!cached->holds(access.address, access.bytes) || cached->state == Region::State::freed) [[unlikely]] {
      Region* const found = find_region(thread, access);
      if (found == nullptr) return nullptr;
      cached = found;
    }
    return cached->mirrored_block < 0 || is_mirror_in_use(thread, *cached, access) ? cached : nullptr;
  }

  /// The region that holds the address, or else the one that it was most likely meant for.
  Region* near(Address address);

 private:
  static bool is_mirror_in_use(Thread& thread, const Region& mirror, const Access& access);
  Region* find_region(Thread& thread, const Access& access);
  Region* look_up(Thread& thread, const Access& access);
  Region* look_up_on_host(Thread& thread, const Access& access, const Region* nearest);
  Region& add_unchecked(Address begin, std::size_t bytes);

  std::deque<Region> own_regions_;  ///< Shared memory, and what is unchecked.
  int shared_count_ = 0;
  std::vector<const Region*> passed_by_hosts_address_;  ///< Variables that the arguments point into.

  Region no_region_;
  std::array<Region*, 509> by_site_;
  std::array<Region*, 8> recent_;
  std::size_t next_recent_ = 0;
};

}  // namespace isogrid::check
