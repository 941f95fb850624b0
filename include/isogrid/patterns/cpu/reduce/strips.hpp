#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include "isogrid/chain/where.hpp"
#include "isogrid/patterns/cpu/transform.hpp"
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

template <class Input, class Mask>
class Reader<MaskedImage<Input, Mask>> {
 public:
  static constexpr bool keeps_rows = Reader<Input>::keeps_rows;

  Reader(const MaskedImage<Input, Mask>& image, InstructionSet set)
      : input_{image.input, set}, mask_{image.mask, set} {}

  auto pixels(Index row, Index col, int count) {
    return [values = input_.pixels(row, col, count), flags = mask_.pixels(row, col, count)](int i) {
      return kept_if(values(i), static_cast<bool>(flags(i)));
    };
  }

 private:
  Reader<Input> input_;
  Reader<Mask> mask_;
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

/// Computes strips of any item of a plan, on one thread.
template <class Plan>
class Strips {
  using Image = decltype(std::declval<const Plan&>().image(0));
  using T = Unmasked<typename Image::Value>;
  static constexpr bool masked = !std::is_same_v<T, typename Image::Value>;

 public:
  using Values = StripValues<T, masked>;
  static constexpr bool keeps_rows = Reader<Image>::keeps_rows;

  Strips(const Plan& plan, InstructionSet set) : plan_{plan}, set_{set} {}

  /// Valid until the next call.
  Values read(ItemRow line, Index col, int count) {
    if (!open_ || open_->item != line.item) open_.emplace(plan_, line.item, set_);
    Reader<Image>& reader = open_->reader;
    if constexpr (masked) {
      store_masked(reader.pixels(line.row, col, count), count);
    } else {
      if constexpr (channels_of<T> == 1 && requires { reader.packed(0, 0, 0); })
        if (const std::byte* in_place = reader.packed(line.row, col, count)) {
          ahead_.follow(in_place, count * int{sizeof(T)});
          return {in_place, nullptr};
        }
      fill_planes(reader, set_, line.row, col, count, strip_.planes);
    }
    return {reinterpret_cast<const std::byte*>(strip_.planes), flags_};
  }

 private:
  struct OpenItem {
    OpenItem(const Plan& plan, Index number, InstructionSet set)
        : item{number}, image{plan.image(number)}, reader{image, set} {}

    Index item;
    Image image;
    Reader<Image> reader;
  };

  template <class Pixels>
  void store_masked(const Pixels& pixels, int count) {
    vectorized(set_, [pixels, count, planes = +strip_.planes, flags = +flags_] {
      ISOGRID_INDEPENDENT_ITERATIONS
      for (int i = 0; i < count; ++i) {
        const Masked<T> pixel = pixels(i);
        unrolled<channels_of<T>>([&](int c) { planes[c * plane_stride + i] = channel(pixel.value, c); });
        flags[i] = pixel.kept ? 1 : 0;
      }
    });
  }

  const Plan& plan_;
  InstructionSet set_;
  std::optional<OpenItem> open_;
  ReadAhead ahead_;
  Strip<T> strip_;
  alignas(64) std::uint8_t flags_[masked ? strip_length : 1];
};

}  // namespace isogrid::detail
