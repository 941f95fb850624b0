#pragma once

// What the checker holds for each thread and block of a running launch. Each group of members belongs to the
// part of the checker that its comment names.

#include <array>
#include <deque>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "check/access.hpp"
#include "check/kernel/carried_poison.hpp"
#include "check/kernel/thread_clock.hpp"
#include "check/regions.hpp"
#include "check/reports/faults.hpp"
#include "engine/watcher.hpp"

namespace isogrid::check {

using detail::Site;
using detail::engine::Signal;
using detail::engine::Wait;
using detail::engine::WarpCall;

class LaunchWatcher;
struct BlockState;

/// The vector clocks of a thread that uses fences or flags. Barriers and warp calls pass them on.
struct FenceClocks {
  ThreadClock acquired;  ///< What happens before the thread's present.
  /// Likewise, but learned from another block's flag with no fence since. A plain load may still be stale.
  ThreadClock observed;
  /// The clock at the last fence, which the next flag releases to the block, and to the device.
  ThreadClock block_release;
  ThreadClock device_release;

  void join(const FenceClocks& other) {
    acquired.join(other.acquired);
    observed.join(other.observed);
    block_release.join(other.block_release);
    device_release.join(other.device_release);
  }
  bool operator==(const FenceClocks&) const = default;
};

/// What each flag has been given to release.
using ReleaseClocks = std::unordered_map<Address, ThreadClock>;

/// How volatile words have been used, which tells flags from data.
struct FlagUse {
  /// For volatile data, the flag that its writer raised next with no fence between.
  std::unordered_map<Address, Address> unfenced_data;
  std::unordered_set<Address> unfenced_flags;
  std::unordered_set<Address> polled;
};

/// A finding that has to wait for the thread's next step.
struct PendingReport {
  enum class Type {
    same_value,  ///< Two writes race. The second is not made yet.
    peek,        ///< A plain read races with an atomic, but may feed a compare-and-swap.
    index,       ///< An index is out of bounds. The access, if one is seen, tells more.
  };

  Type type;
  Record now;
  Record earlier{};
  const Region* region = nullptr;
  Access access{};
  Race race = Race::plain;
  std::array<std::byte, 64> value{};  ///< Before the write.
  std::int64_t index = 0;
  const char* array_type = nullptr;
};

struct CopyInFlight {
  Region* region;
  Access place;
  Record start;
  int later_batches = -1;  ///< Committed by the thread after this copy's own; -1 until that one is.
  bool is_bulk = false;    ///< Then only its barrier ends it.
};

/// A thread's bulk copies and reductions from shared to global memory. It can wait for their reads alone.
struct BulkStores {
  struct Transfer {
    CopyInFlight copy;
    std::size_t batch;
    std::vector<std::byte> values{};  ///< Of a read.
  };

  std::size_t committed_batches = 0;
  std::deque<Transfer> reads;   ///< The oldest first.
  std::deque<Transfer> writes;  ///< A reduction has none, as its writes are atomic.
};

inline constexpr Path unknown_path = ~Path{0};

/// Marks `Thread::last_plain` as a write's. No address has this bit.
inline constexpr Address write_mark = Address{1} << 63U;

/// What a plain access and a barrier need fills the first cache line.
struct alignas(64) Thread {
  Address stack_begin = 0;
  CallStack* calls = nullptr;  ///< Null before the thread starts and after it returns.
  LaunchWatcher* launch = nullptr;
  BlockState* block = nullptr;
  Address last_plain = 0;  ///< The address of its last plain access.
  std::uint32_t stack_bytes = 0;
  Time time = 1;
  Path known_path = 0;  ///< Of `calls`, or `unknown_path`.
  std::int16_t rank = 0;
  std::uint16_t plain_repeats = 0;
  bool has_pending_report = false;  ///< `BlockState::pending_report` is this thread's.
  bool carries_poison = false;      ///< It has an entry in `BlockState::carried_poison`.
  bool has_raced = false;           ///< Since the last barrier.
  bool is_waiting = false;          ///< In a warp call: and nobody has yet seen it complete.
  Wait wait = Wait::other;

  // waits. Of the threads at a barrier, only the first is sure to have these two.
  Site site{};
  Path wait_path = 0;
  const WarpCall* warp_call = nullptr;

  // spins
  Address last_flag = 0;  ///< The address of its last volatile or atomic access.
  int flag_repeats = 0;
  unsigned volatile_reads = 0;

  // race_rules
  bool has_read_flag = false;
  bool just_fenced = false;
  Address unfenced_write = 0;  ///< Its last volatile write since a fence.

  // happens_before
  FenceClocks clocks{};

  Path path() {
    if (known_path == unknown_path) [[unlikely]]
      known_path = calls->path();
    return known_path;
  }
  bool owns(Address address) const { return address - stack_begin < stack_bytes; }
  bool needs_slow_path() const { return has_pending_report || carries_poison; }
  Record record(Path path, Use use) const;
  Record record(const Access& access) { return record(extend(path(), access.return_address), access.use); }
};

struct BlockState {
  Index rank = 0;
  Serial serial = 0;
  int returned = 0;
  std::vector<Thread> threads;
  std::vector<CallStack> stacks{};         ///< Each is empty again when its thread has ended.
  std::deque<Shadow> shared{};             ///< By `Region::shared_index`.
  std::span<BlockState* const> cluster{};  ///< Null for a block that has not started, or has ended.

  // happens_before
  Time barrier_time = 1;  ///< All that the block did before this time is ordered before all it does now.
  Time latest_time = 1;
  /// For each thread, what warp syncs have told it of its warp. Empty until the block has one.
  std::vector<LaneTimes> lanes_seen{};
  bool uses_flags = false;  ///< Until then, all of its `FenceClocks` are empty.
  FenceClocks clocks{};
  ReleaseClocks release_clocks{};  ///< For its own threads alone.
  ReleaseClocks signals{};
  bool has_awaited_earlier_kernel = false;  ///< By any thread's cudaGridDependencySynchronize.

  // waits
  const Thread* first_at_barrier = nullptr;
  Address barrier_call = 0;  ///< Where that thread called it, and from which path.
  Path barrier_caller = 0;
  int barrier_line = 0;
  const Thread* returned_since_barrier = nullptr;

  // race_rules
  PendingReport pending_report{};
  bool has_race = false;  ///< Since the last barrier.
  bool just_fenced = false;
  Address unfenced_write = 0;
  FlagUse shared_flags{};
  std::unordered_set<Address> unfenced_flags_read{};

  // unwritten and async_copies, by rank
  std::unordered_map<int, CarriedPoison> carried_poison{};
  std::unordered_map<int, std::vector<CopyInFlight>> copies_in_flight{};
  std::unordered_map<std::uint64_t, std::vector<CopyInFlight>> tied_copies{};  ///< By signal.
  std::unordered_map<int, BulkStores> bulk_stores{};

  Shadow& shadow_of(Region& region) {
    if (region.memory != Memory::shared) return region.shadow;
    const auto index = static_cast<std::size_t>(region.shared_index);
    std::deque<Shadow>& shadows = region.mirrored_block < 0 ? shared : cluster[region.mirrored_block]->shared;
    if (index >= shadows.size()) [[unlikely]]
      shadows.resize(index + 1);
    if (!shadows[index].exists()) [[unlikely]]
      shadows[index] = {region.shadow_words(), false};
    return shadows[index];
  }
};

inline Record Thread::record(Path path, Use use) const { return {block->serial, rank, time, path, use}; }

/// Null on the host, and while a thread is in the engine.
[[gnu::tls_model("initial-exec")]] extern __thread Thread* current;

}  // namespace isogrid::check
