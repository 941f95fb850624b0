#pragma once

#include <concepts>

#include "isogrid/chain/chain.hpp"
#include "isogrid/chain/geometry/axis_scale.hpp"
#include "isogrid/chain/image.hpp"
#include "isogrid/core/rect.hpp"

namespace isogrid {

namespace detail {

template <class P>
ISOGRID_HD ISOGRID_INLINE WithChannel<P, float> lerp_pixels(const P& a, const P& b, float weight_of_b) {
  return make_pixel<WithChannel<P, float>>([&](int c) {
    return lerp(static_cast<float>(channel(a, c)), static_cast<float>(channel(b, c)), weight_of_b);
  });
}

/// Bilinear: along the two rows first, then between them.
template <class Input>
struct Resized {
  using Value = WithChannel<typename Input::Value, float>;

  Input input;
  int width, height;
  AxisScale x, y;

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return height; }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return width; }

  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const {
    const LinearTap down = y.linear(static_cast<int>(row)), across = x.linear(static_cast<int>(col));
    const auto along = [&](int input_row) {
      return lerp_pixels(input.at(input_row, across.first), input.at(input_row, across.second),
                         across.weight);
    };
    return lerp_pixels(along(down.first), along(down.second), down.weight);
  }

  ISOGRID_HD ISOGRID_INLINE bool has_runs(const Area& area) const {
    return input.cols() >= 2 && detail::has_runs(input, {y.linear(static_cast<int>(area.top)).first,
                                                         pair_start(static_cast<int>(area.left)),
                                                         y.linear(static_cast<int>(area.bottom)).second,
                                                         pair_start(static_cast<int>(area.right)) + 1});
  }

  /// Reads each pair of neighbours with one wide load.
  template <int N>
  ISOGRID_HD ISOGRID_INLINE Run<Value, N> run(Index row, Index col) const {
    const LinearTap down = y.linear(static_cast<int>(row));
    return make_run<N>([&](int i) {
      const int index = static_cast<int>(col) + i;
      return lerp_pixels(along_pair(down.first, index), along_pair(down.second, index), down.weight);
    });
  }

 private:
  /// The first of two adjacent input columns that hold both taps.
  ISOGRID_HD ISOGRID_INLINE int pair_start(int col) const {
    return min(x.linear(col).first, static_cast<int>(input.cols()) - 2);
  }

  ISOGRID_HD ISOGRID_INLINE Value along_pair(int input_row, int col) const {
    const LinearTap tap = x.linear(col);
    const int start = pair_start(col);
    const auto pair = run_of<2>(input, input_row, start);
    using Channel = ChannelOf<typename Input::Value>;
    // Between small integers, a weight of 0 or 1 picks one of the two exactly. Between floats it does not.
    if constexpr (std::integral<Channel> && sizeof(Channel) <= 2)
      return lerp_pixels(pair[0], pair[1], tap.first == start ? tap.weight : 1.0f);
    else
      return lerp_pixels(select(tap.first == start, pair[0], pair[1]),
                         select(tap.second == start, pair[0], pair[1]), tap.weight);
  }
};

class Resize : public Step {
 public:
  using Takes = AnyPixel;
  template <class Value>
  static constexpr bool takes = Pixel<Value>;
  template <class Value>
  using Gives = WithChannel<Value, float>;

  explicit Resize(Size size);

  Shape shape(const Shape& input) const;

  Resize bind(Binding& binding) const {
    binding.moves_pixels();
    return *this;
  }

  template <class Plan>
  ISOGRID_HD ISOGRID_INLINE auto image(const Plan& before, Index item) const {
    const auto input = before.image(item);
    return Resized<decltype(before.image(item))>{input,
                                                 size_.width,
                                                 size_.height,
                                                 {static_cast<int>(input.cols()), x_},
                                                 {static_cast<int>(input.rows()), y_}};
  }

 private:
  Size size_;
  AxisScale::Output x_, y_;
};

}  // namespace detail

/// Bilinear, to floats. Pixel centres lie at half-integers, as in OpenCV and PyTorch, and positions clamp at
/// the edge of the input: after a crop, that is the edge of the box.
inline detail::Resize resize(Size size) { return detail::Resize{size}; }

}  // namespace isogrid
