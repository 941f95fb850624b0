#pragma once

#include "isogrid/patterns/grid/look_back.hpp"

// A stable radix sort of each row, from the least significant byte on. A pass is one launch, as in Adinets
// and Merrill, "Onesweep: A Faster Least Significant Digit Radix Sort for GPUs" (2022).
namespace isogrid::detail {

/// Maps the bits of a key to an unsigned integer that sorts as the key should. Zeros of either sign are
/// equal, and NaNs are equal and above all else.
struct KeyOrder {
  std::uint64_t sign;      ///< The sign bit, or 0.
  std::uint64_t infinity;  ///< 0 for an integer.
  std::uint64_t reversal;  ///< All bits, for descending order.

  template <class Bits>
  ISOGRID_HD ISOGRID_INLINE Bits rank_of(Bits key) const {
    const auto top = static_cast<Bits>(sign), magnitude = static_cast<Bits>(key & ~top);
    auto rank = static_cast<Bits>(key ^ top);
    if (infinity != 0) {
      rank = static_cast<Bits>((key & top) != 0 ? top - magnitude : rank);
      rank = magnitude > static_cast<Bits>(infinity) ? static_cast<Bits>(~Bits{}) : rank;
    }
    return static_cast<Bits>(rank ^ static_cast<Bits>(reversal));
  }
};

/// Aligned rows of any type. Null if there are none.
struct SortedRows {
  std::byte* first = nullptr;
  Index pitch = 0;

  template <class T>
  ISOGRID_HD ISOGRID_INLINE T* row(Index number) const {
    return reinterpret_cast<T*>(first + number * pitch);
  }
};

struct RadixPass {
  static constexpr int digits = 256, threads = digits, warps = threads / warp_size, per_thread = 16,
                       tile = threads * per_thread;

  KeyOrder order;
  Index length, tiles;  ///< Of a row.
  int byte;
  SortedRows keys, values;  ///< With no values, each key's index is its value.
  SortedRows to_keys, to_values;
  Index wanted;  ///< Only so many of each row are stored.
  // For rows of several tiles. All start as zeros.
  std::uint64_t* tickets;  ///< For each byte.
  std::uint64_t* counts;   ///< For each row, byte and digit.
  std::uint64_t* states;   ///< For each tile and digit.

  template <class Bits>
  ISOGRID_HD ISOGRID_INLINE int digit_of(Bits key, int of_byte) const {
    return static_cast<int>(order.rank_of(key) >> 8 * of_byte & (digits - 1));
  }
};

/// Before the first pass: how often each digit of each byte occurs in a row.
template <class Bits>
struct CountDigits {
  static constexpr bool starts_early = true;
  static constexpr int max_threads = RadixPass::threads, bytes = sizeof(Bits), tiles_for_block = 16;

  RadixPass pass;

  ISOGRID_HD ISOGRID_INLINE void operator()(Thread& t) const {
    constexpr int digits = RadixPass::digits, together = 8;
    constexpr Index share = Index{tiles_for_block} * RadixPass::tile;
    auto* const table = t.dynamic_shared<std::uint32_t>();
    const int thread = t.thread_idx().x;
    unrolled<bytes>([&](int byte) { table[byte * digits + thread] = 0; });
    t.block().sync();
    const Index blocks = divide_up(pass.tiles, tiles_for_block), row = t.block_idx().x / blocks,
                first = t.block_idx().x % blocks * share;
    const Bits* const keys = pass.keys.row<Bits>(row) + first;
    const auto count = static_cast<int>(min(share, pass.length - first));
    for (int done = thread; done < count; done += together * max_threads) {
      const auto own =
          make_run<together>([&](int i) { return keys[min(done + i * max_threads, count - 1)]; });
      unrolled<together>([&](int i) {
        if (done + i * max_threads < count)
          unrolled<bytes>(
              [&](int byte) { atomic_add(table[byte * digits + pass.digit_of(own[i], byte)], 1); });
      });
    }
    t.block().sync();
    unrolled<bytes>([&](int byte) {
      atomic_add(pass.counts[(row * bytes + byte) * digits + thread], table[byte * digits + thread]);
    });
  }
};

/// The start of a pass's shared memory. A tile of keys or of values follows.
struct RadixMemory {
  Index ticket, warp_sums[RadixPass::warps];
  Index offsets[RadixPass::digits];  ///< From a key's place in the sorted tile to that in its row.
  std::uint32_t starts[RadixPass::warps][RadixPass::digits];
};

/// `Value` is an unsigned integer, or void.
template <class Bits, class Value>
struct MoveByDigit {
  static constexpr bool starts_early = true;
  /// A bound of four blocks' threads caps the registers, so that four blocks run at once. Larger items need
  /// more registers than that.
  static constexpr int max_threads =
      (sizeof(Bits) <= 4 && !std::same_as<Value, std::uint64_t> ? 4 : 1) * RadixPass::threads;
  static constexpr int per_thread = RadixPass::per_thread, digits = RadixPass::digits;

  RadixPass pass;

  ISOGRID_HD ISOGRID_INLINE void operator()(Thread& t) const {
    RadixMemory& shared = *t.dynamic_shared<RadixMemory>();
    const Warp warp = t.warp();
    const int thread = t.thread_idx().x;
    unrolled<RadixPass::warps>([&](int i) { shared.starts[i][thread] = 0; });
    const Index block = block_after_barrier(t, shared);
    const Index row = block < pass.tiles ? 0 : block / pass.tiles, tile = block - row * pass.tiles,
                first = tile * RadixPass::tile;
    const auto count = static_cast<int>(min(pass.length - first, Index{RadixPass::tile}));

    // A warp has adjacent keys, and takes them a row of lanes at a time. Those past the end come last, as
    // digit 255.
    const int own_first = thread / warp_size * warp_size * per_thread + warp.lane();
    const auto given = [&](int i) { return own_first + i * warp_size; };
    const auto keys = make_run<per_thread>(
        [&](int i) { return pass.keys.row<Bits>(row)[first + min(given(i), count - 1)]; });
    const auto digit = [&](int i) {
      return given(i) < count ? pass.digit_of(keys[i], pass.byte) : digits - 1;
    };
    std::uint32_t* const starts = shared.starts[thread / warp_size];
    auto places = make_run<per_thread>(
        [&](int i) { return given(i) - warp.lane() < count ? rank_in_warp(warp, digit(i), starts) : 0; });
    t.block().sync();

    std::uint32_t total = 0;
    const auto of_warps = make_run<RadixPass::warps>(
        [&](int i) { return (total += shared.starts[i][thread]) - shared.starts[i][thread]; });
    if (pass.tiles > 1) publish(block, thread, total, /*inclusive=*/tile == 0);
    // One scan serves for the tile and for the row.
    constexpr int tile_bits = 16;
    const Index in_row =
        pass.tiles > 1 ? static_cast<Index>(pass.counts[(row * sizeof(Bits) + pass.byte) * digits + thread])
                       : total;
    const Index both_starts = sum_before_thread(t, in_row << tile_bits | total, shared);
    const auto start = static_cast<std::uint32_t>(both_starts & ((1 << tile_bits) - 1));
    unrolled<RadixPass::warps>([&](int i) { shared.starts[i][thread] = start + of_warps[i]; });
    t.block().sync();

    auto* const sorted_keys = reinterpret_cast<Bits*>(&shared + 1);
    unrolled<per_thread>([&](int i) {
      places[i] += starts[digit(i)];
      if (given(i) < count) sorted_keys[places[i]] = keys[i];
    });
    shared.offsets[thread] =
        (both_starts >> tile_bits) + (tile > 0 ? count_before(block, thread, total) : 0) - start;
    t.block().sync();

    const auto taken = [&](int i) { return thread + i * RadixPass::threads; };
    const auto store = [&]<class T>(const SortedRows& to, int i, int of_digit, T value) {
      if (const Index place = shared.offsets[of_digit] + taken(i); to.first != nullptr && place < pass.wanted)
        to.row<T>(row)[place] = value;
    };
    [[maybe_unused]] const auto sorted_digits = make_run<per_thread>([&](int i) {
      if (taken(i) >= count) return std::uint8_t{};
      const Bits key = sorted_keys[taken(i)];
      const int own = pass.digit_of(key, pass.byte);
      store(pass.to_keys, i, own, key);
      return static_cast<std::uint8_t>(own);
    });
    if constexpr (!std::is_void_v<Value>) {
      const auto values = make_run<per_thread>([&](int i) {
        const Index index = first + min(given(i), count - 1);
        return pass.values.first != nullptr ? pass.values.row<Value>(row)[index] : static_cast<Value>(index);
      });
      t.block().sync();
      auto* const sorted_values = reinterpret_cast<Value*>(&shared + 1);
      unrolled<per_thread>([&](int i) {
        if (given(i) < count) sorted_values[places[i]] = values[i];
      });
      t.block().sync();
      unrolled<per_thread>([&](int i) {
        if (taken(i) < count) store(pass.to_values, i, sorted_digits[i], sorted_values[taken(i)]);
      });
    }
  }

  /// Tiles that wait for earlier ones are handed out in the order in which their blocks start.
  ISOGRID_HD ISOGRID_INLINE Index block_after_barrier(Thread& t, RadixMemory& shared) const {
    if (pass.tiles > 1) return take_ticket(t, pass.tickets[pass.byte], shared.ticket);
    t.block().sync();
    return t.block_idx().x;
  }

  /// The number of the warp's keys with that digit so far, which `counts` keeps.
  ISOGRID_HD ISOGRID_INLINE static std::uint32_t rank_in_warp(const Warp& warp, int digit,
                                                              std::uint32_t* counts) {
    // Eight votes are quicker than one match of many different values.
    std::uint32_t peers = ~0U;
    unrolled<8>([&](int bit) {
      const bool is_set = (digit >> bit & 1) != 0;
      const std::uint32_t voters = warp.ballot(is_set);
      peers &= is_set ? voters : ~voters;
    });
    const auto below = static_cast<std::uint32_t>(popcount(peers & ((1U << warp.lane()) - 1)));
    const std::uint32_t before = below == 0 ? atomic_add(counts[digit], popcount(peers)) : 0;
    return warp.shuffle(before, lowest_bit(peers)) + below;
  }

  ISOGRID_HD ISOGRID_INLINE static Index sum_before_thread(const Thread& t, Index own, RadixMemory& shared) {
    const int warp = t.thread_idx().x / warp_size;
    Index sum = sum_through_lane(t.warp(), own);
    if (t.warp().lane() == warp_size - 1) shared.warp_sums[warp] = sum;
    t.block().sync();
    for (int i = 0; i < warp; ++i) sum += shared.warp_sums[i];
    return sum - own;
  }

  // A state's top byte tells the pass, so that all the passes share the states, and whether it counts the
  // tiles before too.

  ISOGRID_HD ISOGRID_INLINE void publish(Index block, int digit, std::uint64_t count, bool inclusive) const {
    atomic_store(pass.states[block * digits + digit],
                 static_cast<std::uint64_t>(2 * pass.byte + (inclusive ? 3 : 2)) << 56 | count);
  }

  /// Of the keys with that digit in the row's earlier tiles.
  ISOGRID_HD ISOGRID_INLINE Index count_before(Index block, int digit, std::uint32_t own) const {
    std::uint64_t before = 0;
    for (Index earlier = block - 1;;) {
      const std::uint64_t state = atomic_load(pass.states[earlier * digits + digit]);
      if (static_cast<int>(state >> 57) != pass.byte + 1) continue;
      before += state << 8 >> 8;
      if ((state >> 56 & 1) != 0) break;
      --earlier;
    }
    publish(block, digit, before + own, /*inclusive=*/true);
    return static_cast<Index>(before);
  }
};

}  // namespace isogrid::detail
