// The shapes that geometric steps give, and the input that they refuse.
#include <algorithm>

#include "core/text.hpp"
#include "isogrid/steps/geometry/letterbox.hpp"
#include "isogrid/steps/geometry/orient.hpp"
#include "isogrid/steps/geometry/pad.hpp"
#include "isogrid/steps/geometry/warp.hpp"

namespace isogrid::detail {

namespace {

Size size_of(const Rect& box) { return {.width = box.width, .height = box.height}; }

bool has_no_area(const Rect& box) { return box.width <= 0 || box.height <= 0; }

std::string size_text(const Rect& box) { return text(box.width, " wide and ", box.height, " high"); }

[[noreturn]] void refuse(std::string_view which, const Rect& box) {
  throw ShapeError{text("crop: ", which, " is ", size_text(box), "; both must be positive")};
}

Shape sized(const Shape& input, Size size, std::string_view call) {
  input.require_int_sides(call);
  if (size.width < 0 || size.height < 0)
    throw ShapeError{text(call, ": a width of ", size.width, " and a height of ", size.height,
                          "; neither can be negative")};
  return input.with_size(size);
}

}  // namespace

Shape shape_after_crop(const Shape& input, const Rect& box) {
  if (has_no_area(box)) refuse("the box", box);
  return sized(input, size_of(box), "crop");
}

Shape shape_after_crop(const Shape& batch, const ItemList<Rect>& boxes) {
  batch.require_int_sides("crop");
  const auto* const list = boxes.owned();
  if (!list) return batch.with_irregular_size("the boxes are in a view, so their sizes are not known");
  if (list->empty()) return batch.with_size({});
  if (const auto bad = std::ranges::find_if(*list, has_no_area); bad != list->end())
    refuse(text("box ", bad - list->begin()), *bad);

  const Size size = size_of(list->front());
  const auto other = std::ranges::find_if(*list, [&](const Rect& box) { return size_of(box) != size; });
  if (other == list->end()) return batch.with_size(size);
  Size largest;
  for (const Rect& box : *list)
    largest = {std::max(largest.width, box.width), std::max(largest.height, box.height)};
  return batch.with_irregular_size(text("box 0 is ", size_text(list->front()), " but box ",
                                        other - list->begin(), " is ", size_text(*other)),
                                   largest);
}

Shape shape_after_detections(const Shape& input, Index slots, Index counts) {
  input.require_int_sides("crop");
  if (counts != 1)
    throw ShapeError{text("crop: the count of detections is a view of ", counts, " numbers; give one")};
  if (input.items() == 0 && slots > 0)
    throw ShapeError{text("crop: ", slots, " slots for a batch of no images; skip empty batches")};
  return Shape{Extents{slots, 0, 0}}.with_irregular_size("the sizes of detections are not known");
}

Shape shape_after_detections(const Shape& input, const ItemList<Detection>& list) {
  Shape batch = shape_after_detections(input, list.size(), 1);
  if (!list.owned()) return batch;
  std::vector<Rect> boxes;
  for (const Detection& found : *list.owned()) {
    if (found.frame < 0 || found.frame >= input.items())
      throw ShapeError{text("crop: detection ", boxes.size(), " is in frame ", found.frame, " of a batch of ",
                            input.items(), "; frames count from 0")};
    if (has_no_area(nearest_box(found)))
      throw ShapeError{text("crop: detection ", boxes.size(), " from (", found.left, ", ", found.top,
                            ") to (", found.right, ", ", found.bottom,
                            ") rounds to no box of pixels; leave it out")};
    boxes.push_back(nearest_box(found));
  }
  return shape_after_crop(batch, ItemList{std::move(boxes)});
}

Shape shape_after_resize(const Shape& input, Size size, std::string_view call) {
  Shape output = sized(input, size, call);
  if (input.empty() && !output.empty())
    throw ShapeError{text(call, ": an image of ", input.rows(), " x ", input.cols(),
                          " has no pixels to make ", output.rows(), " x ", output.cols(),
                          " from; skip empty images")};
  return output;
}

Shape shape_after_letterbox(const Shape& input, Size size) {
  if (size.width <= 0 || size.height <= 0)
    throw ShapeError{text("letterbox: a width of ", size.width, " and a height of ", size.height,
                          "; both must be positive")};
  return shape_after_resize(input, size, "letterbox");
}

Shape shape_after_pad(const Shape& input, const Margins& margins) {
  const int least = std::min({margins.left, margins.top, margins.right, margins.bottom});
  if (least < 0)
    throw ShapeError{text("pad: a margin of ", least, "; none can be negative, so use crop to cut")};
  if (!input.uniform()) {
    const auto grown = [](int before, Index side, int after) {
      return saturate_cast<int>(before + side + after);
    };
    std::optional<Size> largest = input.largest();
    if (largest)
      largest = {grown(margins.left, largest->width, margins.right),
                 grown(margins.top, largest->height, margins.bottom)};
    return input.with_largest(largest);
  }
  return sized(input,
               {.width = margins.left + input.cols() + margins.right,
                .height = margins.top + input.rows() + margins.bottom},
               "pad");
}

Shape shape_after_warp(const Shape& input, Size size, std::string_view call) {
  return sized(input, size, call);
}

Shape Turn::shape(const Shape& input) const {
  input.require_int_sides("transpose");
  if (!definition.exchanged) return input;
  if (input.uniform()) return input.with_size({.width = input.rows(), .height = input.cols()});
  const std::optional<Size> largest = input.largest();
  return largest ? input.with_largest(Size{.width = largest->height, .height = largest->width}) : input;
}

}  // namespace isogrid::detail
