#include "check/kernel/unwritten.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "check/kernel/launch_watcher.hpp"
#include "engine/poison.hpp"

namespace isogrid::check {
namespace {

using detail::engine::poison_at;
using Read = CarriedPoison::Read;
using Store = CarriedPoison::Store;

/// A longer store is a copy or a fill of a whole struct or array.
constexpr std::size_t widest_result = 16;

CarriedPoison& poison_of(const Thread& thread) { return thread.block->carried_poison[thread.rank]; }

CarriedPoison::ByteCopies& copies_of(CarriedPoison& carried, Address poisoned_byte) {
  return carried.bytes[*memory_at(poisoned_byte) == poison_at(0) ? 0 : 1];
}

bool are_on_one_line(Path one, Path other) {
  // The standard library may call the program's instrumented copy of a template, which is no kernel's work.
  Thread* const thread = std::exchange(current, nullptr);
  const bool result = share_a_line(one, other);
  current = thread;
  return result;
}

/// g++ announces the store of `a = b` before its load, if they are structs.
void look_back_at_store(Thread& thread, Address address, std::size_t bytes) {
  Region* const region = thread.launch->memory.near(address);
  if (region != nullptr && region->state == Region::State::live && region->holds(address, bytes))
    poison_of(thread).store = {{address, bytes, Use::write}, region};
}

/// What a thread holds before its first unwritten read cannot come from that read.
void note_held_values(Thread& thread) {
  const Address frame = address_of(__builtin_frame_address(0));
  if (thread.owns(frame)) poison_of(thread).known.add(frame, thread.stack_begin + thread.stack_bytes - frame);
}

void suspect(CarriedPoison& carried, Path path, CarriedPoison::Tick tick) {
  const auto same = std::ranges::find(carried.suspects, path, &CarriedPoison::Suspect::path);
  if (same != carried.suspects.end())
    same->last = tick;
  else
    carried.suspects.push_back({path, tick});
}

/// Whether the instruction at `path` may have the value of the read at hand.
bool may_reach(const Read& read, Path path) { return read.was_held || are_on_one_line(read.path, path); }

/// Blames the latest read that was no mere copy, or else the latest of all.
void note_use(CarriedPoison& carried, Path path) {
  Read* blamed = nullptr;
  for (Read& read : carried.reads)
    if (read.bytes_not_stored > 0 || may_reach(read, path)) blamed = &read;
  if (blamed == nullptr && !carried.reads.empty()) blamed = &carried.reads.back();
  if (blamed != nullptr && blamed->used_at == 0) blamed->used_at = path;
}

/// Takes the bytes off the latest reads, and marks them as unwritten where they have landed.
void count_as_copied(Thread& thread, const Store& store, Address address, std::size_t bytes) {
  CarriedPoison& carried = poison_of(thread);
  Region& region = *store.region;
  const std::size_t first = region.shadow_offset(address);
  thread.block->shadow_of(region).set_written(first, first + bytes, false);
  if (std::ranges::count(carried.copiers, store.path) == 0) carried.copiers.push_back(store.path);
  for (Address at = address; at < address + bytes; ++at)
    if (std::size_t& left = copies_of(carried, at).not_stored; left > 0) --left;

  for (auto read = carried.reads.rbegin(); bytes > 0 && read != carried.reads.rend(); ++read) {
    const std::size_t copied = std::min(bytes, read->bytes_not_stored);
    if (copied == 0) continue;
    bytes -= copied;
    read->bytes_not_stored -= copied;
    read->was_held = read->was_held || (store.path != 0 && !are_on_one_line(read->path, store.path));
    region.unwritten_from = read->region->unwritten_from != 0 ? read->region->unwritten_from : read->path;
  }
}

/// Real data often holds a byte of poison. If a thread stores more of them than it has read unwritten,
/// nothing tells which were the copies, so all count as written.
void count_byte_as_copied(Thread& thread, const Store& store, Address address) {
  CarriedPoison::ByteCopies& copies = copies_of(poison_of(thread), address);
  if (copies.not_stored > 0) {
    count_as_copied(thread, store, address, 1);
    copies.marked.emplace_back(store.region, address);
    return;
  }
  for (const auto& [region, at] : std::exchange(copies.marked, {})) {
    if (region->state == Region::State::live && region->holds(at, 1))
      thread.block->shadow_of(*region).set_written(region->shadow_offset(at), region->shadow_offset(at) + 1,
                                                   true);
  }
}

/// Arithmetic makes a signaling NaN quiet, and keeps its other bits but for the sign. Under
/// isogrid-cc it gives the one NaN that a GPU makes.
bool is_quieted_poison(Address word) {
  constexpr std::uint32_t sign = 1U << 31U, quiet = 1U << 22U, gpus_nan = 0x7FFF'FFFF;
  std::uint32_t bits = 0;
  std::memcpy(&bits, memory_at(word), sizeof bits);
  return bits == gpus_nan ||
         (bits | sign) == (static_cast<std::uint32_t>(detail::engine::poison_bits) | quiet);
}

/// For a word or less of a store outside the thread's stack.
void settle_piece(Thread& thread, const Store& store, Address address, std::size_t bytes) {
  CarriedPoison& carried = poison_of(thread);
  if (holds_only_poison(address, address + bytes)) {
    if (bytes == word_bytes)
      count_as_copied(thread, store, address, bytes);
    else
      for (Address at = address; at < address + bytes; ++at) count_byte_as_copied(thread, store, at);
  } else if (store.path != 0 && store.access.bytes <= widest_result && !carried.known.has(address, bytes)) {
    if (bytes == word_bytes && is_quieted_poison(address))
      note_use(carried, store.path);
    else
      suspect(carried, store.path, store.tick);
  }
}

/// Where the thread may have used what it copied, or 0.
Path possible_use_of(const Read& read, const CarriedPoison& carried) {
  for (const auto& [path, last] : carried.suspects)
    if (last >= read.first && std::ranges::count(carried.copiers, path) == 0 && may_reach(read, path))
      return path;
  return 0;
}

}  // namespace

void on_unwritten_read(Thread& thread, Region& region, const Access& read, Address last_plain) {
  const Record now = thread.record(read);
  // A buffer that holds nothing at all has no padding.
  const bool may_be_padding = thread.block->shadow_of(region).has_writes();
  if (!may_be_padding || !region.is_poisoned || is_atomic(read.use)) {
    report_unwritten(region, read, now);
    return;
  }
  CarriedPoison& carried = poison_of(thread);
  if (!std::exchange(thread.carries_poison, true)) {
    note_held_values(thread);
    const Address last = last_plain & ~write_mark;
    if (last != last_plain)
      look_back_at_store(thread, last, read.bytes);
    else if (const Region* const other = thread.launch->memory.near(last);
             other != nullptr && other->state == Region::State::live && other->holds(last, read.bytes))
      carried.known.add(last, read.bytes);  // Values narrower than a word cannot be found on a stack.
  }

  ++carried.tick;
  auto same = std::ranges::find(carried.reads, now.path(), &Read::path);
  if (same == carried.reads.end())
    same = carried.reads.insert(same, {now.path(), read, &region, carried.tick});
  same->access = read;
  same->region = &region;
  same->bytes_not_stored += read.bytes;
  std::rotate(same, same + 1, carried.reads.end());
  for (Address at = read.address; at < read.address + read.bytes; ++at) ++copies_of(carried, at).not_stored;
}

void follow_poison(Thread& thread, Region* region, const Access& access) {
  CarriedPoison& carried = poison_of(thread);
  if (writes(access.use) || access.overlaps(carried.store.access)) settle_store(thread);
  if (!writes(access.use)) {
    carried.known.add(access.address, access.bytes);
    return;
  }
  const Path path = region != nullptr ? thread.record(access).path() : 0;
  if (stores(access.use))
    carried.store = {access, region, path, carried.tick};
  else
    suspect(carried, path, carried.tick);  // An atomic's operand is unseen.
}

void settle_store(Thread& thread) {
  CarriedPoison& carried = poison_of(thread);
  const Store store = std::exchange(carried.store, {});
  if (store.region != nullptr && store.region->state != Region::State::live) return;
  const Address end = store.access.address + store.access.bytes;
  for (Address at = store.access.address; at < end; at += word_bytes) {
    const std::size_t bytes = std::min<std::size_t>(word_bytes, end - at);
    if (store.region != nullptr)
      settle_piece(thread, store, at, bytes);
    else if (!carried.reads.empty() && holds_only_poison(at, at + bytes))
      carried.reads.back().went_to_a_local = true;
  }
}

void follow_comparison(Thread& thread, std::size_t bytes, Address return_address) {
  CarriedPoison& carried = poison_of(thread);
  const Path path = extend(thread.path(), return_address);
  const auto is_as_wide = [&](const Read& read) { return read.access.bytes == bytes; };
  if (bytes >= word_bytes)
    note_use(carried, path);
  else if (std::ranges::any_of(carried.reads, is_as_wide))
    suspect(carried, path, carried.tick);  // Real data may well have that value.
}

void report_unwritten_reads(Thread& thread) {
  settle_store(thread);
  CarriedPoison& carried = poison_of(thread);
  for (const Read& read : std::exchange(carried.reads, {})) {
    const bool is_copied = read.bytes_not_stored == 0;
    const Path use = read.used_at != 0 || !is_copied ? read.used_at : possible_use_of(read, carried);
    if (is_copied && use == 0) continue;
    const bool is_certain = read.used_at != 0 || (!is_copied && !read.went_to_a_local);
    report_unwritten(*read.region, read.access, thread.record(read.path, read.access.use),
                     is_certain ? Severity::error : Severity::warning, use);
  }
}

}  // namespace isogrid::check
