#pragma once

#include "isogrid/core/standard.hpp"
#include "isogrid/steps/sources/frames_definition.hpp"
#include "isogrid/steps/sources/planes_definition.hpp"

// Frames as decoders hand them out. `read` gives their pixels as RGB floats from 0 to 255. As in OpenCV, a
// pixel takes the chroma sample that covers it; an odd side has a last sample that covers one pixel only.
namespace isogrid {

enum class YuvMatrix { bt601, bt709, bt2020 };
enum class YuvRange { limited, full };

struct YuvEncoding {
  YuvMatrix matrix = YuvMatrix::bt601;
  YuvRange range = YuvRange::limited;
};

namespace detail {

struct YuvToRgb {
  float luma_scale, luma_offset, chroma_zero, red_v, green_u, green_v, blue_u;

  YuvToRgb() = default;
  /// For samples of 8 bits, or of 10 bits at the top of 16.
  YuvToRgb(YuvEncoding encoding, int sample_bytes);

  /// It works from 0 to 1, where a GPU clamps for free.
  ISOGRID_HD ISOGRID_INLINE Vec<float, 3> operator()(float y, float u, float v) const {
    const float luma = fma(y, luma_scale, luma_offset);
    u -= chroma_zero;
    v -= chroma_zero;
    const auto level = [](float value) { return unfused_product(clamp_to_unit(value), 255.0f); };

    return {level(fma(v, red_v, luma)), level(fma(u, green_u, fma(v, green_v, luma))),
            level(fma(u, blue_u, luma))};
  }
};

/// Luma is channel 0 of its image. Chroma is channels U and V of an image of half the width, whose rows serve
/// `1 << RowShift` rows each.
template <class Luma, class Chroma, int U, int V, int RowShift>
struct YuvImage {
  using Value = Vec<float, 3>;
  static constexpr Lineage lineage = {};
  static constexpr Offers offers = Chroma::lineage.in_memory ? Offers::blends : Offers::runs;

  Luma luma;
  Chroma chroma;
  YuvToRgb to_rgb;

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return luma.rows(); }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return luma.cols(); }

  ISOGRID_HD ISOGRID_INLINE Value convert(const typename Luma::Value& y,
                                          const typename Chroma::Value& uv) const {
    return to_rgb(channel(y, 0), uv[U], uv[V]);
  }

  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const {
    return convert(luma.at(row, col), chroma.at(row >> RowShift, col >> 1));
  }

  ISOGRID_HD ISOGRID_INLINE bool has_runs(const Area& area) const { return reaches(area, area.right >> 1); }

  /// A blend loads two chroma samples, whether or not it needs the second.
  ISOGRID_HD ISOGRID_INLINE bool has_blends(const Area& area) const {
    const Index last = (area.right + 1) >> 1;
    return last < chroma.cols() && reaches(area, last);
  }

  ISOGRID_HD ISOGRID_INLINE bool reaches(const Area& area, Index last_chroma) const {
    return luma.has_runs(area) &&
           chroma.has_runs({area.top >> RowShift, area.left >> 1, area.bottom >> RowShift, last_chroma});
  }

  template <int N>
  ISOGRID_HD ISOGRID_INLINE Run<Value, N> run(Index row, Index col) const {
    constexpr int samples = (N + 1) / 2;
    const auto y = floats_of<N>(luma, row, col);
    const auto uv = floats_of<samples>(chroma, row >> RowShift, col >> 1);
    // From an odd column, a run of even length reaches one sample further.
    const bool odd = (col & 1) != 0;
    auto further = uv[samples - 1];
    if (N % 2 == 0 && odd) further = chroma.at(row >> RowShift, (col >> 1) + samples);
    return make_run<N>([&](int i) {
      const int next = (i + 1) / 2;
      const auto own = select(odd, next < samples ? uv[min(next, samples - 1)] : further, uv[i / 2]);
      return to_rgb(channel(y[i], 0), own[U], own[V]);
    });
  }

  ISOGRID_HD ISOGRID_INLINE Value blend(Index row, Index col, float weight) const {
    using Sample = ChannelOf<typename Luma::Value>;
    constexpr int next_luma = channels_of<typename Luma::Value>,
                  next_chroma = channels_of<typename Chroma::Value>;
    const auto y = load_biased<Sample, next_luma + 1>(luma.memory.address(row, col));
    const auto uv = load_biased<Sample, 2 * next_chroma>(chroma.memory.address(row >> RowShift, col >> 1));
    const auto rgb = [&](float biased_y, float u, float v) {
      return to_rgb(biased_y - integer_bias, u - integer_bias, v - integer_bias);
    };
    const bool odd = (col & 1) != 0;
    const Value right =
        rgb(y[next_luma], select(odd, uv[next_chroma + U], uv[U]), select(odd, uv[next_chroma + V], uv[V]));
    return lerp_pixels(select(weight < 1, rgb(y[0], uv[U], uv[V]), right), right, weight);
  }
};

/// Throws ShapeError unless the plane has a sample for every 2 x 2 pixels of the luma plane.
void require_chroma_fits(Extents<2> luma, Extents<2> chroma, const char* format);
void require_even_width(Extents<2> pixels);

template <class Sample, int U, int V>
class SemiPlanarFrame : public DecodedFrame {
 public:
  SemiPlanarFrame() = default;

  SemiPlanarFrame(View<const Sample, 2> luma, View<const Vec<Sample, 2>, 2> chroma, YuvEncoding encoding = {})
      : luma_{luma}, chroma_{chroma}, to_rgb_{encoding, sizeof(Sample)} {
    const char* const of_bytes = U == 0 ? "Nv12" : "Nv21";
    require_chroma_fits(luma.extents(), chroma.extents(), sizeof(Sample) == 2 ? "P010" : of_bytes);
  }

 private:
  friend FrameAccess;

  template <class Visit>
  void each_plane(const Visit& visit) const {
    visit(luma_.view);
    visit(chroma_.view);
  }

  ISOGRID_HD ISOGRID_INLINE YuvImage<Packed<Sample>, Packed<Vec<Sample, 2>>, U, V, 1> image() const {
    return {luma_.image(0), chroma_.image(0), to_rgb_};
  }

  Reading<Sample, 2> luma_;
  Reading<Vec<Sample, 2>, 2> chroma_;
  YuvToRgb to_rgb_{};
};

}  // namespace detail

/// `{luma, chroma pairs, encoding}`. The chroma view is of `Vec<std::uint8_t, 2>`, half as high and half as
/// wide.
using Nv12 = detail::SemiPlanarFrame<std::uint8_t, 0, 1>;
using Nv21 = detail::SemiPlanarFrame<std::uint8_t, 1, 0>;
/// As Nv12, with 10 bits at the top of each `std::uint16_t`.
using P010 = detail::SemiPlanarFrame<std::uint16_t, 0, 1>;

class I420 : public detail::DecodedFrame {
  using Plane = View<const std::uint8_t, 2>;

 public:
  I420() = default;

  I420(Plane luma, Plane u, Plane v, YuvEncoding encoding = {})
      : luma_{luma}, chroma_{{{{u}, {v}}}}, to_rgb_{encoding, 1} {
    for (const Plane& plane : {u, v}) detail::require_chroma_fits(luma.extents(), plane.extents(), "I420");
  }

 private:
  friend detail::FrameAccess;

  template <class Visit>
  void each_plane(const Visit& visit) const {
    visit(luma_.view);
    for (const auto& plane : chroma_.planes.values) visit(plane.view);
  }

  ISOGRID_HD ISOGRID_INLINE auto image() const {
    return detail::YuvImage<detail::Packed<std::uint8_t>, detail::PlanarImage<std::uint8_t, 2>, 0, 1, 1>{
        luma_.image(0), chroma_.image(0), to_rgb_};
  }

  detail::Reading<std::uint8_t, 2> luma_;
  detail::ReadingPlanes<std::uint8_t, 2, 2> chroma_;
  detail::YuvToRgb to_rgb_{};
};

/// Two bytes a pixel: its luma, and in turn the U and the V of its pair. The width must be even.
class Yuyv : public detail::DecodedFrame {
  using Pixel = Vec<std::uint8_t, 2>;
  using Pair = Vec<std::uint8_t, 4>;

 public:
  Yuyv() = default;

  explicit Yuyv(View<const Pixel, 2> pixels, YuvEncoding encoding = {})
      : pixels_{pixels}, to_rgb_{encoding, 1} {
    detail::require_even_width(pixels.extents());
  }

 private:
  friend detail::FrameAccess;

  template <class Visit>
  void each_plane(const Visit& visit) const {
    visit(pixels_.view);
  }

  ISOGRID_HD ISOGRID_INLINE auto image() const {
    const detail::Packed<Pixel> luma = pixels_.image(0);
    const detail::Packed<Pair> pairs{{luma.memory.first, luma.memory.pitch}, luma.height, luma.width / 2};
    return detail::YuvImage<detail::Packed<Pixel>, detail::Packed<Pair>, 1, 3, 0>{luma, pairs, to_rgb_};
  }

  detail::Reading<Pixel, 2> pixels_;
  detail::YuvToRgb to_rgb_{};
};

}  // namespace isogrid
