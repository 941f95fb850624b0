// Highway includes this file again for each instruction set.
#include "cpu/simd/bilinear.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd/bilinear.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd/vectors-inl.hpp"
// Each builds on those above it.
#include "cpu/simd/pixels-inl.hpp"
#include "cpu/simd/tapped_bytes-inl.hpp"
#include "cpu/simd/yuv_colors-inl.hpp"
// For frames.
#include "cpu/simd/bilinear_yuv-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {
namespace {

#if ISOGRID_FUSED_VECTORS

template <int Channels, int Channel = 0, int Right>
HWY_INLINE void blend_bytes(const TapPairs<Right>& taps, hn::Vec<Floats> weight, float* planes,
                            Index stride) {
  hn::Store(lerp_bytes<Channel>(taps, weight), Floats{}, planes + Channel * stride);
  if constexpr (Channel + 1 < Channels) blend_bytes<Channels, Channel + 1>(taps, weight, planes, stride);
}

#endif

void prepare_bytes(LinearTaps& taps, int channels) {
  for (int i = 0; i < round_up(taps.count, LinearTaps::group); ++i)
    taps.offset[i] = taps.column[i] * channels;
  prepare_windows(taps, channels);
}

/// Fetches the two taps of every pixel, and hands them to a `Use`. That is made here, because passing it
/// would be a wide load of narrow stores, which waits until all streaming stores before it have reached
/// memory.
template <int Channels, class Use, class... State>
HWY_NOINLINE HWY_FLATTEN void each_pair(const LinearTaps& taps, const std::uint8_t* span,
                                        [[maybe_unused]] const std::byte* later_span, State... state) {
  const Use use{state...};
#if ISOGRID_FUSED_VECTORS
  if (taps.windows_per_group == 1) return permute_bytes<Channels, 1>(taps, span, later_span, use);
#endif
#if HWY_TARGET == HWY_AVX3_DL
  if (taps.windows_per_group == 2) return permute_bytes<Channels, 2>(taps, span, later_span, use);
#endif
  const int count = taps.count;
  int i = 0;
#if ISOGRID_FUSED_VECTORS
  const auto fetch = [&](const std::uint8_t* row) HWY_ATTR {
    __builtin_prefetch(later_span + taps.offset[i]);
    use.vector(i, load_pairs<Channels>(row, taps.offset + i));
  };
  const Index span_bytes = Index{taps.span} * Channels;
  for (; i < count && Index{taps.column[i + lanes - 1]} * Channels + 8 <= span_bytes; i += lanes) fetch(span);

  // Eight bytes from the last taps would reach past the span, so those come from a padded copy of its end.
  std::uint8_t end[512];
  if (const Index start = i < count ? Index{taps.column[i]} * Channels : 0;
      i < count && span_bytes - start + 8 <= Index{sizeof end}) {
    std::memcpy(end, span + start, span_bytes - start);
    std::memset(end + span_bytes - start, 0, 8);
    for (; i < count; i += lanes)
      fetch(reinterpret_cast<const std::uint8_t*>(
          reinterpret_cast<std::uintptr_t>(end) -
          start));  // NOLINT(performance-no-int-to-ptr): the base lies outside the copy
  }
#endif
  for (; i < count; ++i) {
    const std::uint8_t* const left = span + Index{taps.column[i]} * Channels;
    use.pixel(i, left, taps.column[i] + 1 < taps.span ? left + Channels : left);
  }
}

template <int Channels>
struct Blend {
  const float* weight;
  float* planes;
  Index stride;

#if ISOGRID_FUSED_VECTORS
  template <int Right>
  HWY_INLINE void vector(Index i, const TapPairs<Right>& taps) const {
    blend_bytes<Channels>(taps, hn::Load(Floats{}, weight + i), planes + i, stride);
  }
#endif

  HWY_INLINE void pixel(int i, const std::uint8_t* left, const std::uint8_t* right) const {
    for (int c = 0; c < Channels; ++c) planes[c * stride + i] = detail::lerp(left[c], right[c], weight[i]);
  }
};

template <int Channels>
struct Keep {
  std::uint32_t* planes;

#if ISOGRID_FUSED_VECTORS
  template <int Right>
  HWY_INLINE void vector(Index i, const TapPairs<Right>& taps) const {
    hn::Store(taps.left(), Words{}, planes + i);
    hn::Store(taps.right(), Words{}, planes + plane_stride + i);
  }
#endif

  HWY_INLINE void pixel(int i, const std::uint8_t* left, const std::uint8_t* right) const {
    planes[i] = planes[plane_stride + i] = 0;
    std::memcpy(planes + i, left, Channels);
    std::memcpy(planes + plane_stride + i, right, Channels);
  }
};

template <template <int> class Use, class... State>
void for_pixel_bytes(const LinearTaps& taps, int pixel_bytes, const std::byte* first,
                     const std::byte* later_span, State... state) {
  const auto* const span = reinterpret_cast<const std::uint8_t*>(first);
  switch (pixel_bytes) {
    case 1: each_pair<1, Use<1>>(taps, span, later_span, state...); break;
    case 2: each_pair<2, Use<2>>(taps, span, later_span, state...); break;
    case 3: each_pair<3, Use<3>>(taps, span, later_span, state...); break;
    default: each_pair<4, Use<4>>(taps, span, later_span, state...);
  }
}

void resample_bytes(const LinearTaps& taps, int channels, const std::byte* span, const std::byte* later_span,
                    float* planes, Index stride) {
  for_pixel_bytes<Blend>(taps, channels, span, later_span, taps.weight, planes, stride);
}

void resample_floats(const LinearTaps& taps, const float* input, float* plane) {
#if ISOGRID_FUSED_VECTORS
  const Floats d;
  for (int i = 0, count = taps.count; i < count; i += lanes) {
    const auto pair =
        load_pairs<sizeof(float)>(reinterpret_cast<const std::uint8_t*>(input), taps.offset + i);
    hn::Store(
        lerp(d, hn::BitCast(d, pair.left()), hn::BitCast(d, pair.right()), hn::Load(d, taps.weight + i)), d,
        plane + i);
  }
#else
  for (int i = 0; i < taps.count; ++i)
    plane[i] = detail::lerp(input[taps.column[i]], input[taps.column[i] + 1], taps.weight[i]);
#endif
}

#if ISOGRID_FUSED_VECTORS

HWY_FLATTEN void blend_to_bytes(Planes upper, Planes lower, float weight, int channels, int count,
                                std::byte* to) {
  with_channels(channels, [=](auto size) HWY_ATTR {
    const Floats d;
    const auto above = make_run<size>([&](int c) { return plane_at(upper, c); }),
               below = make_run<size>([&](int c) { return plane_at(lower, c); });
    const auto put = [&](Index i, std::byte* first) HWY_ATTR {
      PixelVectors<size> pixels{};
      HWY_UNROLL(4)
      for (int c = 0; c < decltype(size)::value; ++c)
        pixels[c] =
            lerp(d, load_as<float>(d, above[c], i), load_as<float>(d, below[c], i), hn::Set(d, weight));
      store_byte_pixels(pixels, first);
    };
    Index i = 0;
    for (; i + lanes <= count; i += lanes) put(i, to + i * size);
    if (i == count) return;
    std::byte last[4 * lanes];
    put(i, last);
    std::memcpy(to + i * size, last, (count - i) * size);
  });
}

#endif

constexpr BilinearRoutines routines{
    .prepare_bytes = prepare_bytes,
    .resample_bytes = resample_bytes,
    .gather_taps = for_pixel_bytes<Keep>,
    .resample_yuv = resample_yuv,
    .resample_floats = resample_floats,
    .blend_to_bytes = ISOGRID_IF_FUSED(blend_to_bytes),
};

}  // namespace
}  // namespace isogrid::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const isogrid::detail::BilinearRoutines& isogrid::detail::bilinear_routines(InstructionSet set) {
  return ISOGRID_FOR_INSTRUCTION_SET(set, routines);
}
#endif
