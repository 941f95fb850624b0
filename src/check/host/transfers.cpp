#include "check/host/transfers.hpp"

#include <algorithm>

#include "check/checker.hpp"
#include "check/host/accesses.hpp"
#include "check/host/heap.hpp"
#include "check/host/threads.hpp"
#include "check/reports/describe.hpp"
#include "check/reports/faults.hpp"
#include "check/reports/transfer_faults.hpp"

namespace isogrid::check {
namespace {

using detail::engine::TransferSide;
using Claim = TransferSide::Claim;

constexpr int most_gaps_of_a_copy = 16;
constexpr std::size_t bytes_of_a_flag = 8;

Address row_at(const Rows& rows, Index row) {
  return address_of(rows.data) + static_cast<Address>(row * rows.pitch);
}

/// Null for ordinary host memory.
Region* region_at(Address address) {
  Region* const region = checker().regions.near(address);
  return region != nullptr && (interest.in_arena(address) || region->holds(address, 1)) ? region : nullptr;
}

/// For ordinary host memory: a block of the heap, or a variable.
bool check_bounds_on_host(const Access& access) {
  if (const auto block = heap_block_at(access.address)) {
    if (block->is_freed) {
      report_copy_in_freed_host_memory(access, block->begin, block->bytes);
      return false;
    }
    if (access.address + access.bytes <= block->begin + block->bytes) return true;
    report_copy_past_host_memory(access, block->begin, block->bytes, "");
    return false;
  }
  const auto symbol = symbol_at(access.address);
  if (!symbol || access.address + access.bytes <= symbol->begin + symbol->bytes) return true;
  report_copy_past_host_memory(access, symbol->begin, symbol->bytes, demangle(symbol->name));
  return false;
}

bool check_bounds(const Region* region, const Access& access) {
  if (region == nullptr && !interest.in_arena(access.address)) return check_bounds_on_host(access);
  if (region != nullptr && region->state == Region::State::live &&
      region->holds(access.address, access.bytes))
    return true;
  // A copy may well run from registered pages on into ordinary ones.
  if (region != nullptr && region->is_variable && region->memory == Memory::pinned) return true;
  report_stray_transfer(region, access);
  return false;
}

Operation& begin_transfer(Operation::Type type, Stream stream, const Rows& to) {
  Operation& transfer = checker().begin({type, stream, path_of_call()});
  transfer.is_flag_sized = span_of(to) <= bytes_of_a_flag;
  return transfer;
}

/// Checks one side. Returns its region, if it is all within one that is live.
Region* check_rows(const Operation& transfer, const Rows& rows, Use use) {
  const Access whole{address_of(rows.data), span_of(rows), use};
  const Record now{transfer.first, 0, 0, transfer.path, use};
  const Clock clock = transfer.after();
  Timelines& timelines = checker().timelines;
  Region* const region = region_at(whole.address);
  if (!check_bounds(region, whole)) return nullptr;
  if (region == nullptr && rows.count == 1) checker().downloads.check(timelines, whole, now, clock);
  if (region == nullptr || !region->holds(whole.address, whole.bytes)) return nullptr;

  if (!timelines.precedes(region->born, clock)) report_use_before_allocation(*region, whole, now);
  const bool is_dense = rows.pitch == rows.bytes;
  for (Index row = 0; row < (is_dense ? 1 : rows.count); ++row) {
    const Access access =
        is_dense ? whole : Access{row_at(rows, row), static_cast<std::size_t>(rows.bytes), use};
    timelines.clock_of(transfer.stream).join(check_order(*region, access, now, transfer.first, clock));
  }
  return region;
}

/// What was not written before a copy is not written after it. Memory that the host can fill may have been
/// filled unseen.
void hand_on_unwritten(const Region& source, const Rows& from, Region* destination, const Rows& to,
                       Path copy) {
  if (source.host_may_touch()) return;
  const bool reaches_host =
      destination != nullptr ? destination->host_may_touch() : !interest.in_arena(address_of(to.data));
  int gaps_left = reaches_host ? most_gaps_of_a_copy : 0;
  for (Index row = 0; row < to.count && (destination != nullptr || gaps_left > 0); ++row) {
    const std::size_t first = source.shadow_offset(row_at(from, row));
    const std::size_t end = first + static_cast<std::size_t>(to.bytes);
    for (std::size_t gap = source.shadow.end_of_run(first, end, true); gap < end;) {
      const std::size_t bytes = source.shadow.end_of_run(gap, end, false) - gap;
      const Address origin = row_at(from, row) + (gap - first), target = row_at(to, row) + (gap - first);
      if (destination != nullptr) destination->mark_unwritten(target, bytes, source.unwritten_from);
      if (bytes >= word_bytes && gaps_left > 0) {
        --gaps_left;
        checker().copied_gaps.add(target, {bytes, place_in(source, origin), copy, source.unwritten_from});
      }
      gap = source.shadow.end_of_run(gap + bytes, end, true);
    }
  }
}

/// Reports the first bytes that nothing has written. Memory that the host can fill may have been filled
/// unseen.
void check_written(const Region& region, const Rows& rows, Record now) {
  if (region.host_may_touch()) return;
  for (Index row = 0; row < rows.count; ++row) {
    const std::size_t first = region.shadow_offset(row_at(rows, row));
    const std::size_t end = first + static_cast<std::size_t>(rows.bytes);
    const std::size_t gap = region.shadow.end_of_run(first, end, true);
    if (gap == end) continue;
    const std::size_t bytes = region.shadow.end_of_run(gap, end, false) - gap;
    report_unwritten(region, {row_at(rows, row) + (gap - first), bytes, Use::read}, now);
    return;
  }
}

}  // namespace

bool check_side_of_transfer(const TransferSide& side) {
  const Access access{address_of(side.data), side.bytes, side.is_written ? Use::write : Use::read};
  const Region* const region = region_at(access.address);
  if (region == nullptr && side.claim == Claim::device && !interest.in_arena(access.address)) {
    report_host_memory_on_device_side(access);
    return false;
  }
  if (!check_bounds(region, access)) return false;
  if (region == nullptr || side.claim == Claim::symbol) return true;
  if (region->is_out_of_hosts_reach())
    report_transfer_by_hosts_address(*region, access);
  else if (side.claim == Claim::host && !region->host_may_touch())
    report_device_memory_on_host_side(*region, access);
  else if (side.claim == Claim::used_by_host && !region->host_may_touch())
    report_device_memory_used_by_library(*region, access);
  return true;
}

void check_copy(Stream stream, const Rows& from, const Rows& to) {
  if (to.count <= 0 || to.bytes <= 0) return;
  const Operation& copy = begin_transfer(Operation::Type::copy, stream, to);
  const Region* const source = check_rows(copy, from, Use::read);
  Region* const destination = check_rows(copy, to, Use::write);
  checker().copied_gaps.forget(address_of(to.data), span_of(to));
  if (source != nullptr) hand_on_unwritten(*source, from, destination, to, copy.path);
  if (source != nullptr && (destination == nullptr || destination->host_may_touch()))
    checker().regions.note_addresses_in(address_of(from.data), span_of(from));
  if (destination == nullptr && !interest.in_arena(address_of(to.data)))
    checker().downloads.add(to, {copy.first, 0, 0, copy.path, Use::write});
}

void check_fill(Stream stream, const Rows& to) {
  if (to.count > 0 && to.bytes > 0)
    check_rows(begin_transfer(Operation::Type::fill, stream, to), to, Use::write);
}

bool check_operand(Stream stream, const detail::engine::Operand& operand) {
  const Operation& call =
      checker().begin({Operation::Type::library_call, stream, path_of_call(), {}, operand.function});
  const Use use = operand.is_written ? Use::write : Use::read;
  const Record now{call.first, 0, 0, call.path, use};
  return std::ranges::all_of(operand.parts, [&](const Rows& rows) {
    const Access whole{address_of(rows.data), span_of(rows), use};
    const Region* const region = region_at(whole.address);
    if (region == nullptr && !interest.in_arena(whole.address)) {
      report_kernel_in_host_memory(whole, now);
      return false;
    }
    if (region == nullptr || region->state != Region::State::live ||
        !region->holds(whole.address, whole.bytes)) {
      report_stray(region, whole, now);
      return false;
    }
    if (!operand.is_written) check_written(*region, rows, now);
    check_rows(call, rows, use);
    return true;
  });
}

}  // namespace isogrid::check
