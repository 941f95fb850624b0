// Highway includes this file again for each instruction set.
#include "cpu/simd/gather.hpp"

#include <utility>

#include "isogrid/steps/geometry/cubic_definition.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd/gather.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd/vectors-inl.hpp"
// It builds on the file above.
#include "cpu/simd/pixels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {
namespace {

/// The next rows of a warp mostly read what lies a little further down.
HWY_INLINE void prefetch_below(const CellRun& cells, int i) {
  constexpr int rows_ahead = 6;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the guess may lie outside the image
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(cells.image.first) +
                                                   cells.offset[i] + rows_ahead * cells.image.pitch));
}

#if ISOGRID_FUSED_VECTORS

template <class T, int Channel, int Right>
HWY_INLINE hn::Vec<Floats> blend_along(const TapPairs<Right>& pair, hn::Vec<Floats> right) {
  const Floats d;
  if constexpr (sizeof(T) == 1) {
    return lerp_bytes<Channel>(pair, right);
  } else {
    const auto value = [&](hn::Vec<Words> words) HWY_ATTR {
      if constexpr (sizeof(T) == 4) return hn::BitCast(d, words);
      return hn::ConvertTo(d, hn::BitCast(Ints{}, Channel == 0 ? words & hn::Set(Words{}, 0xffff)
                                                               : hn::ShiftRight<16>(words)));
    };
    return lerp(d, value(pair.left()), value(pair.right()), right);
  }
}

template <class T, int... Channel>
HWY_INLINE PixelVectors<sizeof...(Channel)> blend_vector(const CellRun& cells, int i,
                                                         std::integer_sequence<int, Channel...>) {
  constexpr int pixel_bytes = sizeof...(Channel) * sizeof(T);
  const Floats d;
  const auto* const image = reinterpret_cast<const std::uint8_t*>(cells.image.first);
  const auto upper = load_pairs<pixel_bytes>(image, cells.offset + i),
             lower = load_pairs<pixel_bytes>(image + cells.image.pitch, cells.offset + i);
  prefetch_below(cells, i);
  const auto right = hn::LoadU(d, cells.right + i), down = hn::LoadU(d, cells.down + i);
  return {lerp(d, blend_along<T, Channel>(upper, right), blend_along<T, Channel>(lower, right), down)...};
}

template <class T, int Channels>
HWY_FLATTEN void blend_to_planes_of(CellRun cells, Planes to) {
  const auto planes = make_run<Channels>([&](int c) { return plane_at(to, c); });
  for (int i = 0; i < cells.count; i += lanes) {
    const auto pixels = blend_vector<T>(cells, i, std::make_integer_sequence<int, Channels>{});
    HWY_UNROLL(4)
    for (int c = 0; c < Channels; ++c) store_as<float>(Floats{}, pixels[c], planes[c], i);
  }
}

void blend_to_planes(const CellRun& cells, PixelFormat format, Planes planes) {
  with_channel(format.channel_bytes, [&]<class T>(T) HWY_ATTR {
    with_channels(format.channels, [&](auto channels) HWY_ATTR {
      if constexpr (channels * sizeof(T) <= 4) blend_to_planes_of<T, channels>(cells, planes);
    });
  });
}

HWY_FLATTEN void blend_to_bytes(const CellRun& run, int channels, std::byte* to) {
  with_channels(channels, [cells = run, to](auto size) HWY_ATTR {
    for (int i = 0; i < cells.count; i += lanes)
      store_byte_pixels(blend_vector<std::uint8_t>(cells, i, std::make_integer_sequence<int, size>{}),
                        to + i * size);
  });
}

#endif

/// `Channels` is 0 unless they fit one vector.
template <class T, int Channels>
HWY_FLATTEN void blend_to_floats_of(CellRun cells, Index any_channels, std::byte* to) {
  const PixelLanes d;
  const Index channels = Channels > 0 ? Channels : any_channels;
  for (int first = 0; first < cells.count; first += 4) {
    prefetch_below(cells, first);
    HWY_UNROLL(4)
    for (Index i = first; i < first + 4; ++i)
      for (Index c = 0; c < channels; c += width_of<PixelLanes>) {
        const auto along = [&](const std::byte* left) HWY_ATTR {
          return lerp(d, load_as<T>(d, left, c), load_as<T>(d, left, channels + c),
                      hn::Set(d, cells.right[i]));
        };
        const std::byte* const corner = cells.image.first + cells.offset[i];
        store_as<float>(d,
                        lerp(d, along(corner), along(corner + cells.image.pitch), hn::Set(d, cells.down[i])),
                        to, i * channels + c);
      }
  }
}

void blend_to_floats(const CellRun& cells, PixelFormat format, std::byte* to) {
  with_channel(format.channel_bytes, [&]<class T>(T) HWY_ATTR {
    auto form = format.channels == 3 ? blend_to_floats_of<T, 3> : blend_to_floats_of<T, 0>;
    if (format.channels == 4) form = blend_to_floats_of<T, 4>;
    form(cells, format.channels, to);
  });
}

template <class T>
HWY_FLATTEN void cubic_to_floats_of(const CellRun& cells, Index channels, std::byte* to) {
  constexpr int taps = CubicTaps::count;
  const PixelLanes d;
  for (int first = 0; first < cells.count; first += CellRun::group) {
    const int count = min(cells.count - first, CellRun::group);
    float across[taps][CellRun::group], down[taps][CellRun::group];
    ISOGRID_INDEPENDENT_ITERATIONS
    for (int i = 0; i < count; ++i) {
      const CubicTaps x{0, cells.right[first + i]}, y{0, cells.down[first + i]};
      HWY_UNROLL(4)
      for (int k = 0; k < taps; ++k) across[k][i] = x.weights[k], down[k][i] = y.weights[k];
    }
    for (int i = 0; i < count; ++i)
      for (Index c = 0; c < channels; c += width_of<PixelLanes>) {
        auto sum = hn::Zero(d);
        HWY_UNROLL(4)
        for (int y = 0; y < taps; ++y) {
          const std::byte* const row = cells.image.first + cells.offset[first + i] + y * cells.image.pitch;
          auto along = hn::Zero(d);
          HWY_UNROLL(4)
          for (int x = 0; x < taps; ++x)
            along = fused(d, hn::Set(d, across[x][i]), load_as<T>(d, row, x * channels + c), along);
          sum = fused(d, hn::Set(d, down[y][i]), along, sum);
        }
        store_as<float>(d, sum, to, (first + i) * channels + c);
      }
  }
}

void cubic_to_floats(const CellRun& cells, PixelFormat format, std::byte* to) {
  with_channel(format.channel_bytes,
               [&]<class T>(T) HWY_ATTR { cubic_to_floats_of<T>(cells, format.channels, to); });
}

constexpr GatherRoutines routines{
    .blend_to_planes = ISOGRID_IF_FUSED(blend_to_planes),
    .blend_to_bytes = ISOGRID_IF_FUSED(blend_to_bytes),
    .blend_to_floats = blend_to_floats,
    .cubic_to_floats = cubic_to_floats,
};

}  // namespace
}  // namespace isogrid::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const isogrid::detail::GatherRoutines& isogrid::detail::gather_routines(InstructionSet set) {
  return ISOGRID_FOR_INSTRUCTION_SET(set, routines);
}
#endif
