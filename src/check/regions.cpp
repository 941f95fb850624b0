#include "check/regions.hpp"

#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "engine/poison.hpp"
#include "isogrid/core/integers.hpp"

namespace isogrid::check {
namespace {

using detail::round_up;

constexpr std::size_t mib = std::size_t{1} << 20;
constexpr std::size_t largest_arena = 4 * mib * mib;
constexpr std::size_t smallest_arena = 256 * mib;

/// An index that is 32 bits wide and off by any amount still lands in the arena, for elements of 16 bytes.
constexpr std::size_t arena_margin_share = 64;

/// Each wide gap costs a page of the kernel's page tables, so only so many allocations get one.
constexpr std::size_t regions_with_wide_gaps = 8192;
constexpr std::size_t remembered_frees = 4096;

/// Larger allocations keep the zeros of fresh pages, which take no memory.
constexpr std::size_t largest_poisoned = 64 * mib;

std::size_t page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

/// Gives back the whole pages between two addresses, and their page tables. They read as zeros again.
void discard(Address begin, Address end) {
  begin = round_up(begin, page_bytes());
  end -= end % page_bytes();
  if (begin >= end) return;
  // If this fails, the old pages stay, which only costs memory.
  [[maybe_unused]] const void* const fresh =
      mmap(memory_at(begin), end - begin, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
}

bool host_could_hold(std::size_t bytes) {
  struct sysinfo host{};
  return sysinfo(&host) != 0 || bytes / host.mem_unit <= host.totalram + host.totalswap;
}

}  // namespace

bool holds_only_poison(Address begin, Address end) {
  if (end - begin == 1) return detail::engine::is_poison(std::to_integer<std::uint8_t>(*memory_at(begin)));
  while (begin < end && *memory_at(begin) == detail::engine::poison_at(begin)) ++begin;
  return begin >= end;
}

bool Region::looks_unwritten(Address address, std::size_t count) const {
  // The host writes unseen more often, so there a byte's neighbors must agree.
  const Address first = host_may_touch() ? address & ~(word_bytes - 1) : address;
  const Address stop =
      std::min(end(), std::max(address + count, host_may_touch() ? first + word_bytes : first));
  if (is_poisoned) return holds_only_poison(first, stop);
  return std::all_of(memory_at(first), memory_at(stop), [](std::byte byte) { return byte == std::byte{}; });
}

void Region::mark_unwritten(Address address, std::size_t count, Path read_at) {
  shadow.set_written(shadow_offset(address), shadow_offset(address) + count, false);
  if (read_at != 0) unwritten_from = read_at;
}

void renew(Region& region) {
  region.state = Region::State::live;
  region.keeps_address = false;
  region.unwritten_from = 0;
  region.shadow = {region.shadow_words(), false};
  if (region.is_poisoned) detail::engine::fill_with_poison({memory_at(region.begin), region.bytes});
}

constinit Interest interest;

void Interest::set_arena(Address begin, std::size_t bytes) {
  arena_begin_ = begin;
  arena_bytes_ = bytes;
}

void Interest::count(Address begin, std::size_t bytes, int change) {
  const std::size_t first = begin / grain, grains = (begin + bytes) / grain + 1 - first;
  for (std::size_t step = 0; step < std::min(grains, counts_.size()); ++step) {
    std::atomic<int>& count = counts_[(first + step) % counts_.size()];
    count.store(count.load(std::memory_order_relaxed) + change, std::memory_order_relaxed);
  }
}

bool Regions::map_arena() {
  for (std::size_t bytes = largest_arena; bytes >= smallest_arena; bytes /= 2) {
    void* const arena =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (arena == MAP_FAILED) continue;
    madvise(arena, bytes, MADV_NOHUGEPAGE);
    interest.set_arena(address_of(arena), bytes);
    cursor_ = arena_begin_ = address_of(arena) + bytes / arena_margin_share;
    arena_end_ = address_of(arena) + bytes - bytes / arena_margin_share;
    return true;
  }
  return false;
}

/// The first vacant stretch from the cursor on, going round once. 0 if there is none.
Address Regions::find_room(std::size_t bytes) {
  for (Address start : {cursor_, arena_begin_}) {
    for (auto next = by_address_.lower_bound(start); start + bytes <= arena_end_; ++next) {
      if (next == by_address_.end() || start + bytes + next->second->gap <= next->first) return start;
      start = next->second->end() + next->second->gap;
    }
  }
  return 0;
}

Region* Regions::allocate(std::size_t bytes, Memory memory) {
  if ((arena_begin_ == 0 && !map_arena()) || (bytes > largest_poisoned && !host_could_hold(bytes)))
    return nullptr;
  const std::size_t alignment = memory == Memory::heap ? 16 : 512;
  const bool wide = memory != Memory::heap && by_address_.size() < regions_with_wide_gaps;

  for (const std::size_t gap : {wide ? 8 * mib + 4 * bytes : 4 * alignment, 4 * alignment}) {
    const Address room = find_room(gap + alignment + bytes + gap);
    if (room == 0) continue;
    Region& region = add({.begin = round_up(room + gap, alignment),
                          .bytes = bytes,
                          .memory = memory,
                          .is_poisoned = bytes <= largest_poisoned,
                          .gap = gap});
    renew(region);
    cursor_ = region.end() + gap;
    return &region;
  }
  return nullptr;
}

void Regions::release(Region& region) {
  region.state = Region::State::freed;
  region.keeps_address = false;
  region.shadow = {};
  if (region.gap > page_bytes())
    discard(region.begin - region.gap, region.end() + region.gap);
  else
    discard(region.begin, region.end());
  freed_.push_back(&region);
  if (freed_.size() > remembered_frees) forget_oldest_freed();
}

void Regions::forget_oldest_freed() {
  Region& region = *freed_.front();
  freed_.pop_front();
  const auto entry = by_address_.find(region.begin), next = std::next(entry);
  discard(
      entry == by_address_.begin() ? arena_begin_ : std::max(arena_begin_, std::prev(entry)->second->end()),
      next == by_address_.end() ? arena_end_ : std::min(arena_end_, next->first));
  remove(region);
}

Region& Regions::add_variable(Address begin, std::size_t bytes, Memory memory, std::string name) {
  remove_variable(begin);
  // Pinned memory lies among the program's other data.
  const std::size_t gap = memory == Memory::pinned ? 0 : gap_of_variable(bytes);
  Region& region = add({.begin = begin,
                        .bytes = bytes,
                        .memory = memory,
                        .is_variable = true,
                        .name = std::move(name),
                        .gap = gap});
  region.shadow = {region.shadow_words(), true};
  interest.count(begin, bytes, 1);
  has_device_variables_ |= region.is_out_of_hosts_reach();
  return region;
}

void Regions::remove_variable(Address begin) {
  const auto found = by_address_.find(begin);
  if (found == by_address_.end() || !found->second->is_variable) return;
  interest.count(begin, found->second->bytes, -1);
  remove(*found->second);
}

Region& Regions::add(Region region) {
  if (spare_.empty()) spare_.push_back(&all_.emplace_back());
  Region& kept = *spare_.back() = std::move(region);
  spare_.pop_back();
  by_address_[kept.begin] = &kept;
  return kept;
}

void Regions::remove(Region& region) {
  by_address_.erase(region.begin);
  region = {};
  spare_.push_back(&region);
}

std::pair<Address, Address> Regions::vacancy_around(Address address, Address begin, Address end) const {
  const auto next = by_address_.upper_bound(address);
  if (next != by_address_.end()) end = std::min(end, next->first - next->second->gap);
  if (next != by_address_.begin())
    begin = std::max(begin, std::prev(next)->second->end() + std::prev(next)->second->gap);
  return {std::min(begin, address), end};
}

void Regions::each_variable_pointed_to(Address begin, std::size_t bytes,
                                       detail::FunctionRef<void(Region&)> visit) {
  if (!has_device_variables_) return;
  for (Address at = round_up(begin, sizeof(Address)); at + sizeof(Address) <= begin + bytes;
       at += sizeof(Address)) {
    Address pointer = 0;
    std::memcpy(&pointer, memory_at(at), sizeof pointer);
    Region* const region = !interest.in_arena(pointer) && interest.covers(pointer) ? near(pointer) : nullptr;
    if (region != nullptr && region->holds(pointer, 1) && region->is_out_of_hosts_reach()) visit(*region);
  }
}

void Regions::note_addresses_in(Address begin, std::size_t bytes) {
  each_variable_pointed_to(begin, bytes, [](Region& variable) { variable.host_has_address = true; });
}

Region* Regions::near(Address address) {
  const auto next = by_address_.upper_bound(address);
  const auto if_near = [&](Region* region) {
    return region->is_near(address) || (!region->is_variable && interest.in_arena(address)) ? region
                                                                                            : nullptr;
  };
  Region* const before = next == by_address_.begin() ? nullptr : if_near(std::prev(next)->second);
  Region* const after = next == by_address_.end() ? nullptr : if_near(next->second);
  if (before == nullptr || after == nullptr) return before != nullptr ? before : after;
  return before->distance(address) <= after->distance(address) ? before : after;
}

}  // namespace isogrid::check
