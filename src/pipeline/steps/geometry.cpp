// The steps of a Pipeline that only move pixels.

#include "isogrid/steps/geometry/detections.hpp"
#include "isogrid/steps/geometry/orient.hpp"
#include "isogrid/steps/geometry/pad.hpp"
#include "pipeline/steps/each_item.hpp"
#include "pipeline/steps/typed_step.hpp"

namespace isogrid::detail {

namespace {

template <class Typed>
Resolver cropping(const Typed& crop, const Call& call) {
  return with_border(
      crop, {call, "border"},
      []<class Boxes>(const Cropping<Boxes, Border>& of, CpuBorder border) {
        return crop_stage({of.boxes, [](const Boxes& boxes, Index item) { return boxes(item); }},
                          std::move(border));
      },
      [](const auto& of, const DeviceValue& border) {
        return instance_of("Cropping", {device_value(of.boxes), border});
      });
}

Resolver make_crop(const Call& call) {
  const Array& boxes = call.array("boxes");
  const bool is_empty_list = boxes.rank == 1 && boxes.count() == 0;
  if (!is_empty_list && (boxes.rank < 1 || boxes.rank > 2 || boxes.extents[boxes.rank - 1] != 4))
    throw ShapeError{text(call.about("boxes"), "takes x, y, width and height, or rows of those, but is ",
                          boxes.rank == 0 ? "a number" : shape_text(boxes.shape()))};
  const ItemList<Rect> list = list_from<Rect, int>(call, "boxes", 1);
  if (boxes.rank == 1 && !is_empty_list) return cropping(crop(list.owned()->front(), stand_in), call);
  return keeping(boxes, cropping(CropList<Border>{{}, {list}, stand_in}, call));
}

Resolver make_crop_detections(const Call& call) {
  const Array& bytes = call.array("detections");
  if (bytes.is_weak || bytes.rank != 2 || bytes.extents[1] != sizeof(Detection))
    throw TypeError{"crop_detections: make this step with ig::crop, from Detections"};
  const ItemList<Detection> list = list_from<Detection, std::uint8_t>(call, "detections", 1);
  if (call["count"].empty()) return cropping(CropDetectionList<Border>{{}, list, stand_in}, call);
  const Array& count = call.array("count");
  return with_dtype(count.type, [&]<class Count>(Count) -> Resolver {
    if constexpr (std::integral<Count>)
      return cropping(crop(list.borrowed(), View<const Count, 1>{count.region(0)}, stand_in), call);
    throw TypeError{call.about("count") + "takes integers"};
  });
}

Resolver make_pad(const Call& call) {
  const Margins margins{call.integer("left"), call.integer("top"), call.integer("right"),
                        call.integer("bottom")};
  shape_after_pad(Shape{Extents{0, 0}}, margins);
  return with_border(
      pad(margins, stand_in), {call, "border"},
      [](const Padding<Border>& of, CpuBorder border) { return pad_stage(of.margins, std::move(border)); },
      [](const Padding<Border>& of, const DeviceValue& border) {
        return struct_of(instance("Padding", {border.type}), {device_value(of.margins), border});
      });
}

template <bool Cuts>
Resolver placing(const PlaceOnCanvas<Border, Cuts>& step, const BorderArgument& given) {
  if (step.size) PlaceOnCanvas{step}.shape(Shape{Extents{0, 0}});
  return with_border(
      step, given,
      [](const Placing<Border>& of, CpuBorder border) { return canvas_stage(of.canvas, std::move(border)); },
      [](const Placing<Border>& of, const DeviceValue& border) {
        return struct_of(instance("Placing", {border.type}), {device_value(of.canvas), border});
      });
}

Resolver make_center_crop(const Call& call) {
  return placing(center_crop(call.size(), stand_in), {call, "border"});
}

Resolver make_pad_to(const Call& call) {
  const auto placement = static_cast<Placement>(call.choice("placement", placement_names));
  const bool to_largest = call["width"].empty() && call["height"].empty();
  return placing(to_largest ? pad_to_largest(stand_in, placement) : pad_to(call.size(), stand_in, placement),
                 {call, "border"});
}

Resolver make_turns(const Call& call) { return without_border(quarter_turns(call.integer("turns"))); }

Resolver make_flip(const Call& call) {
  return without_border(flip(call.flag("left_right"), call.flag("up_down")));
}

}  // namespace

Resolver padding_to(Size size, Placement placement, const BorderArgument& border) {
  return placing(pad_to(size, stand_in, placement), border);
}

std::vector<StepKind> geometry_steps() {
  const Parameter border{"border", Kind::border, 0};
  const auto margin = [](std::string_view side) { return Parameter{side, Kind::number, 0, true}; };
  return {
      {"crop",
       {{"boxes", Kind::boxes}, border},
       "The box of x, y, width and height. Rows of boxes give an item each: all from one image, or each from "
       "its own.",
       make_crop},
      {"crop_detections",
       {{"detections", Kind::table}, {"count", Kind::table, Argument{}}, border},
       "What `ig::crop` of Detections makes.",
       make_crop_detections,
       false},
      {"center_crop",
       {{"width", Kind::number, {}, true}, {"height", Kind::number}, border},
       "The middle of each image, as torchvision takes it.",
       for_all_or_each<make_center_crop>},
      {"pad",
       {margin("left"), margin("top"), margin("right"), margin("bottom"), border},
       "Adds margins of the border.",
       for_all_or_each<make_pad>},
      {"pad_to",
       {{"width", Kind::integer, Argument{}, true},
        {"height", Kind::integer, Argument{}},
        border,
        {"placement", Kind::text, "top_left"}},
       "Puts each image at the top_left or the center of that size, or with none of the batch's largest.",
       make_pad_to},
      {"flip",
       {{"left_right", Kind::number, 0, true}, {"up_down", Kind::number, 0}},
       "Mirrors in the directions that are true.",
       for_all_or_each<make_flip>},
      {"flip_left_right",
       {},
       "Mirrors each row.",
       [](const Call&) { return without_border(flip_left_right); }},
      {"flip_up_down", {}, "Mirrors each column.", [](const Call&) { return without_border(flip_up_down); }},
      {"transpose", {}, "Exchanges rows and columns.", [](const Call&) { return without_border(transpose); }},
      {"quarter_turns", {{"turns", Kind::number}}, "Turns clockwise.", for_all_or_each<make_turns>},
  };
}

}  // namespace isogrid::detail
