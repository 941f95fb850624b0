#pragma once

#include "isogrid/chain/border_definition.hpp"
#include "isogrid/chain/image.hpp"
#include "isogrid/chain/item_list_definition.hpp"
#include "isogrid/core/rect.hpp"

namespace isogrid::detail {

template <class Input, class B>
struct Cropped {
  using Value = typename Input::Value;
  static constexpr Lineage lineage = Input::lineage.after(Footprint::address);
  static constexpr Offers offers = Offers::blends;

  Input input;
  int x, y, width, height;
  B border;
  /// For a box that is not there, or has no area: every pixel is `blank`.
  bool absent = false;

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return height; }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return width; }

  /// Whether the area lies on the input, and not on the border around it.
  ISOGRID_HD ISOGRID_INLINE bool on_input(const Area& area) const {
    return max(input_row(area.top), input_row(area.bottom)) < static_cast<unsigned>(input.rows()) &&
           max(input_col(area.left), input_col(area.right)) < static_cast<unsigned>(input.cols());
  }

  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const {
    return absent ? blank<Value>(border) : bordered_at(input, y + row, x + col, border);
  }

  ISOGRID_HD ISOGRID_INLINE bool has_runs(const Area& area) const {
    return on_input(area) && detail::has_runs(input, input_area(area));
  }

  ISOGRID_HD ISOGRID_INLINE bool has_blends(const Area& area) const {
    return on_input(area) && detail::has_blends(input, input_area(area));
  }

  template <int N>
  ISOGRID_HD ISOGRID_INLINE Run<Value, N> run(Index row, Index col) const {
    return run_of<N>(input, input_row(row), input_col(col));
  }

  ISOGRID_HD ISOGRID_INLINE auto blend(Index row, Index col, float weight) const {
    return blend_of(input, input_row(row), input_col(col), weight);
  }

 private:
  ISOGRID_HD ISOGRID_INLINE Area input_area(const Area& area) const {
    return {input_row(area.top), input_col(area.left), input_row(area.bottom), input_col(area.right)};
  }

  // Unsigned, so that a position before the input, or one past the range of int, compares as beyond its end.
  ISOGRID_HD ISOGRID_INLINE unsigned input_row(Index row) const { return static_cast<unsigned>(row) + y; }
  ISOGRID_HD ISOGRID_INLINE unsigned input_col(Index col) const { return static_cast<unsigned>(col) + x; }
};

/// A box of no area can only come from a view, where no one is there to refuse it. It becomes one blank
/// pixel.
template <class Input, class B>
ISOGRID_HD ISOGRID_INLINE Cropped<Input, B> cropped(const Input& input, Rect box, const B& border) {
  if (box.width <= 0 || box.height <= 0) return {input, -1, -1, 1, 1, border, true};
  return {input, box.x, box.y, box.width, box.height, border};
}

/// What one item of a crop shows.
struct Cutout {
  Index input_item;
  Rect box;
};

/// `Boxes` has `Cutout operator()(item)`.
template <class Boxes, class B>
struct Cropping {
  Boxes boxes;
  B border;

  template <class Before>
  ISOGRID_HD ISOGRID_INLINE auto image(const Before& before, Index item) const {
    const Cutout cutout = boxes(item);
    return cropped(before.image(cutout.input_item), cutout.box, border);
  }
};

struct SameBox {
  Rect box;

  ISOGRID_HD ISOGRID_INLINE Cutout operator()(Index item) const { return {item, box}; }
};

struct ListedBoxes {
  BoundPairs<Rect> boxes;

  ISOGRID_HD ISOGRID_INLINE Cutout operator()(Index item) const {
    return {boxes.input_item(item), boxes.entries[item]};
  }
};

}  // namespace isogrid::detail
