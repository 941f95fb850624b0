#include "isogrid/chain/geometry/crop.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace isogrid::detail {

namespace {

Size size_of(const Rect& box) { return {.width = box.width, .height = box.height}; }

bool has_no_area(const Rect& box) { return box.width <= 0 || box.height <= 0; }

std::string size_text(const Rect& box) { return text(box.width, " wide and ", box.height, " high"); }

[[noreturn]] void refuse(std::string_view which, const Rect& box) {
  throw ShapeError{text("crop: ", which, " is ", size_text(box), "; both must be positive")};
}

}  // namespace

CropOne::CropOne(Rect box) : box_{box} {
  if (has_no_area(box)) refuse("the box", box);
}

Shape CropOne::shape(const Shape& input) const {
  input.require_int_sides("crop");
  return input.with_size(size_of(box_));
}

CropList::CropList(ItemList<Rect> boxes) : boxes_{std::move(boxes)} {
  if (const auto* const list = boxes_.owned())
    if (const auto bad = std::ranges::find_if(*list, has_no_area); bad != list->end())
      refuse(text("box ", bad - list->begin()), *bad);
}

Shape CropList::shape(const Shape& input) {
  input.require_int_sides("crop");
  from_one_image_ = input.items() == 1;
  const Shape batch = input.with_list(boxes_.size(), "crop", "boxes");

  const auto* const list = boxes_.owned();
  if (!list) return batch.with_irregular_size("the boxes are in a view, so their sizes are not known");
  if (list->empty()) return batch.with_size({});
  const Size size = size_of(list->front());
  const auto other = std::ranges::find_if(*list, [&](const Rect& box) { return size_of(box) != size; });
  if (other == list->end()) return batch.with_size(size);
  return batch.with_irregular_size(text("box 0 is ", size_text(list->front()), " but box ",
                                        other - list->begin(), " is ", size_text(*other)));
}

CropList::Bound CropList::bind(Binding& binding) const {
  binding.moves_pixels();
  return {boxes_.bind(binding, "boxes"), from_one_image_};
}

}  // namespace isogrid::detail
