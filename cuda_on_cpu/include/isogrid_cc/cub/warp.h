#pragma once

// WarpReduce and WarpScan. They combine values in CUB's order, so that sums of floats have its bits.

#include "isogrid_cc/cub/basics.h"

namespace cub {
namespace detail {

/// The lanes of a logical warp. One whose size is no power of two is the start of a real one.
template <int size>
struct Lanes {
  static_assert(size >= 1 && size <= isogrid::cc::warp_size,
                "isogrid-cc: a logical warp has 1 to 32 threads");
  static constexpr unsigned stride = (size & (size - 1)) == 0 ? size : isogrid::cc::warp_size;

  unsigned first = isogrid::cc::lane_id() / stride * stride;
  int rank = static_cast<int>(isogrid::cc::lane_id() - first);
  unsigned mask = ~0U >> (isogrid::cc::warp_size - size) << first;

  template <class T>
  T read(const T& value, int from) const {
    return isogrid::cc::read_lane(mask, value, first + static_cast<unsigned>(from),
                                  isogrid::cc::Site::here());
  }

  /// Of this rank's value and those after it, short of `end`.
  template <class T, class Op>
  T reduce(T value, Op& op, int end) const {
    for (int step = 1; step < size; step *= 2) {
      const bool has_partner = rank + step < end && rank + step < size;
      T later = read(value, has_partner ? rank + step : rank);
      if (has_partner) value = op(value, later);
    }
    return value;
  }

  template <class T, class Op>
  T scan(T value, Op& op) const {
    for (int step = 1; step < size; step *= 2) {
      T earlier = read(value, rank >= step ? rank - step : rank);
      if (rank >= step) value = op(earlier, value);
    }
    return value;
  }

  /// The first keeps its own.
  template <class T>
  T previous(const T& value) const {
    return read(value, rank > 0 ? rank - 1 : 0);
  }
};

}  // namespace detail

/// The result is valid in the first lane, or in the first of each segment.
template <class T, int size = isogrid::cc::warp_size, int /*architecture*/ = 0>
class WarpReduce {
 public:
  struct TempStorage {};

  explicit WarpReduce(TempStorage& /*storage*/) {}

  template <class Op>
  T Reduce(T value, Op op, int valid = size) {
    return lanes_.reduce(value, op, valid);
  }
  template <int count, class Op>
  T Reduce(const T (&items)[count], Op op) {
    return Reduce(detail::fold_items(items, count, op), op);
  }

  T Sum(T value, int valid = size) { return Reduce(value, cub::Sum(), valid); }
  template <int count>
  T Sum(const T (&items)[count]) {
    return Reduce(items, cub::Sum());
  }
  T Min(T value, int valid = size) { return Reduce(value, cub::Min(), valid); }
  T Max(T value, int valid = size) { return Reduce(value, cub::Max(), valid); }

  template <class Op, class Flag>
  T HeadSegmentedReduce(T value, Flag head, Op op) {
    return up_to_first_of(ranks_with(head) >> 1, value, op);
  }
  template <class Op, class Flag>
  T TailSegmentedReduce(T value, Flag tail, Op op) {
    return up_to_first_of(ranks_with(tail), value, op);
  }
  template <class Flag>
  T HeadSegmentedSum(T value, Flag head) {
    return HeadSegmentedReduce(value, head, cub::Sum());
  }
  template <class Flag>
  T TailSegmentedSum(T value, Flag tail) {
    return TailSegmentedReduce(value, tail, cub::Sum());
  }

 private:
  unsigned ranks_with(bool flag) const { return __ballot_sync(lanes_.mask, flag) >> lanes_.first; }

  template <class Op>
  T up_to_first_of(unsigned tails, T value, Op op) const {
    const int length = __ffs(static_cast<int>((tails | 1U << (size - 1)) >> lanes_.rank));
    return lanes_.reduce(value, op, lanes_.rank + length);
  }

  detail::Lanes<size> lanes_;
};

/// An exclusive scan with no initial value leaves the first lane's result undefined.
template <class T, int size = isogrid::cc::warp_size, int /*architecture*/ = 0>
class WarpScan {
 public:
  struct TempStorage {};

  explicit WarpScan(TempStorage& /*storage*/) {}

  T Broadcast(T value, unsigned rank) { return lanes_.read(value, static_cast<int>(rank)); }

  template <class Op>
  void Scan(T value, T& inclusive, T& exclusive, Op op) {
    const T scanned = lanes_.scan(value, op);
    exclusive = lanes_.previous(scanned);
    inclusive = scanned;
  }
  template <class Op>
  void Scan(T value, T& inclusive, T& exclusive, T initial, Op op) {
    const T scanned = op(initial, lanes_.scan(value, op)), before = lanes_.previous(scanned);
    exclusive = lanes_.rank == 0 ? initial : before;
    inclusive = scanned;
  }

  template <class Op>
  void InclusiveScan(T value, T& result, Op op) {
    result = lanes_.scan(value, op);
  }
  template <class Op>
  auto InclusiveScan(T value, T& result, Op op, T& total) -> decltype(void(op(value, value))) {
    InclusiveScan(value, result, op);
    total = Broadcast(result, size - 1);
  }
  template <class Op>
  auto InclusiveScan(T value, T& result, T initial, Op op) -> decltype(void(op(value, value))) {
    result = op(initial, lanes_.scan(value, op));
  }
  template <class Op>
  void InclusiveScan(T value, T& result, T initial, Op op, T& total) {
    InclusiveScan(value, result, op, total);
    result = op(initial, result);
  }

  template <class Op>
  void ExclusiveScan(T value, T& result, Op op) {
    Scan(value, value, result, op);
  }
  template <class Op>
  auto ExclusiveScan(T value, T& result, Op op, T& total) -> decltype(void(op(value, value))) {
    Scan(value, value, result, op);
    total = Broadcast(value, size - 1);
  }
  template <class Op>
  auto ExclusiveScan(T value, T& result, T initial, Op op) -> decltype(void(op(value, value))) {
    Scan(value, value, result, initial, op);
  }
  template <class Op>
  void ExclusiveScan(T value, T& result, T initial, Op op, T& total) {
    ExclusiveScan(value, result, op, total);
    result = lanes_.rank == 0 ? initial : T(op(initial, result));
  }

  void InclusiveSum(T value, T& result) { InclusiveScan(value, result, Sum()); }
  void InclusiveSum(T value, T& result, T& total) { InclusiveScan(value, result, Sum(), total); }
  void ExclusiveSum(T value, T& result) { ExclusiveScan(value, result, T{}, Sum()); }
  void ExclusiveSum(T value, T& result, T& total) { ExclusiveScan(value, result, T{}, Sum(), total); }

 private:
  detail::Lanes<size> lanes_;
};

}  // namespace cub
