#pragma once

#include "isogrid_cc/cub/warp.h"

namespace cub {

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS
};

namespace detail {

/// The shared memory of a collective that is given none.
template <class Storage>
Storage& own_storage() {
  __shared__ Storage storage;
  return storage;
}

}  // namespace detail

/// The result is valid in the first thread. As in CUB, a barrier must come before the storage is used again,
/// and the checker reports a missing one.
template <class T, int width, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int height = 1,
          int depth = 1, int /*architecture*/ = 0>
class BlockReduce {
  static constexpr int threads = width * height * depth,
                       warps = (threads + isogrid::cc::warp_size - 1) / isogrid::cc::warp_size;

 public:
  struct TempStorage : Uninitialized<T[warps]> {};

  BlockReduce() : BlockReduce(detail::own_storage<TempStorage>()) {}
  explicit BlockReduce(TempStorage& storage) : of_warps_(storage.Alias()) {}

  template <class Op>
  T Reduce(T value, Op op, int valid = threads) {
    const auto rank = static_cast<int>(isogrid::cc::thread_rank());
    const int warp = rank / isogrid::cc::warp_size;
    if (valid > threads) valid = threads;
    value = detail::Lanes<isogrid::cc::warp_size>().reduce(value, op, valid - warp * isogrid::cc::warp_size);
    if (rank % isogrid::cc::warp_size == 0) of_warps_[warp] = value;
    __syncthreads();
    for (int next = 1; rank == 0 && next * isogrid::cc::warp_size < valid; ++next)
      value = op(value, of_warps_[next]);
    return value;
  }
  template <int count, class Op>
  T Reduce(const T (&items)[count], Op op) {
    return Reduce(detail::fold_items(items, count, op), op);
  }

  T Sum(T value, int valid = threads) { return Reduce(value, cub::Sum(), valid); }
  template <int count>
  T Sum(const T (&items)[count]) {
    return Reduce(items, cub::Sum());
  }

 private:
  T* of_warps_;
};

}  // namespace cub
