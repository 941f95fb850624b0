#pragma once

// The memory that kernels may use, and where the checker places it.

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "check/gaps.hpp"
#include "check/shadow.hpp"
#include "engine/ordering.hpp"
#include "isogrid/core/function_ref.hpp"

namespace isogrid::check {

using detail::engine::Memory;

bool holds_only_poison(Address begin, Address end);

/// An allocation or a variable.
struct Region {
  enum class State : std::uint8_t {
    live,
    freed,
    unchecked,  ///< Host memory that a kernel may read: parameters, constants, the engine's records.
  };

  Address begin = 0;
  std::size_t bytes = 0;
  Memory memory = Memory::device;
  State state = State::live;
  bool is_variable = false;
  bool is_poisoned = true;        ///< Or else it is too large, and starts as zeros.
  bool keeps_address = false;     ///< It is freed, but a graph may allocate it again.
  bool host_has_address = false;  ///< The device's address of this variable has reached the host.
  int shared_index = 0;           ///< Shared memory has its shadow in each block, under this index.
  bool spans_cluster = false;     ///< It is shared memory that other blocks may use too.
  int mirrored_block = -1;  ///< Or the rank in the cluster of the block whose shared memory it stands for.
  Serial born = 0;          ///< Of an allocation in stream order.
  Shadow shadow{};
  std::string name{};
  Path allocated_at = 0;
  Path freed_at = 0;
  Path unwritten_from = 0;  ///< Where a kernel read the unwritten bytes that were last copied into it.
  std::size_t gap = 0;      ///< On either side, an access within this distance is taken to be meant for it.

  Address end() const { return begin + bytes; }
  bool holds(Address address, std::size_t count) const {
    return address - begin < bytes && count <= end() - address;
  }
  bool is_near(Address address) const { return address - (begin - gap) < bytes + 2 * gap; }
  std::size_t distance(Address address) const {
    return address < begin ? begin - address : address - std::min(address, end());
  }
  bool is_of_one_block() const { return memory == Memory::shared && !spans_cluster; }
  bool host_may_touch() const { return memory == Memory::pinned || memory == Memory::managed; }
  /// Code that is not instrumented, such as the math library, may have written what the shadow calls
  /// unwritten.
  bool looks_unwritten(Address address, std::size_t count) const;
  void mark_unwritten(Address address, std::size_t count, Path read_at);

  /// On a GPU, what the host gets by `&variable` is not where the variable is. Here it is, so only an address
  /// that the device never gave out tells the two apart.
  bool is_out_of_hosts_reach() const {
    return !name.empty() && is_variable && !host_may_touch() && !host_has_address;
  }

  /// Counts from the start of the first word, which the region may not fill.
  std::size_t shadow_offset(Address address) const { return address - (begin & ~(word_bytes - 1)); }
  std::size_t shadow_words() const { return (shadow_offset(end()) + word_bytes - 1) / word_bytes; }
};

/// Makes an allocation live again, with nothing written.
void renew(Region& region);

/// Tells without a lock, and never wrongly says no, whether the checker may care about a host's access.
class Interest {
 public:
  bool in_arena(Address address) const {
    return address - arena_begin_.load(std::memory_order_relaxed) <
           arena_bytes_.load(std::memory_order_relaxed);
  }
  bool covers(Address address) const {
    return in_arena(address) ||
           counts_[address / grain % counts_.size()].load(std::memory_order_relaxed) != 0;
  }

  void set_arena(Address begin, std::size_t bytes);
  /// Counts a range outside the arena in (1) or out (-1).
  void count(Address begin, std::size_t bytes, int change);

 private:
  static constexpr std::size_t grain = 1024;

  std::atomic<Address> arena_begin_ = 0;
  std::atomic<std::size_t> arena_bytes_ = 0;
  std::array<std::atomic<int>, 65'536> counts_{};
};

extern Interest interest;

/// Allocations lie far apart in one vast mapping, and an address comes back only after all others have been
/// used. So a stray or stale pointer hits nothing else, and the program survives the access.
///
/// A `Region` never moves or dies, so a pointer to one may be kept: check what it holds before each use.
class Regions {
 public:
  /// Null if there is no room.
  Region* allocate(std::size_t bytes, Memory memory);
  void release(Region& region);

  Region& add_variable(Address begin, std::size_t bytes, Memory memory, std::string name);
  void remove_variable(Address begin);

  /// The one that holds the address, or else the nearest if the address is in its gap or in the arena.
  Region* near(Address address);

  /// The part of a range, around an address that no region is near, that no region is near.
  std::pair<Address, Address> vacancy_around(Address address, Address begin, Address end) const;

  /// Calls `visit` with each variable that is out of the host's reach, and that a pointer in these bytes
  /// leads to.
  void each_variable_pointed_to(Address begin, std::size_t bytes, detail::FunctionRef<void(Region&)> visit);
  /// These bytes pass from the device to the host.
  void note_addresses_in(Address begin, std::size_t bytes);

  const std::map<Address, Region*>& by_address() const { return by_address_; }

 private:
  bool map_arena();
  Address find_room(std::size_t bytes);
  Region& add(Region region);
  void remove(Region& region);
  void forget_oldest_freed();

  std::map<Address, Region*> by_address_;
  std::deque<Region> all_;
  std::vector<Region*> spare_;
  std::deque<Region*> freed_;
  bool has_device_variables_ = false;
  Address arena_begin_ = 0;
  Address arena_end_ = 0;
  Address cursor_ = 0;
};

}  // namespace isogrid::check
