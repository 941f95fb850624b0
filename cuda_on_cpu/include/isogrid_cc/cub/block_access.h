#pragma once

// BlockLoad and BlockStore. Where CUB's algorithm goes through shared memory these do too, with the same
// waits, so that the checker reports a missing barrier before the storage is used again.

#include "isogrid_cc/cub/block_reduce.h"

namespace cub {

enum BlockLoadAlgorithm {
  BLOCK_LOAD_DIRECT,
  BLOCK_LOAD_STRIPED,
  BLOCK_LOAD_VECTORIZE,
  BLOCK_LOAD_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};
enum BlockStoreAlgorithm {
  BLOCK_STORE_DIRECT,
  BLOCK_STORE_STRIPED,
  BLOCK_STORE_VECTORIZE,
  BLOCK_STORE_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

namespace detail {

/// Where a thread's items lie in a block's tile.
struct Arrangement {
  int first;
  int step;

  static Arrangement blocked(int rank, int count) { return {rank * count, 1}; }
  static Arrangement striped(int rank, int threads) { return {rank, threads}; }
  static Arrangement warp_striped(int rank, int count) {
    return {rank / isogrid::cc::warp_size * isogrid::cc::warp_size * count + rank % isogrid::cc::warp_size,
            isogrid::cc::warp_size};
  }

  template <class Input, class T, int count>
  void load(Input tile, T (&items)[count], int valid = std::numeric_limits<int>::max()) const {
    for (int item = 0; item < count && first + item * step < valid; ++item)
      items[item] = tile[first + item * step];
  }
  template <class Input, class T, int count, class Default>
  void load(Input tile, T (&items)[count], int valid, Default beyond) const {
    for (T& item : items) item = beyond;
    load(tile, items, valid);
  }
  template <class Output, class T, int count>
  void store(Output tile, T (&items)[count], int valid = std::numeric_limits<int>::max()) const {
    for (int item = 0; item < count && first + item * step < valid; ++item)
      tile[first + item * step] = items[item];
  }
};

/// The two enumerations agree, so it takes a value of either.
template <class T, int threads, int count, int algorithm>
class BlockAccess {
  static constexpr bool by_block = algorithm == BLOCK_LOAD_TRANSPOSE,
                        by_warp = algorithm == BLOCK_LOAD_WARP_TRANSPOSE;

 public:
  struct TempStorage : Uninitialized<T[by_block || by_warp ? threads * count : 1]> {};

  BlockAccess() : BlockAccess(own_storage<TempStorage>()) {}
  explicit BlockAccess(TempStorage& storage) : tile_(storage.Alias()) {}

 protected:
  static int rank() { return static_cast<int>(isogrid::cc::thread_rank()); }
  static Arrangement in_threads() { return Arrangement::blocked(rank(), count); }
  static Arrangement in_memory() {
    if (by_warp) return Arrangement::warp_striped(rank(), count);
    return by_block || algorithm == BLOCK_LOAD_STRIPED ? Arrangement::striped(rank(), threads) : in_threads();
  }

  void rearrange(T (&items)[count], Arrangement from, Arrangement to) {
    if (!by_block && !by_warp) return;
    from.store(tile_, items);
    by_block ? __syncthreads() : __syncwarp();
    to.load(tile_, items);
  }

 private:
  T* tile_;
};

}  // namespace detail

template <class T, int width, int count, BlockLoadAlgorithm algorithm = BLOCK_LOAD_DIRECT, int height = 1,
          int depth = 1, int /*architecture*/ = 0>
struct BlockLoad : detail::BlockAccess<T, width * height * depth, count, algorithm> {
  using BlockLoad::BlockAccess::BlockAccess;

  /// The rest may be how many items are valid, and then what to give for the others.
  template <class Input, class... Rest>
  void Load(Input tile, T (&items)[count], Rest... rest) {
    this->in_memory().load(tile, items, rest...);
    this->rearrange(items, this->in_memory(), this->in_threads());
  }
};

template <class T, int width, int count, BlockStoreAlgorithm algorithm = BLOCK_STORE_DIRECT, int height = 1,
          int depth = 1, int /*architecture*/ = 0>
struct BlockStore : detail::BlockAccess<T, width * height * depth, count, algorithm> {
  using BlockStore::BlockAccess::BlockAccess;

  template <class Output, class... Valid>
  void Store(Output tile, T (&items)[count], Valid... valid) {
    this->rearrange(items, this->in_threads(), this->in_memory());
    this->in_memory().store(tile, items, valid...);
  }
};

#define ISOGRID_CC_DIRECT(name, verb, arrangement, size, ...)                \
  template <__VA_ARGS__ class Tile, class T, int count, class... Rest>       \
  void name(int rank, Tile tile, T(&items)[count], Rest... rest) {           \
    detail::Arrangement::arrangement(rank, size).verb(tile, items, rest...); \
  }

ISOGRID_CC_DIRECT(LoadDirectBlocked, load, blocked, count, )
ISOGRID_CC_DIRECT(LoadDirectBlockedVectorized, load, blocked, count, )
ISOGRID_CC_DIRECT(LoadDirectStriped, load, striped, threads, int threads, )
ISOGRID_CC_DIRECT(LoadDirectWarpStriped, load, warp_striped, count, )
ISOGRID_CC_DIRECT(StoreDirectBlocked, store, blocked, count, )
ISOGRID_CC_DIRECT(StoreDirectBlockedVectorized, store, blocked, count, )
ISOGRID_CC_DIRECT(StoreDirectStriped, store, striped, threads, int threads, )
ISOGRID_CC_DIRECT(StoreDirectWarpStriped, store, warp_striped, count, )

}  // namespace cub
