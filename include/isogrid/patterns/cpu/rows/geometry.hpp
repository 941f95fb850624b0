#pragma once

#include "isogrid/chain/geometry/filters.hpp"
#include "isogrid/chain/geometry/orient.hpp"
#include "isogrid/patterns/cpu/rows/reader.hpp"

namespace isogrid::detail {

template <class Input>
class Reader<Flipped<Input>> {
  using Value = typename Input::Value;

 public:
  static constexpr bool keeps_rows = Reader<Input>::keeps_rows;

  Reader(const Flipped<Input>& image, InstructionSet set)
      : image_{image}, set_{set}, input_{image.input, set} {}

  PlanarPixels<Value> pixels(Index row, Index col, int count) {
    const Area source = image_.input_area({row, col, row, col + count - 1});
    fill_planes(input_, set_, source.top, source.left, count, forwards_.planes);
    if (!image_.left_right) return forwards_.pixels();
    const auto reversed = [&] {
      return [pixels = forwards_.pixels(), count](int i) { return pixels(count - 1 - i); };
    };
    store_planes(set_, reversed, count, starts_in_strip<channels_of<Value>>(backwards_.planes));
    return backwards_.pixels();
  }

 private:
  const Flipped<Input>& image_;
  InstructionSet set_;
  Reader<Input> input_;
  Strip<Value> forwards_, backwards_;
};

/// The pass down the columns, which touches every input pixel, is vectorised. The pass along its results is
/// not.
template <class Input, class Filter>
class Reader<Filtered<Input, Filter>> {
  using Value = typename Filtered<Input, Filter>::Value;

 public:
  static constexpr bool keeps_rows = false;

  Reader(const Filtered<Input, Filter>& image, InstructionSet set)
      : image_{image}, set_{set}, input_{image.input, set} {}

  PlanarPixels<Value> pixels(Index row, Index col, int count) {
    filter_strip(static_cast<int>(row), static_cast<int>(col), count);
    return output_.pixels();
  }

 private:
  [[gnu::noinline]] void filter_strip(int row, int col, int count) {
    const int last = min(Filter::window(image_.x, col + count - 1).last, image_.x.last());
    vectorized(set_, [=, this] {
      int first = 0, end = 0;
      // Windows overlap a little, so each new piece of the row starts some way back.
      const auto column = [&](int input_col) {
        if (input_col < first || input_col >= end) {
          first = max(input_col - strip_slack, max(Filter::window(image_.x, col).first, 0));
          end = first + min(last + 1 - first, strip_length);
          filter_columns(row, first, end - first);
        }
        return columns_.pixels()(input_col - first);
      };
      for (int i = 0; i < count; ++i) {
        const Value pixel = filter_along<Filter>(image_.x, col + i, column);
        unrolled<channels_of<Value>>(
            [&](int c) { output_.planes[c * plane_stride + i] = channel(pixel, c); });
      }
    });
  }

  /// `filter_along` for many columns at once.
  [[gnu::noinline]] void filter_columns(int row, int first, int count) {
    const FilterWindow window = Filter::window(image_.y, row);
    const auto starts = starts_in_strip<channels_of<Value>>(columns_.planes);
    const PlanarPixels<Value> totals = columns_.pixels();
    for (float& total : columns_.planes) total = 0;
    float weights = 0;
    for (int position = window.first; position <= window.last; ++position) {
      const float weight = Filter::weight(window.argument(position), image_.y.reach());
      const auto added = [&] {
        return [=, pixels = input_.pixels(clamp(position, 0, image_.y.last()), first, count)](int i) {
          return add_weighted(totals(i), pixels(i), weight);
        };
      };
      store_planes(set_, added, count, starts);
      weights += weight;
    }
    store_planes(set_, [&] { return [=](int i) { return totals(i) / weights; }; }, count, starts);
  }

  const Filtered<Input, Filter>& image_;
  InstructionSet set_;
  Reader<Input> input_;
  Strip<Value> columns_, output_;
};

}  // namespace isogrid::detail
