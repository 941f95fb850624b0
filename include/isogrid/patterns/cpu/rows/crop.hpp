#pragma once

#include "isogrid/chain/geometry/crop.hpp"
#include "isogrid/patterns/cpu/rows/reader.hpp"

namespace isogrid::detail {

template <class Input>
class Reader<Cropped<Input>> {
  using Value = typename Input::Value;

 public:
  static constexpr bool keeps_rows = Reader<Input>::keeps_rows;

  Reader(const Cropped<Input>& image, InstructionSet set)
      : image_{image}, set_{set}, input_{image.input, set} {}

  const std::byte* packed(Index row, Index col, int count) const
    requires requires(const Reader<Input>& input) { input.packed(0, 0, 0); }
  {
    if (!image_.on_input({row, col, row, col + count - 1})) return nullptr;
    return input_.packed(image_.y + row, image_.x + col, count);
  }

  template <class Channel>
  [[gnu::noinline]] void unpack(Index row, Index col, int count, Channel* planes) {
    const Index y = image_.y + row, x = image_.x + col;
    const auto begin = static_cast<int>(clamp(-x, 0, count));
    const bool row_on_input = y >= 0 && y < image_.input.rows();
    const int end = row_on_input ? static_cast<int>(clamp(image_.input.cols() - x, begin, count)) : begin;

    if (begin < end) fill_planes(input_, set_, y, x + begin, end - begin, planes + begin);
    for (int c = 0; c < channels_of<Value>; ++c) {
      for (int i = 0; i < begin; ++i) planes[c * plane_stride + i] = {};
      for (int i = end; i < count; ++i) planes[c * plane_stride + i] = {};
    }
  }

  PlanarPixels<Value> pixels(Index row, Index col, int count) {
    unpack(row, col, count, strip_.planes);
    return strip_.pixels();
  }

 private:
  const Cropped<Input>& image_;
  InstructionSet set_;
  Reader<Input> input_;
  Strip<Value> strip_;
};

}  // namespace isogrid::detail
