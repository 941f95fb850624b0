#pragma once

// Cooperative groups: reductions, scans, invoke_one and copies. Values are combined in the order that a GPU
// combines them, so that sums of floats have its bits.

#include "cuda_pipeline_primitives.h"
#include "isogrid_cc/device/groups/partitions.h"

namespace cooperative_groups {

#define ISOGRID_CC_GROUP_OPERATOR(name, ...)             \
  template <class T>                                     \
  struct name {                                          \
    T operator()(T a, T b) const { return __VA_ARGS__; } \
  };

ISOGRID_CC_GROUP_OPERATOR(plus, a + b)
ISOGRID_CC_GROUP_OPERATOR(less, b < a ? b : a)
ISOGRID_CC_GROUP_OPERATOR(greater, a < b ? b : a)
ISOGRID_CC_GROUP_OPERATOR(bit_and, a& b)
ISOGRID_CC_GROUP_OPERATOR(bit_or, a | b)
ISOGRID_CC_GROUP_OPERATOR(bit_xor, a ^ b)

// --- Scans

template <class T, class Op = plus<T>>
T inclusive_scan(const coalesced_group& group, T value, Op op = {}, ISOGRID_CC_SITE) {
  for (unsigned step = 1; step < group.size(); step *= 2) {
    const T earlier = group.shfl_up(value, step, site);
    if (step <= group.thread_rank()) value = op(value, earlier);
  }
  return value;
}

/// The first thread gets `T{}`, whatever the operator.
template <class T, class Op = plus<T>>
T exclusive_scan(const coalesced_group& group, T value, Op op = {}, ISOGRID_CC_SITE) {
  const T earlier = group.shfl_up(inclusive_scan(group, value, op, site), 1, site);
  return group.thread_rank() == 0 ? T{} : earlier;
}

}  // namespace cooperative_groups

namespace isogrid::cc {

inline cooperative_groups::tile_of_lanes<isogrid::cc::warp_size> whole_warp() {
  return cooperative_groups::tile_of_lanes<isogrid::cc::warp_size>({Members::Kind::lanes, ~0U});
}

/// What the earlier warps of a tile come to, given each thread's scan within its own. `T{}` in the first.
template <unsigned warps, class T, class Op>
T before_this_warp(const T& scanned, Op& op, Site site) {
  WarpValues<T, warps> totals(read_lane(~0U, scanned, isogrid::cc::warp_size - 1, site), site);
  const unsigned own = thread_rank() / isogrid::cc::warp_size % warps;
  for (unsigned step = 1; step < own; step *= 2)
    for (unsigned warp = own - 1; warp >= step; --warp) totals[warp] = op(totals[warp], totals[warp - step]);
  return own == 0 ? T{} : totals[own - 1];
}

}  // namespace isogrid::cc

namespace cooperative_groups {

template <unsigned Size, class T, class Op = plus<T>>
T inclusive_scan(const tile_of_warps<Size>& tile, T value, Op op = {}, ISOGRID_CC_SITE) {
  value = inclusive_scan(isogrid::cc::whole_warp(), value, op, site);
  const T before = isogrid::cc::before_this_warp<Size / isogrid::cc::warp_size>(value, op, site);
  return tile.thread_rank() < isogrid::cc::warp_size ? value : op(value, before);
}

template <unsigned Size, class T, class Op = plus<T>>
T exclusive_scan(const tile_of_warps<Size>& tile, T value, Op op = {}, ISOGRID_CC_SITE) {
  value = inclusive_scan(isogrid::cc::whole_warp(), value, op, site);
  const T before = isogrid::cc::before_this_warp<Size / isogrid::cc::warp_size>(value, op, site);
  value = isogrid::cc::whole_warp().shfl_up(value, 1, site);
  if (isogrid::cc::lane_id() == 0) return before;
  return tile.thread_rank() < isogrid::cc::warp_size ? value : op(value, before);
}

// --- Reductions

template <unsigned Size, class T, class Op>
T reduce(const tile_of_lanes<Size>& tile, T value, Op op, ISOGRID_CC_SITE) {
  for (unsigned step = Size / 2; step > 0; step /= 2) value = op(value, tile.shfl_xor(value, step, site));
  return value;
}

template <class T, class Op>
T reduce(const coalesced_group& group, T value, Op op, ISOGRID_CC_SITE) {
  if (group.size() == isogrid::cc::warp_size) return reduce(isogrid::cc::whole_warp(), value, op, site);
  return group.shfl(inclusive_scan(group, value, op, site), group.size() - 1, site);
}

template <unsigned Size, class T, class Op>
T reduce(const tile_of_warps<Size>& /*tile*/, T value, Op op, ISOGRID_CC_SITE) {
  isogrid::cc::WarpValues<T, Size / isogrid::cc::warp_size> totals(
      reduce(isogrid::cc::whole_warp(), value, op, site), site);
  for (unsigned step = Size / isogrid::cc::warp_size / 2; step > 0; step /= 2)
    for (unsigned warp = 0; warp < step; ++warp) totals[warp] = op(totals[warp], totals[warp + step]);
  return totals[0];
}

template <class Group, class Result, class T, class Op>
void reduce_store_async(const Group& group, Result* result, T value, Op op, ISOGRID_CC_SITE) {
  value = reduce(group, value, op, site);
  if (group.thread_rank() == 0) *result = value;
}

ISOGRID_CC_REFUSED_CALLS("collectives that update an atomic", reduce_update_async, inclusive_scan_update,
                         exclusive_scan_update);

// --- One thread for all

template <class Group, class Function, class... Arguments>
void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

}  // namespace cooperative_groups

namespace isogrid::cc {

/// A group and the place that names it, for a call whose last arguments are a pack.
struct PlacedLanes {
  PlacedLanes(const cooperative_groups::coalesced_group& lanes, Site caller = Site::here())
      : group(lanes), site(caller) {}

  cooperative_groups::coalesced_group group;
  Site site;
};

template <class Group, class Function>
auto from_first_thread(const Group& group, Function function, Site site) {
  using Result = decltype(function());
  struct alignas(Result) Bytes {
    unsigned char bytes[sizeof(Result)];
  } made{};
  if (group.thread_rank() == 0) made = __builtin_bit_cast(Bytes, function());
  return __builtin_bit_cast(Result, group.shfl(made, 0, site));
}

}  // namespace isogrid::cc

namespace cooperative_groups {

template <class Function, class... Arguments>
auto invoke_one_broadcast(isogrid::cc::PlacedLanes lanes, Function&& function, Arguments&&... arguments) {
  const auto call = [&] { return function(static_cast<Arguments&&>(arguments)...); };
  return isogrid::cc::from_first_thread(lanes.group, call, lanes.site);
}

template <unsigned Size, class Function, class... Arguments>
auto invoke_one_broadcast(const tile_of_warps<Size>& tile, Function&& function, Arguments&&... arguments) {
  const auto call = [&] { return function(static_cast<Arguments&&>(arguments)...); };
  return isogrid::cc::from_first_thread(tile, call, isogrid::cc::Site::here());
}

// --- Copies. Each call is a batch, of which each thread copies its share.

template <class Group, class T>
void memcpy_async(const Group& group, T* to, const T* from, size_t bytes) {
  const size_t unit = bytes % 4 == 0 ? 4 : 1;
  const size_t first = bytes / unit * group.thread_rank() / group.size() * unit;
  const size_t end = bytes / unit * (group.thread_rank() + 1) / group.size() * unit;
  if (first < end)
    __pipeline_memcpy_async(reinterpret_cast<char*>(to) + first, reinterpret_cast<const char*>(from) + first,
                            end - first);
  __pipeline_commit();
}

template <class Group, class T>
void memcpy_async(const Group& group, T* to, size_t room, const T* from, size_t count) {
  memcpy_async(group, to, from, min(room, count) * sizeof(T));
}

template <class Group>
void wait(const Group& group, ISOGRID_CC_SITE) {
  __pipeline_wait_prior(0);
  group.sync(site);
}

template <unsigned Stages, class Group>
void wait_prior(const Group& group, ISOGRID_CC_SITE) {
  __pipeline_wait_prior(Stages);
  group.sync(site);
}

}  // namespace cooperative_groups
