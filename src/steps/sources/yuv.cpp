// The planes and the matrices of YUV frames, for reading and for writing.
#include "isogrid/steps/sources/yuv.hpp"

#include <algorithm>
#include <vector>

#include "core/text.hpp"
#include "isogrid/steps/sinks/nv12.hpp"

namespace isogrid::detail {

namespace {

/// Of red, green and blue, by ITU-R BT.601, BT.709 and BT.2020.
Vec<double, 3> luma_weights(YuvMatrix matrix) {
  constexpr double red_and_blue[3][2] = {{0.299, 0.114}, {0.2126, 0.0722}, {0.2627, 0.0593}};
  const auto [red, blue] = red_and_blue[static_cast<int>(matrix)];
  return {red, 1 - red - blue, blue};
}

}  // namespace

void require_chroma_fits(Extents<2> luma, Extents<2> chroma, const char* format) {
  const Extents needed{divide_up(luma[0], 2), divide_up(luma[1], 2)};
  if (chroma != needed)
    throw ShapeError{text(format, ": luma of ", shape_text(luma), " needs chroma of ", shape_text(needed),
                          " samples, not ", shape_text(chroma))};
}

void require_even_width(Extents<2> pixels) {
  if (pixels[1] % 2 != 0)
    throw ShapeError{
        text("Yuyv: a width of ", pixels[1], " ends in half a pair; give the padded width, and crop")};
}

YuvToRgb::YuvToRgb(YuvEncoding encoding, int sample_bytes) {
  const auto [red, green, blue] = luma_weights(encoding.matrix);

  const bool limited = encoding.range == YuvRange::limited;
  const double unit = sample_bytes == 1 ? 1 : 256, full = sample_bytes == 1 ? 255 : 1023 * 64;
  const double black = limited ? 16 * unit : 0, luma_span = limited ? 219 * unit : full,
               chroma_span = limited ? 224 * unit : full;
  luma_scale = static_cast<float>(1 / luma_span);
  luma_offset = static_cast<float>(-black / luma_span);
  chroma_zero = static_cast<float>(128 * unit);
  red_v = static_cast<float>(2 * (1 - red) / chroma_span);
  green_u = static_cast<float>(-2 * blue * (1 - blue) / green / chroma_span);
  green_v = static_cast<float>(-2 * red * (1 - red) / green / chroma_span);
  blue_u = static_cast<float>(2 * (1 - blue) / chroma_span);
}

RgbToYuv::RgbToYuv(YuvEncoding encoding) {
  const Vec<double, 3> weights = luma_weights(encoding.matrix);
  const bool limited = encoding.range == YuvRange::limited;
  const double luma_span = limited ? 219.0 / 255 : 1, chroma_span = limited ? 224.0 / 255 : 1;
  const auto difference = [&](int primary) {
    Vec<double, 3> row = -weights;
    row[primary] += 1;
    return saturate_cast<float>(row * (chroma_span / (2 * row[primary]) / 4));
  };
  to_luma_ = {{saturate_cast<float>(weights * luma_span)}, {limited ? 16.0f : 0.0f}};
  to_chroma_ = {{difference(2), difference(0)}, {128, 128}};
}

void require_nv12_planes(std::span<const Index> luma, std::span<const Index> chroma) {
  std::vector<Index> needed{luma.begin(), luma.end()};
  for (Index& side : std::span{needed}.last(2)) side = divide_up(side, 2);
  if (!std::ranges::equal(needed, chroma))
    throw ShapeError{text("write_nv12: luma of ", shape_text(luma), " needs chroma of ", shape_text(needed),
                          " samples, not ", shape_text(chroma))};
}

}  // namespace isogrid::detail
