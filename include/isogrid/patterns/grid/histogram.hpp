#pragma once

#include "isogrid/chain/image.hpp"
#include "isogrid/chain/masked.hpp"
#include "isogrid/kernel/atomic.hpp"
#include "isogrid/kernel/thread.hpp"

namespace isogrid::detail {

/// Bins of one width, with the edges that NumPy gives them in doubles. Only the last includes its upper edge.
struct Bins {
  int count;
  double low, high, width, per_unit;

  /// -1 for a NaN, or a value outside them all.
  ISOGRID_HD ISOGRID_INLINE int of(double value) const {
    if (!both(value >= low, value <= high)) return -1;
    const auto edge = [&](int bin) {
      return unfused_sum(unfused_product(static_cast<double>(bin), width), low);
    };
    const int guess = min(static_cast<int>(unfused_product(unfused_sum(value, -low), per_unit)), count - 1);
    if (value < edge(guess)) return guess - 1;
    return guess + 1 < count && value >= edge(guess + 1) ? guess + 1 : guess;
  }
};

/// What the values of a channel are first counted in. A byte has a slot of its own, whose bin is found at the
/// end.
template <class T>
struct Slots {
  static constexpr bool by_value = sizeof(T) == 1;

  /// -1 for none.
  ISOGRID_HD ISOGRID_INLINE static int of(T value, const Bins& bins) {
    if constexpr (by_value)
      return static_cast<std::uint8_t>(value);
    else
      return bins.of(static_cast<double>(value));
  }

  ISOGRID_HD ISOGRID_INLINE static int bin_of(int slot, const Bins& bins) {
    return by_value ? bins.of(std::is_signed_v<T> ? static_cast<std::int8_t>(slot) : slot) : slot;
  }
};

/// The counts of a histogram: for each item or for all, for each channel, for each bin.
struct Counts {
  std::byte* first;
  Index item_stride;  ///< In counts, and 0 if all items share theirs.
  bool is_wide;

  ISOGRID_HD ISOGRID_INLINE void add(Index item, Index place, std::uint32_t more) const {
    if (is_wide)
      atomic_add(reinterpret_cast<std::uint64_t*>(first)[item * item_stride + place], more);
    else
      atomic_add(reinterpret_cast<std::uint32_t*>(first)[item * item_stride + place], more);
  }
};

/// The blocks along x share an image, and each counts in shared memory if that has room.
struct CountIntoBins {
  static constexpr int max_threads = 512;

  Bins bins;
  Counts counts;
  Index items;
  int slots;
  /// Of the table, so that lanes do not meet on a counter or a bank: a power of two up to a warp, or 0 for no
  /// table.
  int copies;

  template <class Fusion>
  ISOGRID_HD ISOGRID_INLINE void operator()(Thread& t, const Fusion& fusion) const {
    using Value = Unmasked<typename decltype(fusion.image(0))::Value>;
    using Own = Slots<ChannelOf<Value>>;
    constexpr int channels = channels_of<Value>;
    const Index item = Index{t.block_idx().z} * t.grid_dim().y + t.block_idx().y;
    if (item >= items) return;
    auto* const table = t.dynamic_shared<std::uint32_t>();
    const int thread = t.thread_idx().x;
    for (int i = thread; i < channels * slots * copies; i += max_threads) table[i] = 0;
    t.block().sync();

    const auto add = [&](int c, int slot, std::uint32_t more) {
      if (const int bin = Own::bin_of(slot, bins); bin >= 0)
        counts.add(item, Index{c} * bins.count + bin, more);
    };
    std::uint32_t* const own = table + (thread & max(copies - 1, 0));
    const bool has_table = (Own::by_value && channels <= 4) || copies > 0;
    each_value(t, fusion.image(item), [&](const Masked<Value>& pixel) {
      unrolled<channels>([&](int c) {
        const int slot = Own::of(channel(pixel.value, c), bins);
        if (!pixel.kept || slot < 0) return;
        if (has_table)
          atomic_add(own[(c * slots + slot) * copies], 1);
        else
          add(c, slot, 1);
      });
    });
    t.block().sync();

    for (int i = thread; copies > 0 && i < channels * slots; i += max_threads) {
      std::uint32_t total = 0;
      for (int copy = 0; copy < copies; ++copy) total += table[i * copies + ((copy + thread) & (copies - 1))];
      if (total > 0) add(i / slots, i % slots, total);
    }
  }

  template <class Image, class Visit>
  ISOGRID_HD ISOGRID_INLINE static void each_value(const Thread& t, const Image& image, const Visit& visit) {
    constexpr int run = Image::lineage.in_memory && sizeof(typename Image::Value) == 1 ? 16 : 4;
    const Index across = divide_up(image.cols(), run), stride = Index{t.grid_dim().x} * max_threads;
    if (across == 0) return;
    const Index first = Index{t.block_idx().x} * max_threads + t.thread_idx().x, down = stride / across,
                right = stride % across;
    ISOGRID_NO_UNROLL
    for (Index row = first / across, place = first % across; row < image.rows(); row += down) {
      const Index col = place * run;
      if (col + run <= image.cols() && has_runs(image, {row, col, row, col + run - 1})) {
        const auto values = run_of<run>(image, row, col);
        unrolled<run>([&](int i) { visit(as_masked(values[i])); });
      } else {
        ISOGRID_NO_UNROLL
        for (Index i = col; i < min(col + run, image.cols()); ++i) visit(as_masked(image.at(row, i)));
      }
      place += right;
      if (place >= across) place -= across, ++row;
    }
  }
};

}  // namespace isogrid::detail
