#pragma once

#include <span>
#include <vector>

#include "isogrid/chain/chain.hpp"
#include "isogrid/chain/image.hpp"
#include "isogrid/chain/item_list.hpp"
#include "isogrid/core/rect.hpp"

namespace isogrid {

namespace detail {

template <class Input>
struct Cropped {
  using Value = typename Input::Value;

  Input input;
  int x, y, width, height;

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return height; }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return width; }

  /// Whether the area lies on the input, and not on the border around it.
  ISOGRID_HD ISOGRID_INLINE bool on_input(const Area& area) const {
    return max(input_row(area.top), input_row(area.bottom)) < static_cast<unsigned>(input.rows()) &&
           max(input_col(area.left), input_col(area.right)) < static_cast<unsigned>(input.cols());
  }

  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const {
    return on_input({row, col, row, col}) ? input.at(input_row(row), input_col(col)) : Value{};
  }

  ISOGRID_HD ISOGRID_INLINE bool has_runs(const Area& area) const {
    return on_input(area) && detail::has_runs(input, {input_row(area.top), input_col(area.left),
                                                      input_row(area.bottom), input_col(area.right)});
  }

  template <int N>
  ISOGRID_HD ISOGRID_INLINE Run<Value, N> run(Index row, Index col) const {
    return run_of<N>(input, input_row(row), input_col(col));
  }

  ISOGRID_HD ISOGRID_INLINE auto blend(Index row, Index col, float weight) const {
    return blend_of(input, input_row(row), input_col(col), weight);
  }

 private:
  // Unsigned, so that a position before the input, or one past the range of int, compares as beyond its end.
  ISOGRID_HD ISOGRID_INLINE unsigned input_row(Index row) const { return static_cast<unsigned>(row) + y; }
  ISOGRID_HD ISOGRID_INLINE unsigned input_col(Index col) const { return static_cast<unsigned>(col) + x; }
};

/// A box of no area can only come from a view, where no one is there to refuse it. It becomes one pixel of
/// border.
template <class Input>
ISOGRID_HD ISOGRID_INLINE Cropped<Input> cropped(const Input& input, Rect box) {
  if (box.width <= 0 || box.height <= 0) return {input, -1, -1, 1, 1};
  return {input, box.x, box.y, box.width, box.height};
}

/// The base of steps that move pixels about and leave their type as it is.
struct Rearranging : Step {
  using Takes = AnyPixel;
  template <class Value>
  static constexpr bool takes = Pixel<Value>;
  template <class Value>
  using Gives = Value;
};

class CropOne : public Rearranging {
 public:
  explicit CropOne(Rect box);

  Shape shape(const Shape& input) const;

  CropOne bind(Binding& binding) const {
    binding.moves_pixels();
    return *this;
  }

  template <class Plan>
  ISOGRID_HD ISOGRID_INLINE auto image(const Plan& before, Index item) const {
    return cropped(before.image(item), box_);
  }

 private:
  Rect box_;
};

class CropList : public Rearranging {
 public:
  struct Bound {
    BoundList<Rect> boxes;
    bool from_one_image;

    template <class Plan>
    ISOGRID_HD ISOGRID_INLINE auto image(const Plan& before, Index item) const {
      return cropped(before.image(from_one_image ? 0 : item), boxes[item]);
    }
  };

  explicit CropList(ItemList<Rect> boxes);

  /// Also notes how the boxes pair up with the input's images.
  Shape shape(const Shape& input);
  Bound bind(Binding& binding) const;

 private:
  ItemList<Rect> boxes_;
  bool from_one_image_ = true;
};

}  // namespace detail

/// The same box of every image. Outside the image it reads 0. Throws ShapeError unless its sides are
/// positive.
inline detail::CropOne crop(Rect box) { return detail::CropOne{box}; }

/// A batch with an item for each box: all from one image, or each from its own image of a batch of as many.
/// The chain keeps a copy of the list.
inline detail::CropList crop(std::span<const Rect> boxes) {
  return detail::CropList{detail::ItemList{std::vector<Rect>{boxes.begin(), boxes.end()}}};
}

/// Boxes in the executor's memory, read when the kernel runs. A resize has to follow, as their sizes are not
/// known. A box whose sides are not positive reads 0 throughout.
template <class Box>
  requires std::same_as<const Box, const Rect>
detail::CropList crop(View<Box, 1> boxes) {
  return detail::CropList{detail::ItemList<Rect>{boxes}};
}

}  // namespace isogrid
