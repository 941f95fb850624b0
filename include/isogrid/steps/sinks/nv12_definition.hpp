#pragma once

#include "isogrid/chain/sink_definition.hpp"
#include "isogrid/ops/color.hpp"
#include "isogrid/steps/sources/yuv_definition.hpp"

namespace isogrid::detail {

using ChromaPair = Vec<std::uint8_t, 2>;

class RgbToYuv {
 public:
  using Rgb = Vec<float, 3>;

  explicit RgbToYuv(YuvEncoding encoding);

  /// From 0 to 255. A NaN becomes 0, and so does not spoil the chroma of its neighbours.
  ISOGRID_HD ISOGRID_INLINE static float level(float value) { return min(max(0.0f, value), 255.0f); }

  template <class Value>
  ISOGRID_HD ISOGRID_INLINE static Rgb levels(const Value& pixel) {
    if constexpr (std::same_as<ChannelOf<Value>, std::uint8_t>) return pixel;
    return make_pixel<Rgb>([&](int c) { return level(static_cast<float>(pixel[c])); });
  }

  // These two are yet to be rounded.

  ISOGRID_HD ISOGRID_INLINE float luma(const Rgb& pixel) const { return to_luma_(pixel)[0]; }

  /// Of the mean of the four.
  ISOGRID_HD ISOGRID_INLINE Vec<float, 2> chroma(const Rgb& a, const Rgb& b, const Rgb& c,
                                                 const Rgb& d) const {
    return to_chroma_((a + b) + (c + d));
  }

  const ColorMatrix<1, 3>& to_luma() const { return to_luma_; }
  const ColorMatrix<2, 3>& to_chroma() const { return to_chroma_; }

 private:
  ColorMatrix<1, 3> to_luma_{};
  ColorMatrix<2, 3> to_chroma_{};  ///< Takes the sum of four pixels.
};

struct Nv12Output {
  using Element = std::uint8_t;
  static constexpr int rows_at_once = 2;

  PackedOutput<std::uint8_t> luma;
  PackedOutput<ChromaPair> chroma;
  const RgbToYuv& to_yuv;
  Index rows;

  template <class Value, int N>
  ISOGRID_HD ISOGRID_INLINE void put_pair(const Area& area, const Run<Value, N>& upper,
                                          const Run<Value, N>& lower) const {
    const auto above = make_run<N>([&](int i) { return RgbToYuv::levels(upper[i]); });
    const auto below = make_run<N>([&](int i) { return RgbToYuv::levels(lower[i]); });
    put_pair_to(luma, area, make_run<N>([&](int i) { return to_yuv.luma(above[i]); }),
                make_run<N>([&](int i) { return to_yuv.luma(below[i]); }));
    chroma.put_run(area.top / 2, area.left / 2, make_run<N / 2>([&](int i) {
                     return to_yuv.chroma(above[2 * i], above[2 * i + 1], below[2 * i], below[2 * i + 1]);
                   }));
  }
};

template <int Rank>
struct WritingNv12 {
  View<std::uint8_t, Rank> luma;
  View<ChromaPair, Rank> chroma;
  RgbToYuv to_yuv;

  ISOGRID_HD ISOGRID_INLINE Nv12Output image(Index item) const {
    return {{item_of<2>(luma, item)}, {item_of<2>(chroma, item)}, to_yuv, luma.extent(Rank - 2)};
  }
};

}  // namespace isogrid::detail
