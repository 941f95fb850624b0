// Converts only the pixels of a frame that a resize taps. bilinear.cpp includes it for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {

#if HWY_TARGET == HWY_AVX3_DL

/// `YuvToRgb`, for samples that carry `integer_bias`.
class VectorsToRgb {
 public:
  explicit VectorsToRgb(const YuvToRgb& scalar) : scalar_{scalar} {}

  HWY_INLINE PixelVectors<3> operator()(hn::Vec<Floats> y, hn::Vec<Floats> u, hn::Vec<Floats> v) const {
    const auto zero = all(integer_bias + scalar_.chroma_zero);
    const PixelVectors<3> rgb = unclamped_rgb(scalar_, y - all(integer_bias), u - zero, v - zero);
    return {level(rgb[0]), level(rgb[1]), level(rgb[2])};
  }

 private:
  HWY_INLINE static hn::Vec<Floats> level(hn::Vec<Floats> value) {
    const hn::RebindToSigned<Floats> ints;
    const auto bits = hn::Min(hn::Max(hn::BitCast(ints, value), hn::Zero(ints)), hn::BitCast(ints, all(1)));
    return hn::BitCast(Floats{}, bits) * all(255);
  }

  YuvToRgb scalar_;
};

template <int Windows>
void permute_yuv(const LinearTaps& luma_taps, const LinearTaps& chroma_taps, const YuvRow& row, float* planes,
                 Index stride) {
  const Words d;
  const VectorsToRgb to_rgb{row.to_rgb};
  const auto first_column = hn::Set(d, row.first_column), one = hn::Set(d, 1), two = hn::Set(d, 2);
  const auto u = hn::Set(d, row.u), v = hn::Set(d, 1 - row.u);
  const int count = luma_taps.count;
  for (int i = 0; i < count; i += lanes) {
    const TappedBytes<Windows> luma{luma_taps.windows[i / lanes], row.luma, row.later_luma};
    const TappedBytes<Windows> chroma{chroma_taps.windows[i / lanes], row.chroma, row.later_chroma};
    const auto rgb_at = [&](hn::Vec<Words> y, hn::Vec<Words> pair) HWY_ATTR {
      return to_rgb(luma.biased(y), chroma.biased(pair + u), chroma.biased(pair + v));
    };
    const auto y = hn::Load(d, luma_taps.permutation + i), pair = hn::Load(d, chroma_taps.permutation + i);
    // The right tap has a chroma pair of its own only if the left one is at an odd column.
    const auto column = hn::BitCast(d, hn::Load(hn::RebindToSigned<Words>{}, luma_taps.column + i));
    const auto left = rgb_at(y, pair);
    const auto right =
        rgb_at(y + one, hn::IfThenElse(hn::TestBit(column ^ first_column, one), pair + two, pair));
    const auto weight = hn::Load(Floats{}, luma_taps.weight + i);
    HWY_UNROLL(3)
    for (int c = 0; c < 3; ++c)
      hn::Store(lerp(Floats{}, left[c], right[c], weight), Floats{}, planes + c * stride + i);
  }
}

inline bool resample_yuv(const LinearTaps& luma, const LinearTaps& chroma, const YuvRow& row, float* planes,
                         Index stride) {
  if (luma.windows_per_group == 0 || chroma.windows_per_group == 0) return false;
  if (luma.windows_per_group == 1 && chroma.windows_per_group == 1)
    permute_yuv<1>(luma, chroma, row, planes, stride);
  else
    permute_yuv<2>(luma, chroma, row, planes, stride);
  return true;
}

#else

inline bool resample_yuv(const LinearTaps&, const LinearTaps&, const YuvRow&, float*, Index) { return false; }

#endif

}  // namespace isogrid::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
