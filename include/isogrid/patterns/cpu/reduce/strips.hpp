#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <type_traits>
#include <utility>

#include "isogrid/chain/cpu_planes.hpp"
#include "isogrid/chain/cpu_strip.hpp"
#include "isogrid/ops/folds/moments.hpp"
#include "isogrid/patterns/cpu/passes.hpp"
#include "isogrid/patterns/cpu/scratch.hpp"
#include "isogrid/patterns/reduction.hpp"

// A reduction computes each strip of its chain once, and every fold then passes over it in L1. The folds'
// loops thus depend on the type of the values alone, and not on the chain.
namespace isogrid::detail {

/// The `values` of a fold, as planes that are `plane_stride` apart.
template <class T, bool masked, bool skips_nans = false>
struct StripValues {
  using Channel = ChannelOf<T>;

  const std::byte* planes;
  const std::uint8_t* flags;

  ISOGRID_HD ISOGRID_INLINE T operator[](int i) const {
    if constexpr (PixelTraits<T>::is_vec)
      return make_pixel<T>([&](int c) { return channel(c)[i]; });
    else
      return load<T>(planes + i * Index{sizeof(T)});
  }

  ISOGRID_HD ISOGRID_INLINE bool kept([[maybe_unused]] int i) const {
    bool counts = true;
    if constexpr (masked) counts = flags[i] != 0;
    if constexpr (skips_nans) counts = both(counts, !is_nan((*this)[i]));
    return counts;
  }

  ISOGRID_HD ISOGRID_INLINE StripValues<Channel, masked> channel(int c) const {
    return {planes + c * Index{plane_stride * sizeof(Channel)}, flags};
  }

  ISOGRID_HD ISOGRID_INLINE StripValues<T, masked, true> without_nans() const { return {planes, flags}; }
};

/// Prefetches the start of a later strip, on the guess that a walk through memory keeps its stride. That sets
/// off the processor's own prefetcher, which stops at each page; asking for whole strips is slower on Zen 4.
class ReadAhead {
 public:
  ISOGRID_INLINE void follow(const std::byte* strip, int bytes) {
    constexpr int lead_bytes = 8192, start_bytes = 512, into_l2 = 2;
    const auto now = reinterpret_cast<std::uintptr_t>(strip), before = std::exchange(latest_, now);
    if (before == 0) return;
    const std::uintptr_t later = now + (now - before) * divide_up(lead_bytes, bytes);
    for (int offset = 0; offset < min(bytes, start_bytes); offset += cache_line)
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the guess may lie outside the image
      __builtin_prefetch(reinterpret_cast<const void*>(later + offset), 0, into_l2);
  }

 private:
  std::uintptr_t latest_ = 0;
};

/// Computes strips of any item of a chain, on one thread.
template <class Value>
class Strips {
  using T = Unmasked<Value>;
  static constexpr int channels = channels_of<T>, channel_bytes = sizeof(ChannelOf<T>);

 public:
  using Values = StripValues<T, is_masked<Value>>;

  explicit Strips(const CpuValues& source) : reader_{source}, keeps_rows_{source.keeps_rows} {}

  bool keeps_rows() const { return keeps_rows_; }
  Extents<2> extents(Index item) { return reader_.extents(item); }

  void add_moments(const ItemArea& area, Moments<T>& moments) {
    moments.count += (area.bottom - area.top) * (area.right - area.left);
    reader_.add_moments(area, &channel(moments.sum, 0), &channel(moments.squares, 0));
  }

  /// Valid until the next call.
  ISOGRID_INLINE Values read(ItemRow line, Index col, int count) {
    if constexpr (planes_of<Value> == 1) {
      // A call into the stages would be a fifth of the work on a short row.
      if (std::exchange(item_, line.item) != line.item) memory_ = reader_.in_memory(line.item);
      if (memory_) {
        const std::byte* const strip = memory_->first + line.row * memory_->pitch + col * channel_bytes;
        if (reads_ahead_) ahead_.follow(strip, count * channel_bytes);
        return {strip, nullptr};
      }
    }
    return compute(line, col, count);
  }

 private:
  Values compute(ItemRow line, Index col, int count) {
    auto planes = make_run<planes_of<Value>>([&](int plane) { return planes_[plane]; });
    reader_.read(line.item, line.row, col, count, planes.values);
    const auto* const flags = reinterpret_cast<const std::uint8_t*>(planes[planes_of<Value> - 1]);
    if constexpr (channels == 1) {
      return {planes[0], flags};
    } else {
      for (int c = 0; c < channels; ++c)
        if (planes[c] != planes_[c]) std::memcpy(planes_[c], planes[c], count * std::size_t{channel_bytes});
      return {planes_[0], flags};
    }
  }

  StripReader reader_;
  bool keeps_rows_;
  Index item_ = -1;
  std::optional<MemoryRows> memory_;
  bool reads_ahead_ = processor_habits().reads_ahead;
  ReadAhead ahead_;
  alignas(64) std::byte planes_[planes_of<Value>][plane_stride * channel_bytes];
};

}  // namespace isogrid::detail
