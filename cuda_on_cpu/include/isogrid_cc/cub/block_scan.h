#pragma once

#include "isogrid_cc/cub/block_reduce.h"

namespace cub {

enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

/// Each form takes one value or an array of them from every thread. A last argument receives the block's
/// total, or is a function that the first warp calls with that total, and whose result in the first thread
/// seeds the scan. An exclusive scan with no seed leaves the first result undefined.
template <class T, int width, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int height = 1, int depth = 1,
          int /*architecture*/ = 0>
class BlockScan {
  static constexpr int threads = width * height * depth;
  /// The first warp scans the threads' values, each lane a run of them.
  static constexpr int run = (threads + isogrid::cc::warp_size - 1) / isogrid::cc::warp_size,
                       rakers = (threads + run - 1) / run;

  struct Cells {
    T of_threads[threads];
    T total;
  };

  template <class Op>
  using IfOperator = decltype(void(std::declval<Op&>()(std::declval<T&>(), std::declval<T&>())));
  template <class Seed>
  using IfSeeder = decltype(void(std::declval<Seed&>()(std::declval<T&>())));

 public:
  struct TempStorage : Uninitialized<Cells> {};

  BlockScan() : BlockScan(detail::own_storage<TempStorage>()) {}
  explicit BlockScan(TempStorage& storage) : cells_(storage.Alias()) {}

#define ISOGRID_CC_BLOCK_SCANS(Kind, inclusive, IN, OUT, count, in, out, ...)                 \
  template <__VA_ARGS__ class Op>                                                             \
  void Kind##Scan(IN, OUT, Op op) {                                                           \
    scan<inclusive, false>(in, out, count, op, [](T& total) { return total; });               \
  }                                                                                           \
  template <__VA_ARGS__ class Op, class = IfOperator<Op>>                                     \
  void Kind##Scan(IN, OUT, Op op, T& total) {                                                 \
    Kind##Scan(input, output, op);                                                            \
    total = cells_.total;                                                                     \
  }                                                                                           \
  template <__VA_ARGS__ class Op, class = IfOperator<Op>>                                     \
  void Kind##Scan(IN, OUT, T initial, Op op) {                                                \
    scan<inclusive, true>(in, out, count, op, [&](T&) { return initial; });                   \
  }                                                                                           \
  template <__VA_ARGS__ class Op>                                                             \
  void Kind##Scan(IN, OUT, T initial, Op op, T& total) {                                      \
    Kind##Scan(input, output, initial, op);                                                   \
    total = cells_.total;                                                                     \
  }                                                                                           \
  template <__VA_ARGS__ class Op, class Seed, class = IfOperator<Op>, class = IfSeeder<Seed>> \
  void Kind##Scan(IN, OUT, Op op, Seed& seed) {                                               \
    scan<inclusive, true>(in, out, count, op, seed);                                          \
  }                                                                                           \
  template <__VA_ARGS__ class Seed, class = IfSeeder<Seed>>                                   \
  void Kind##Sum(IN, OUT, Seed& seed) {                                                       \
    Kind##Scan(input, output, Sum(), seed);                                                   \
  }                                                                                           \
  template <__VA_ARGS__ class = void>                                                         \
  void Kind##Sum(IN, OUT, T& total) {                                                         \
    Kind##Sum(input, output);                                                                 \
    total = cells_.total;                                                                     \
  }                                                                                           \
  template <__VA_ARGS__ class = void>                                                         \
  void Kind##Sum(IN, OUT) {                                                                   \
    scan<inclusive, !inclusive>(in, out, count, Sum(), [](T&) { return T{}; });               \
  }

  ISOGRID_CC_BLOCK_SCANS(Inclusive, true, T input, T& output, 1, &input, &output, )
  ISOGRID_CC_BLOCK_SCANS(Exclusive, false, T input, T& output, 1, &input, &output, )
  ISOGRID_CC_BLOCK_SCANS(Inclusive, true, T (&input)[count], T (&output)[count], count, input, output,
                         int count, )
  ISOGRID_CC_BLOCK_SCANS(Exclusive, false, T (&input)[count], T (&output)[count], count, input, output,
                         int count, )

 private:
  template <bool inclusive, bool seeded, class Op, class Seed>
  void scan(T* input, T* output, int count, Op op, Seed&& seed) {
    const auto rank = static_cast<int>(isogrid::cc::thread_rank());
    cells_.of_threads[rank] = detail::fold_items(input, count, op);
    __syncthreads();
    if (rank < rakers) rake<seeded>(rank, op, seed);
    __syncthreads();
    spread<inclusive>(input, output, count, op, cells_.of_threads[rank], seeded || rank > 0);
  }

  /// Replaces each thread's value by what comes before it.
  template <bool seeded, class Op, class Seed>
  void rake(int rank, Op& op, Seed& seed) {
    const detail::Lanes<rakers> lanes;
    T* const values = cells_.of_threads + rank * run;
    const int count = min(run, threads - rank * run);
    const T scanned = lanes.scan(fold(values, count, op), op);
    T before = lanes.previous(scanned), total = lanes.read(scanned, rakers - 1);
    if (rank == 0) cells_.total = total;
    if (seeded) {
      T first = lanes.template read<T>(seed(total), 0);
      before = rank == 0 ? first : T(op(first, before));
    }
    spread<false>(values, values, count, op, before, seeded || rank > 0);
  }

  template <class Op>
  static T fold(T* values, int count, Op& op) {
    T result = values[0];
    for (int item = 1; item < count; ++item) result = op(result, values[item]);
    return result;
  }

  template <bool inclusive, class Op>
  static void spread(T* input, T* output, int count, Op& op, T before, bool has_before) {
    for (int item = 0; item < count; ++item) {
      const T through = has_before || item > 0 ? T(op(before, input[item])) : input[item];
      output[item] = inclusive ? through : before;
      before = through;
    }
  }

  Cells& cells_;
};

}  // namespace cub
