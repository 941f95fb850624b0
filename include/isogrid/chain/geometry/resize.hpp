#pragma once

#include "isogrid/chain/chain.hpp"
#include "isogrid/chain/geometry/axis_scale.hpp"
#include "isogrid/chain/image.hpp"
#include "isogrid/core/rect.hpp"

namespace isogrid {

namespace detail {

/// Bilinear: along the two rows first, then between them.
template <class Input>
struct Resized {
  using Value = WithChannel<typename Input::Value, float>;

  static constexpr bool resamples = true;

  Input input;
  int width, height;
  AxisScale x, y;

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return height; }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return width; }

  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const {
    const LinearTap down = y.linear(static_cast<int>(row)), across = x.linear(static_cast<int>(col));
    const auto blend = [&](int input_row) {
      return lerp_pixels(input.at(input_row, across.first), input.at(input_row, across.second),
                         across.weight);
    };
    return lerp_pixels(blend(down.first), blend(down.second), down.weight);
  }

  ISOGRID_HD ISOGRID_INLINE bool has_runs(const Area& area) const {
    if (static_cast<int>(input.cols()) < 2) return false;
    return detail::has_runs(
        input,
        {y.linear(static_cast<int>(area.top)).first, x.adjacent(static_cast<int>(area.left)).first,
         y.linear(static_cast<int>(area.bottom)).second, x.adjacent(static_cast<int>(area.right)).first + 1});
  }

  /// Reads each pair of neighbours with one wide load.
  template <int N>
  ISOGRID_HD ISOGRID_INLINE Run<Value, N> run(Index row, Index col) const {
    const LinearTap down = y.linear(static_cast<int>(row));
    return make_run<N>([&](int i) {
      const AdjacentTap across = x.adjacent(static_cast<int>(col) + i);
      return lerp_pixels(blend_of(input, down.first, across.first, across.weight),
                         blend_of(input, down.second, across.first, across.weight), down.weight);
    });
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
