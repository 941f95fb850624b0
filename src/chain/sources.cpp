// The shapes that sources give, and the input that they refuse.
#include <algorithm>

#include "core/text.hpp"
#include "isogrid/chain/lookup.hpp"
#include "isogrid/chain/sources/frames.hpp"
#include "isogrid/chain/sources/yuv.hpp"

namespace isogrid::detail {

Shape shape_of_frames(std::span<const Extents<2>> frames) {
  if (frames.empty()) return Shape{Extents{0, 0, 0}};
  for (const Extents<2>& frame : frames) {
    Shape{frame}.require_int_sides("read");
    if (frame.count() == 0)
      throw ShapeError{text("read: frame ", &frame - frames.data(), " is ", shape_text(frame),
                            "; leave empty frames out")};
  }
  Shape batch{Extents{frames.size(), frames[0][0], frames[0][1]}};
  const auto other =
      std::ranges::find_if(frames, [&](const Extents<2>& frame) { return frame != frames[0]; });
  if (other == frames.end()) return batch;
  return batch.with_irregular_size(text("frame 0 is ", shape_text(frames[0]), " but frame ",
                                        other - frames.begin(), " is ", shape_text(*other)));
}

void throw_wrong_plane_count(std::span<const Index> extents, int channels) {
  throw ShapeError{text("read_planar<", channels, ">: the view is ", shape_text(extents),
                        "; its third axis from the end must be ", channels, " long")};
}

void throw_empty_table() { throw ShapeError{"lookup: the table is empty; give it an entry for each value"}; }

void require_chroma_fits(Extents<2> luma, Extents<2> chroma, std::string_view format) {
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
  // The weights of red and blue in luma, by ITU-R BT.601, BT.709 and BT.2020.
  constexpr double weights[3][2] = {{0.299, 0.114}, {0.2126, 0.0722}, {0.2627, 0.0593}};
  const auto [red, blue] = weights[static_cast<int>(encoding.matrix)];
  const double green = 1 - red - blue;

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

}  // namespace isogrid::detail
