#pragma once

// The common case of a kernel's plain access, inlined into the hooks: its instruction has hit the same region
// before, and what the shadow remembers is plainly ordered before it. All else goes to `check_plain_access`.

#include <array>
#include <utility>

#include "check/kernel/threads.hpp"

namespace isogrid::check {

/// What one instruction has hit last.
struct FastPath {
  Address return_address = 0;
  Address begin = 0;
  std::size_t starts = 0;    ///< How many addresses from `begin` on an access of its size may start at.
  Shadow* shadow = nullptr;  ///< Null for memory that is not checked.
  const BlockState* block = nullptr;
  Path caller = 0;
  Path path = 0;
  Serial floor = 0;  ///< Other blocks' records below this are ordered before the access.
};

class FastPaths {
 public:
  /// Null unless the instruction has hit the same region before.
  const FastPath* find(Address address, Address return_address) const {
    const FastPath& site = sites_[index_of(return_address)];
    return site.return_address == return_address && address - site.begin < site.starts ? &site : nullptr;
  }

  /// `floor` is the launch's.
  void add(Thread& thread, Region& region, const Access& access, Serial floor) {
    if (region.born >= floor || region.mirrored_block >= 0 ||
        (region.memory == Memory::constant && writes(access.use)))
      return;
    FastPath& site = sites_[index_of(access.return_address)];
    site = {access.return_address, region.begin, region.bytes - access.bytes + 1};
    if (region.state == Region::State::unchecked) return;
    site.shadow = &thread.block->shadow_of(region);
    site.block = thread.block;
    site.caller = thread.path();
    site.path = extend(site.caller, access.return_address);
    site.floor = region.is_of_one_block() ? ~Serial{0} : floor;
  }

  /// A region has been freed, or may have been.
  void clear() { sites_.fill({}); }

 private:
  static constexpr std::size_t capacity = 512;
  static std::size_t index_of(Address return_address) { return return_address / 8 % capacity; }

  std::array<FastPath, capacity> sites_{};
};

/// What is ordered before an access without a look at warp syncs, flags or streams.
struct Horizon {
  Time barrier_time;
  Serial floor;

  bool hides(const Record& old, const Record& now) const {
    return old.serial() == now.serial() ? old.time() < barrier_time || old.thread() == now.thread()
                                        : old.serial() < floor;
  }
};

// These two return false, having changed nothing, if the access needs a closer look.

[[gnu::always_inline]] inline bool write_plainly(Cell& cell, Record now, Horizon horizon) {
  Record* place = nullptr;
#pragma GCC unroll 4
  for (Record& old : cell.records) {
    const bool is_empty = old.serial() == 0;
    if (!is_empty && (old.bytes() & now.bytes()) != 0 && !horizon.hides(old, now)) return false;
    if (place == nullptr && (old.bytes() & ~now.bytes()) == 0) place = &old;
    if (is_empty) break;
  }
  if (place == nullptr) return false;
  if (now.bytes() == whole_word) cell = {};
  *place = now;
  return true;
}

[[gnu::always_inline]] inline bool read_plainly(Cell& cell, Record now, Horizon horizon) {
  Record* place = nullptr;
  bool has_fellow = false;
#pragma GCC unroll 4
  for (Record& old : cell.records) {
    if (old.serial() == 0) {
      if (place == nullptr) place = &old;
      break;
    }
    if (old.is_like(now)) {
      // Of a block's readers since its barrier, the first and the latest are kept.
      if (horizon.hides(old, now) || (old.serial() == now.serial() && std::exchange(has_fellow, true)))
        place = &old;
    } else if (writes(old.use()) && (old.bytes() & now.bytes()) != 0 && !horizon.hides(old, now)) {
      return false;
    }
  }
  if (place == nullptr) return false;
  *place = now;
  return true;
}

/// For memory that is checked. `bytes` is a power of two. Returns false if the access needs a closer look.
template <std::size_t bytes, Use use>
[[gnu::always_inline]] inline bool take_fast_path(Thread& thread, const FastPath& site, Address address) {
  constexpr std::size_t step = std::min(bytes, word_bytes);
  if (site.block != thread.block || site.caller != thread.path() || address % step != 0 ||
      thread.needs_slow_path() || (use == Use::read && address == thread.last_plain))
    return false;

  const unsigned mask = Shadow::bytes_between(address, address + step);
  const Record now = thread.record(site.path, use).of_bytes(mask);
  const Horizon horizon{thread.block->barrier_time, site.floor};
  const std::size_t first = (address - (site.begin & ~(word_bytes - 1))) / word_bytes;
  for (std::size_t index = first; index < first + bytes / step; ++index) {
    const Shadow::Word word = site.shadow->word(index);
    if constexpr (use == Use::read) {
      if ((word.written & mask) == 0 || !read_plainly(word.cell, now, horizon)) return false;
    } else {
      if (!write_plainly(word.cell, now, horizon)) return false;
      word.written |= mask;
    }
  }
  if constexpr (use != Use::read) site.shadow->note_write();
  return true;
}

}  // namespace isogrid::check
