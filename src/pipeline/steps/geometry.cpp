// The geometric steps of a Pipeline. Each holds the typed step, with a border that only stands in for its
// own.

#include <cstring>

#include "core/text.hpp"
#include "isogrid/steps/geometry/letterbox.hpp"
#include "isogrid/steps/geometry/orient.hpp"
#include "isogrid/steps/geometry/pad.hpp"
#include "isogrid/steps/geometry/warp.hpp"
#include "pipeline/device_structs.hpp"
#include "pipeline/steps/border.hpp"

namespace isogrid::detail {

namespace {

constexpr Border stand_in = Border::replicate;

/// `stage(definition)` and `on_grid(definition)` get that of the typed step.
template <class Typed, class Stage, class OnGrid>
ResolvedStep resolved_from(const Typed& typed, const PixelType& input, Stage stage, OnGrid on_grid) {
  const auto bind = [typed](Binding& binding, const Shape& shape) -> const auto& {
    Typed shaped = typed;
    shaped.shape(shape);
    return binding.keep<DefinitionOf<Typed>>(shaped.bind(binding));
  };
  return {.declared = {Typed::traits,
                       Typed::traits.works_in_floats ? with_dtype_of(input, DType::float32) : input},
          .shape = [typed](const Shape& shape) { return Typed{typed}.shape(shape); },
          .declare = [typed](Node& node) { typed.declare(node); },
          .cpu_stage = [=](Binding& binding, const Shape& shape) { return stage(bind(binding, shape)); },
          .definition = [=](Binding& binding, const Shape& shape) { return on_grid(bind(binding, shape)); }};
}

/// For a step whose definition is the same for every pixel.
template <class Typed>
Resolver without_border(const Typed& typed) {
  return [typed](const PixelType& input) {
    using Definition = DefinitionOf<Typed>;
    return std::vector{resolved_from(
        typed, input,
        [](const Definition& definition) { return Typed::template cpu_stage<float>(definition); },
        [](const Definition& definition) { return device_value(definition); })};
  };
}

/// `stage` and `on_grid` also get the border, as the CPU and a grid take it.
template <class Typed, class Stage, class OnGrid>
Resolver with_border(const Typed& typed, const BorderArgument& given, Stage stage, OnGrid on_grid) {
  return [=](const PixelType& input) {
    // A letterbox fills its result, and the others their input.
    constexpr bool fills_floats = Typed::traits.footprint == Footprint::resample;
    const PixelBorder border = given.of(fills_floats ? with_dtype_of(input, DType::float32) : input);
    ResolvedStep made = resolved_from(
        typed, input,
        [=](const auto& definition) {
          return stage(definition, border.for_cpu(Typed::traits.works_in_floats));
        },
        [=](const auto& definition) { return on_grid(definition, border.for_grid()); });
    made.declared.traits = border.added_to(made.declared.traits);
    return std::vector{made};
  };
}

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

/// The entries that the last `inner_axes` of an argument make, copied or in its view. They consist of
/// Numbers.
template <class Entry, class Number>
ItemList<Entry> list_from(const Call& call, std::string_view parameter, int inner_axes) {
  const Array& array = call.array(parameter);
  if (array.is_view) {
    const DType type = dtype_of(pixel_type_of<Number>);
    if (array.type != type || array.rank != inner_axes + 1 || !array.has_dense_rows(inner_axes))
      throw TypeError{
          text(call.about(parameter), "in device memory has to be a dense list of ", name_of(type))};
    return ItemList<Entry>{View<const Entry, 1>{array.region(inner_axes)}};
  }
  std::vector<Entry> entries(array.count() * sizeof(Number) / sizeof(Entry));
  const auto copy = [&](const auto* numbers) {
    std::copy_n(reinterpret_cast<const std::byte*>(numbers), entries.size() * sizeof(Entry),
                reinterpret_cast<std::byte*>(entries.data()));
  };
  if constexpr (std::same_as<Number, int>)
    copy(call.integers(parameter, 1, 2).data());
  else if constexpr (std::same_as<Number, float>)
    copy(call.floats(parameter, 1, 3).data());
  else
    copy(array.data);
  return ItemList<Entry>{std::move(entries)};
}

/// The same step for as long as the memory of the argument's view lasts.
Resolver keeping(const Array& view, Resolver resolver) {
  return [owner = view.owner, resolver = std::move(resolver)](const PixelType& input) {
    std::vector<ResolvedStep> made = resolver(input);
    made[0].declare = [owner, declare = made[0].declare](Node& node) { declare(node); };
    return made;
  };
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

Resolver make_resize(const Call& call) {
  constexpr std::string_view modes[] = {
      "linear", "nearest", "nearest_floor", "cubic", "area", "linear_antialiased", "cubic_antialiased"};
  const auto all = [size = call.size()](auto... method) {
    return std::array{without_border(resize(size, method))...};
  };
  return all(linear, nearest, nearest_floor, cubic, area, linear_antialiased, cubic_antialiased)
      .at(call.choice("mode", modes));
}

Resolver make_letterbox(const Call& call) {
  constexpr std::string_view placements[] = {"center", "top_left"};
  call.numbers("fill", 0, 1);
  return with_border(
      letterbox(call.size(), 0, static_cast<Placement>(call.choice("placement", placements))), {call, "fill"},
      [](const Letterboxing<int>& of, CpuBorder fill) { return letterbox_stage(of.fit, std::move(fill)); },
      [](const Letterboxing<int>& of, const DeviceValue& fill) {
        return struct_of(instance("Letterboxing", {fill.type}), {device_value(of.fit), fill});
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

template <class Matrix>
Resolver warping(const Call& call, bool one_matrix) {
  using Definition = Warping<Matrix, Border>;
  return with_border(
      WarpStep<Matrix, Border>{
          {}, {list_from<Matrix, float>(call, "matrix", 2)}, call.size(), stand_in, one_matrix},
      {call, "border"},
      [](const Definition& warp, CpuBorder border) {
        const auto positions = [](const Definition& of, Index item) { return of.positions(item); };
        return gather_stage(PerItem<Projected<Matrix>>{warp, positions}, std::move(border));
      },
      [](const Definition& warp, const DeviceValue& border) {
        return struct_of(
            instance("Warping", {spelling_of<Matrix>(), border.type}),
            {device_value(warp.matrices), device_value(warp.size), border, device_value(warp.one_matrix)});
      });
}

Resolver make_warp(const Call& call) {
  constexpr std::string_view modes[] = {"linear"};
  call.choice("mode", modes);
  const Array& matrix = call.array("matrix");
  const Index rows = matrix.rank == 2 || matrix.rank == 3 ? matrix.extents[matrix.rank - 2] : 0;
  if ((rows != 2 && rows != 3) || matrix.extents[matrix.rank - 1] != 3)
    throw ShapeError{text(call.about("matrix"),
                          "takes 2 x 3 or 3 x 3 numbers, or a list of such matrices, but is ",
                          matrix.rank == 0 ? "a number" : shape_text(matrix.shape()))};
  return keeping(matrix, rows == 2 ? warping<Affine>(call, matrix.rank == 2)
                                   : warping<Perspective>(call, matrix.rank == 2));
}

/// A `remap` whose map may be the step's own copy.
struct RemapOfAny : Remap<Border> {
  std::shared_ptr<const std::vector<float>> copy;

  Remapping<Border> bind(Binding& binding) const {
    if (!copy || binding.on_host() || copy->empty()) return Remap<Border>::bind(binding);
    const void* const staged =
        binding.stage(std::as_bytes(std::span{*copy}), positions.size(), 0, "positions");
    return remap({staged, positions.extents(), Space::device}, stand_in).bind(binding);
  }
};

Resolver make_remap(const Call& call) {
  const Array& map = call.array("positions");
  if (map.rank != 3 || map.extents[2] != 2)
    throw ShapeError{text(call.about("positions"), "takes rows x columns x 2 numbers, but is ",
                          map.rank == 0 ? "a number" : shape_text(map.shape()))};
  if (map.is_view && (map.type != DType::float32 || !map.has_dense_rows(1)))
    throw TypeError{call.about("positions") + "in device memory has to have dense rows of float32"};
  RemapOfAny step{remap(View<const Vec<float, 2>, 2>{map.region(1)}, stand_in), {}};
  if (!map.is_view) {
    step.copy = std::make_shared<const std::vector<float>>(call.floats("positions", 3, 3));
    step.positions = {step.copy->data(), {map.extents[0], map.extents[1]}};
  }
  return keeping(
      map, with_border(
               step, {call, "border"},
               [](const Remapping<Border>& of, CpuBorder border) {
                 const auto positions = [](const PositionMap& same, Index) { return same; };
                 return gather_stage(PerItem<PositionMap>{of.positions, positions}, std::move(border));
               },
               [](const Remapping<Border>& of, const DeviceValue& border) {
                 return struct_of(instance("Remapping", {border.type}), {device_value(of.positions), border});
               }));
}

}  // namespace

std::vector<StepKind> geometry_steps() {
  const Parameter width{"width", Kind::integer, {}, true}, height{"height", Kind::integer},
      border{"border", Kind::border, 0};
  const auto margin = [](std::string_view side) { return Parameter{side, Kind::integer, 0, true}; };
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
      {"resize",
       {width, height, {"mode", Kind::text, "linear"}},
       "Resamples by linear, cubic, area, linear_antialiased or cubic_antialiased, to floats; or by nearest "
       "or "
       "nearest_floor, which keep the type.",
       make_resize},
      {"letterbox",
       {width, height, {"fill", Kind::fill, 0}, {"placement", Kind::text, "center"}},
       "A linear resize that keeps the aspect, at the center or the top_left, to floats.",
       make_letterbox},
      {"pad",
       {margin("left"), margin("top"), margin("right"), margin("bottom"), border},
       "Adds margins of the border.",
       make_pad},
      {"flip_left_right",
       {},
       "Mirrors each row.",
       [](const Call&) { return without_border(flip_left_right); }},
      {"flip_up_down", {}, "Mirrors each column.", [](const Call&) { return without_border(flip_up_down); }},
      {"transpose", {}, "Exchanges rows and columns.", [](const Call&) { return without_border(transpose); }},
      {"quarter_turns",
       {{"turns", Kind::integer}},
       "Turns clockwise.",
       [](const Call& call) { return without_border(quarter_turns(call.integer("turns"))); }},
      {"warp",
       {{"matrix", Kind::floats}, width, height, {"mode", Kind::text, "linear"}, border},
       "Samples where a 2 x 3 or 3 x 3 matrix takes each position of the output, to floats. A list of "
       "matrices "
       "gives an item each.",
       make_warp},
      {"remap",
       {{"positions", Kind::floats}, border},
       "Samples at the x and y that the map holds for each pixel of the output, to floats.",
       make_remap},
  };
}

}  // namespace isogrid::detail
