#pragma once

#include "isogrid/steps/geometry/crop_definition.hpp"

namespace isogrid {

/// Write it with named fields.
struct Margins {
  CheckedInt left = 0, top = 0, right = 0, bottom = 0;
};

enum class Placement { center = 0, top_left = 1, centre = center };

namespace detail {

/// A crop that is meant to reach beyond its input, and so has runs on a constant border too.
template <class Input, class B>
struct Padded {
  using Value = typename Input::Value;
  static constexpr Lineage lineage = Input::lineage.after(Footprint::address);
  static constexpr Offers offers = Offers::runs;

  Cropped<Input, B> input;

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return input.rows(); }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return input.cols(); }
  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const { return input.at(row, col); }

  ISOGRID_HD ISOGRID_INLINE bool has_runs(const Area& area) const {
    const bool beside = input.y + area.bottom < 0 || input.y + area.top >= input.input.rows() ||
                        input.x + area.right < 0 || input.x + area.left >= input.input.cols();
    return beside ? Pixel<B> : input.has_runs(area);
  }

  template <int N>
  ISOGRID_HD ISOGRID_INLINE Run<Value, N> run(Index row, Index col) const {
    if (input.on_input({row, col, row, col})) return input.template run<N>(row, col);
    return make_run<N>([&](int) { return blank<Value>(input.border); });
  }
};

/// The input, with its corner at (left, top) of an image of that size.
template <class Input, class B>
ISOGRID_HD ISOGRID_INLINE Padded<Input, B> padded(const Input& input, int left, int top, int width,
                                                  int height, const B& border) {
  return {{input, -left, -top, width, height, border}};
}

template <class B>
struct Padding {
  Margins margins;
  B border;

  template <class Before>
  ISOGRID_HD ISOGRID_INLINE auto image(const Before& before, Index item) const {
    const auto input = before.image(item);
    return padded(input, margins.left, margins.top,
                  saturate_cast<int>(margins.left + input.cols() + margins.right),
                  saturate_cast<int>(margins.top + input.rows() + margins.bottom), border);
  }
};

/// A box of one size on each image, whatever the size of that.
struct Canvas {
  Size size;
  Placement placement;

  /// As in torchvision: an odd pixel to cut goes where that leaves an even offset, and one to add goes last.
  ISOGRID_HD ISOGRID_INLINE Rect box_on(Index rows, Index cols) const {
    const auto offset = [&](Index spare) {
      if (placement == Placement::top_left) return 0;
      return static_cast<int>(spare / 2 + (spare > 0 && spare % 4 == 3 ? 1 : 0));
    };
    return {.x = offset(cols - size.width),
            .y = offset(rows - size.height),
            .width = size.width,
            .height = size.height};
  }
};

template <class B>
struct Placing {
  Canvas canvas;
  B border;

  template <class Before>
  ISOGRID_HD ISOGRID_INLINE auto image(const Before& before, Index item) const {
    const auto input = before.image(item);
    const Rect box = canvas.box_on(input.rows(), input.cols());
    return padded(input, -box.x, -box.y, box.width, box.height, border);
  }
};

}  // namespace detail

}  // namespace isogrid
