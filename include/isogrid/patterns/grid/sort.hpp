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
  static constexpr int digits = 256, threads = digits, warps = threads / warp_size,
                       counted_by_block = 1 << 16;

  /// For a SortEntry of so many bytes. Tiles fit the 64 KiB of shared memory that every GPU has.
  ISOGRID_HD static constexpr int tile_for(Index bytes) { return threads * (bytes <= 8 ? 26 : 12); }

  KeyOrder order;
  Index length, tiles;  ///< Of a row.
  int byte = 0;
  SortedRows keys, values;  ///< With no values, each key's index is its value.
  SortedRows to_keys{}, to_values{};
  Index wanted;  ///< Only so many of each row are stored.
  /// Whether `keys` and `values`, or the other two, are used as SplitRow.
  bool takes_entries = false, gives_entries = false;
  // For rows of several tiles. All start as zeros.
  std::uint64_t* tickets = nullptr;  ///< For each byte.
  std::uint64_t* counts = nullptr;   ///< For each row, byte and digit.
  std::uint64_t* states = nullptr;   ///< For each tile and digit.

  template <bool IsReal, class Bits>
  ISOGRID_HD ISOGRID_INLINE int digit_of(Bits key, int of_byte) const {
    const auto rank = IsReal ? order.rank_of(key) : static_cast<Bits>(key ^ order.sign ^ order.reversal);
    return static_cast<int>(rank >> 8 * of_byte & (digits - 1));
  }
};

/// Before the first pass: how often each digit of each byte occurs in a row.
template <class Bits, bool IsReal>
struct CountDigits {
  static constexpr bool starts_early = true;
  static constexpr int max_threads = RadixPass::threads, bytes = sizeof(Bits);

  RadixPass pass;

  ISOGRID_HD ISOGRID_INLINE void operator()(Thread& t) const {
    constexpr int digits = RadixPass::digits, share = RadixPass::counted_by_block, together = 16;
    auto* const table = t.dynamic_shared<std::uint32_t>();
    const int thread = t.thread_idx().x;
    unrolled<bytes>([&](int byte) { table[byte * digits + thread] = 0; });
    t.block().sync();
    const Index blocks = divide_up(pass.length, share), row = t.block_idx().x / blocks,
                first = t.block_idx().x % blocks * share;
    const Bits* const keys = pass.keys.row<Bits>(row) + first;
    const auto count = static_cast<int>(min(Index{share}, pass.length - first));
    const auto add = [&](Bits key) {
      unrolled<bytes>(
          [&](int byte) { atomic_add(table[byte * digits + pass.digit_of<IsReal>(key, byte)], 1); });
    };
    int next = thread;
    for (; next + (together - 1) * max_threads < count; next += together * max_threads) {
      const auto own = make_run<together>([&](int i) { return keys[next + i * max_threads]; });
      unrolled<together>([&](int i) { add(own[i]); });
    }
    for (; next < count; next += max_threads) add(keys[next]);
    t.block().sync();
    unrolled<bytes>([&](int byte) {
      atomic_add(pass.counts[(row * bytes + byte) * digits + thread], table[byte * digits + thread]);
    });
  }
};

/// A key beside its value, which move with one access.
template <class Bits, class Value>
struct alignas(2 * (sizeof(Bits) > sizeof(Value) ? sizeof(Bits) : sizeof(Value))) SortEntry {
  Bits key;
  Value value;
};

template <class Bits>
struct SortEntry<Bits, void> {
  Bits key;
};

/// Between passes, a row of keys holds the first half of the entries, and its row of values the second. A
/// digit's share of a tile is then one run in memory and not two of half the length, which is a sixth faster.
template <class Entry>
class SplitRow {
 public:
  ISOGRID_HD ISOGRID_INLINE SplitRow(const SortedRows& keys, const SortedRows& values, Index row,
                                     Index length)
      : half_{divide_up(length, 2)}, front_{keys.row<Entry>(row)}, back_{values.row<Entry>(row)} {}

  ISOGRID_HD ISOGRID_INLINE Entry& operator[](Index place) const {
    return place < half_ ? front_[place] : back_[place - half_];
  }

  /// Whether so many entries from `first` on lie in one piece.
  ISOGRID_HD ISOGRID_INLINE bool is_unbroken(Index first, Index count) const {
    return first >= half_ || first + count <= half_;
  }

 private:
  Index half_;
  Entry *front_, *back_;
};

/// The start of a pass's shared memory. A tile of entries follows.
struct alignas(16) RadixMemory {
  Index ticket, warp_sums[RadixPass::warps];
  Index offsets[RadixPass::digits];  ///< From a key's place in the sorted tile to that in its row.
  std::uint32_t starts[RadixPass::warps][RadixPass::digits];
};

/// `Value` is an unsigned integer, or void.
template <class Bits, class Value, bool IsReal>
struct MoveByDigit {
  static constexpr bool starts_early = true, has_values = !std::is_void_v<Value>;
  using Entry = SortEntry<Bits, Value>;

  /// A bound of two blocks' threads caps the registers, so that two blocks run at once.
  static constexpr int max_threads = 2 * RadixPass::threads, digits = RadixPass::digits;
  static constexpr int tile = RadixPass::tile_for(sizeof(Entry)), per_thread = tile / RadixPass::threads;

  RadixPass pass;

  struct Place {
    Index block, row, tile;
    int count;
  };

  ISOGRID_HD ISOGRID_INLINE void operator()(Thread& t) const {
    RadixMemory& shared = *t.dynamic_shared<RadixMemory>();
    unrolled<RadixPass::warps>([&](int i) { shared.starts[i][t.thread_idx().x] = 0; });
    const Index block = block_after_barrier(t, shared);
    const Index row = block < pass.tiles ? 0 : block / pass.tiles, number = block - row * pass.tiles;
    const Place place{block, row, number, static_cast<int>(min(pass.length - number * tile, Index{tile}))};
    // Nearly all tiles are spared the tests for the end and the middle of a row.
    if (place.count == tile && pass.wanted == pass.length &&
        (!pass.takes_entries || given_entries(row).is_unbroken(number * tile, tile)))
      move<true>(t, shared, place);
    else
      move<false>(t, shared, place);
  }

  ISOGRID_HD ISOGRID_INLINE int digit_of(Bits key) const { return pass.digit_of<IsReal>(key, pass.byte); }

  template <bool IsWhole>
  ISOGRID_HD ISOGRID_INLINE void move(Thread& t, RadixMemory& shared, const Place& place) const {
    const Warp warp = t.warp();
    const int thread = t.thread_idx().x;
    // A warp has adjacent keys, and takes them a row of lanes at a time. Those past the end come last, as
    // digit 255.
    const int own_first = thread / warp_size * warp_size * per_thread + warp.lane();
    const Index first = place.tile * tile + own_first;
    const auto is_given = [&](int i) { return IsWhole || own_first + i * warp_size < place.count; };
    const Run<Entry, per_thread> entries = load_entries<IsWhole>(place.row, first, is_given);
    const Index of_row =
        pass.tiles > 1
            ? static_cast<Index>(pass.counts[(place.row * sizeof(Bits) + pass.byte) * digits + thread])
            : 0;
    const auto digit = [&](int i) { return is_given(i) ? digit_of(entries[i].key) : digits - 1; };
    std::uint32_t* const starts = shared.starts[thread / warp_size];
    // The digits are counted first, so that later tiles can look back at this one while it is sorted.
    unrolled<per_thread>([&](int i) {
      if (is_given(i)) atomic_add(starts[digit(i)], 1);
    });
    const Starts own = find_starts(t, shared, place, of_row);

    auto* const sorted = reinterpret_cast<Entry*>(&shared + 1);
    unrolled<per_thread>([&](int i) {
      if (!IsWhole && own_first - warp.lane() + i * warp_size >= place.count) return;
      const std::uint32_t to = place_in_tile<IsWhole>(warp, digit(i), starts);
      if (is_given(i)) sorted[to] = entries[i];
    });
    shared.offsets[thread] =
        own.in_row + (place.tile > 0 ? count_before(place, thread, own.total) : 0) - own.in_tile;
    t.block().sync();
    store_sorted<IsWhole>(thread, shared, place, sorted);
  }

  ISOGRID_HD ISOGRID_INLINE SplitRow<Entry> given_entries(Index row) const {
    return {pass.keys, pass.values, row, pass.length};
  }

  /// A warp's width apart, from `first` on.
  template <bool IsWhole, class IsGiven>
  ISOGRID_HD ISOGRID_INLINE Run<Entry, per_thread> load_entries(Index row, Index first,
                                                                const IsGiven& is_given) const {
    const auto each_given = [&](const auto& load) {
      return make_run<per_thread>([&](int i) { return is_given(i) ? load(i * warp_size) : Entry{}; });
    };
    const Bits* const keys = pass.keys.row<Bits>(row) + first;
    if constexpr (has_values) {
      if (pass.takes_entries) {
        const SplitRow<Entry> given = given_entries(row);
        return each_given([&](int i) { return IsWhole ? (&given[first])[i] : given[first + i]; });
      }
      const Value* const values =
          pass.values.first != nullptr ? pass.values.row<Value>(row) + first : nullptr;
      return each_given([&](int i) {
        return Entry{keys[i], values != nullptr ? values[i] : static_cast<Value>(first + i)};
      });
    } else {
      return each_given([&](int i) { return Entry{keys[i]}; });
    }
  }

  template <bool IsWhole>
  ISOGRID_HD ISOGRID_INLINE void store_sorted(int thread, const RadixMemory& shared, const Place& place,
                                              const Entry* sorted) const {
    const auto each_wanted = [&](const auto& store) {
      unrolled<per_thread>([&](int i) {
        const int taken = thread + i * RadixPass::threads;
        if (!IsWhole && taken >= place.count) return;
        const Entry entry = sorted[taken];
        const Index to = shared.offsets[digit_of(entry.key)] + taken;
        if (IsWhole || to < pass.wanted) store(to, entry);
      });
    };
    if (has_values && pass.gives_entries) {
      const SplitRow<Entry> entries{pass.to_keys, pass.to_values, place.row, pass.length};
      each_wanted([&](Index to, const Entry& entry) { entries[to] = entry; });
      return;
    }
    each_wanted([&](Index to, const Entry& entry) {
      if (!has_values || pass.to_keys.first != nullptr) pass.to_keys.row<Bits>(place.row)[to] = entry.key;
      if constexpr (has_values) pass.to_values.row<Value>(place.row)[to] = entry.value;
    });
  }

  /// Of the keys whose digit is a thread's number.
  struct Starts {
    Index in_row;
    std::uint32_t in_tile, total;
  };

  /// Turns each warp's counts into where its keys start in the sorted tile, and tells the later tiles.
  /// `of_row` is the count of the thread's digit in a row of several tiles.
  ISOGRID_HD ISOGRID_INLINE Starts find_starts(Thread& t, RadixMemory& shared, const Place& place,
                                               Index of_row) const {
    constexpr int tile_bits = 16;
    const int digit = t.thread_idx().x;
    t.block().sync();
    std::uint32_t total = 0;
    unrolled<RadixPass::warps>([&](int i) { total += shared.starts[i][digit]; });
    if (pass.tiles > 1) publish(place.block, digit, total, /*inclusive=*/place.tile == 0);
    // One scan serves for the tile and for the row.
    const Index both = sum_before_thread(t, (pass.tiles > 1 ? of_row : total) << tile_bits | total, shared);
    const auto start = static_cast<std::uint32_t>(both & ((1 << tile_bits) - 1));
    std::uint32_t next = start;
    unrolled<RadixPass::warps>([&](int i) {
      const std::uint32_t count = shared.starts[i][digit];
      shared.starts[i][digit] = next;
      next += count;
    });
    t.block().sync();
    return {both >> tile_bits, start, total};
  }

  /// Tiles that wait for earlier ones are handed out in the order in which their blocks start.
  ISOGRID_HD ISOGRID_INLINE Index block_after_barrier(Thread& t, RadixMemory& shared) const {
    if (pass.tiles > 1) return take_ticket(t, pass.tickets[pass.byte], shared.ticket);
    t.block().sync();
    return t.block_idx().x;
  }

  /// `next` has the place of the warp's next key for each digit, and is moved on.
  template <bool IsWhole>
  ISOGRID_HD ISOGRID_INLINE static std::uint32_t place_in_tile(const Warp& warp, int digit,
                                                               std::uint32_t* next) {
    // Eight votes are quicker than one match of many different values.
    std::uint32_t peers = ~0U;
    unrolled<8>([&](int bit) { peers &= lanes_that_agree<IsWhole>(warp, digit, 1 << bit); });
    const std::uint32_t place = next[digit] + popcount(peers & ((1U << warp.lane()) - 1));
    warp.sync();
    if (peers >> warp.lane() == 1) next[digit] = place + 1;
    warp.sync();
    return place;
  }

  /// On that bit of their digits.
  template <bool IsWhole>
  ISOGRID_HD ISOGRID_INLINE static std::uint32_t lanes_that_agree(const Warp& warp, int digit, int bit) {
#if defined(__CUDA_ARCH__) && !defined(__ISOGRID_CC__)
    // From the lines below, nvcc makes three times the instructions. Beside the tests of a partial tile, this
    // form can leave ptxas short of predicates.
    if constexpr (IsWhole) {
      std::uint32_t lanes = 0;
      asm volatile(
          "{ .reg .pred is_set; .reg .b32 own; and.b32 own, %1, %2; setp.ne.b32 is_set, own, 0;"
          "  vote.sync.ballot.b32 %0, is_set, -1; @!is_set not.b32 %0, %0; }"
          : "=r"(lanes)
          : "r"(digit), "r"(bit));
      return lanes;
    }
#endif
    const std::uint32_t voters = warp.ballot((digit & bit) != 0);
    return (digit & bit) != 0 ? voters : ~voters;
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
  ISOGRID_HD ISOGRID_INLINE Index count_before(const Place& place, int digit, std::uint32_t own) const {
    std::uint64_t before = 0;
    for (Index earlier = place.block - 1;;) {
      const std::uint64_t state = atomic_load(pass.states[earlier * digits + digit]);
      if (static_cast<int>(state >> 57) != pass.byte + 1) continue;
      before += state << 8 >> 8;
      if ((state >> 56 & 1) != 0) break;
      --earlier;
    }
    publish(place.block, digit, before + own, /*inclusive=*/true);
    return static_cast<Index>(before);
  }
};

}  // namespace isogrid::detail
