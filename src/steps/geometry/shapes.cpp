// The shapes that geometric steps give, and the input that they refuse.
#include <algorithm>

#include "core/text.hpp"
#include "isogrid/steps/geometry/letterbox.hpp"
#include "isogrid/steps/geometry/orient.hpp"
#include "isogrid/steps/geometry/pad.hpp"
#include "isogrid/steps/geometry/warp.hpp"
#include "isogrid/steps/points/per_item.hpp"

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
  if (!list) return batch.with_unknown_sizes("the boxes are in a view, so their sizes are not known");
  if (const auto bad = std::ranges::find_if(*list, has_no_area); bad != list->end())
    refuse(text("box ", bad - list->begin()), *bad);
  std::vector<Size> sizes(list->size());
  std::ranges::transform(*list, sizes.begin(), size_of);
  return batch.with_sizes(std::move(sizes), "box");
}

Shape shape_after_detections(const Shape& input, Index slots, Index counts) {
  input.require_int_sides("crop");
  if (counts != 1)
    throw ShapeError{text("crop: the count of detections is a view of ", counts, " numbers; give one")};
  if (input.items() == 0 && slots > 0)
    throw ShapeError{text("crop: ", slots, " slots for a batch of no images; skip empty batches")};
  return Shape{Extents{slots, 0, 0}}.with_unknown_sizes("the sizes of detections are not known");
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

Shape shape_after_resize(const Shape& input, const KeptAspect& rule) {
  const Size within =
      rule.within.width == 0 && rule.within.height == 0 && rule.shortest > 0 ? Size{1, 1} : rule.within;
  if (rule.shortest < 0 || within.width <= 0 || within.height <= 0)
    throw ShapeError{"resize: an edge to resize to has to be positive"};
  if (input.items() == 0) return input.with_size({});
  shape_after_resize(input, {1, 1}, "resize");
  return input.with_each_size([&](Size size) {
    const Size resized = rule.of(size);
    if (max(resized.width, resized.height) == std::numeric_limits<int>::max())
      throw ShapeError{text("resize: an image of ", size.height, " x ", size.width,
                            " would get a side past 31 bits; limit its longest edge")};
    return resized;
  });
}

Shape shape_after_resize(const Shape& batch, const ItemList<ResizeTarget>& targets) {
  std::vector<Size> sizes;
  for (const ResizeTarget& target : *targets.owned()) {
    if (target.size.width <= 0 || target.size.height <= 0)
      throw ShapeError{text("resize: size ", sizes.size(), " is ", target.size.width, " wide and ",
                            target.size.height, " high; both must be positive")};
    sizes.push_back(target.size);
  }
  shape_after_resize(batch, {1, 1}, "resize");
  return batch.with_sizes(std::move(sizes), "size");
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
  input.require_int_sides("pad");
  return input.with_each_size([&](Size size) {
    return Size{.width = Index{margins.left} + size.width + margins.right,
                .height = Index{margins.top} + size.height + margins.bottom};
  });
}

Shape shape_after_center_crop(const Shape& input, Size size) {
  if (size.width <= 0 || size.height <= 0) refuse("the box", {.width = size.width, .height = size.height});
  return sized(input, size, "center_crop");
}

Shape shape_after_pad_to(const Shape& input, std::optional<Size> size) {
  input.require_int_sides("pad_to");
  const std::optional<Size> largest = input.largest();
  if (!size && !largest) throw ShapeError{"pad_to: the sizes of these images are not known; give a size"};
  Shape output = sized(input, size ? *size : largest.value_or(Size{}), "pad_to");
  if (input.items() > 0 && largest && (largest->width > output.cols() || largest->height > output.rows()))
    throw ShapeError{text("pad_to: images of up to ", largest->width, " wide and ", largest->height,
                          " high do not fit ", output.cols(), " by ", output.rows(),
                          "; resize them first, or use center_crop to cut")};
  return output;
}

Shape shape_after_warp(const Shape& input, Size size, std::string_view call) {
  return sized(input, size, call);
}

Shape Turn::shape(const Shape& input) const {
  input.require_int_sides("transpose");
  if (!definition.exchanged) return input;
  return input.with_each_size([](Size size) { return Size{.width = size.height, .height = size.width}; });
}

Shape shape_of_each(const Shape& batch, FunctionRef<Shape(Index item, const Shape& image)> after) {
  std::vector<Size> sizes;
  for (Index item = 0; item < batch.items(); ++item) {
    const std::optional<Extents<2>> known = batch.extents_of_item(item);
    const Shape own = after(item, Shape{known.value_or(Extents{1, 1})});
    if (known) sizes.push_back({.width = own.cols(), .height = own.rows()});
  }
  return sizes.empty() ? batch : batch.with_sizes(std::move(sizes));
}

}  // namespace isogrid::detail
