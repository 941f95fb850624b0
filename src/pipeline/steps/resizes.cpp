// The resizes of a Pipeline.

#include <algorithm>

#include "isogrid/steps/geometry/letterbox.hpp"
#include "pipeline/steps/typed_step.hpp"

namespace isogrid::detail {

namespace {

/// A method of `resize`, as a value.
struct Mode {
  StepTraits traits;
  double radius;
  std::string_view type;
  StageOfSize stage;

  template <class Method>
  explicit Mode(Method)
      : traits{Method::traits},
        radius{radius_of<Method>},
        type{spelling_of<Method>()},
        stage{stage_of_size<Method>} {}

  std::string_view name() const { return traits.name + sizeof "resize"; }
};

Mode mode_of(const Call& call) {
  const std::array all{Mode{linear},
                       Mode{nearest},
                       Mode{nearest_floor},
                       Mode{cubic},
                       Mode{area},
                       Mode{linear_antialiased},
                       Mode{cubic_antialiased},
                       Mode{pillow_bilinear},
                       Mode{pillow_bicubic},
                       Mode{pillow_lanczos},
                       Mode{pillow12_bilinear},
                       Mode{pillow12_bicubic},
                       Mode{pillow12_lanczos}};
  std::array<std::string_view, all.size()> names;
  std::ranges::transform(all, names.begin(), &Mode::name);
  return all.at(call.choice("mode", names));
}

/// The typed step is bilinear, which only stands in for the mode.
template <class Sizes>
Resolver resizing(const Resize<Bilinear, Sizes>& step, const Mode& mode) {
  return [step, mode](const PixelType& input) {
    if (mode.traits.role == Role::pillow && dtype_of(input) != DType::uint8)
      throw WrongPixel{text("uint8 under the mode ", mode.name())};
    ResolvedStep made = resolved_from(
        step, input, [stage = mode.stage](const auto& resize) { return resize_stage(resize.targets, stage); },
        [method = mode.type](const auto& resize) {
          DeviceValue definition = device_value(resize.targets);
          definition.type = instance("Resizing", {method, definition.type});
          return definition;
        });
    made.declared = {traits_of_resize(mode.traits, Sizes::sizing),
                     mode.traits.works_in_floats ? made.declared.gives : input};
    made.declare = [radius = mode.radius](Node& node) { node.radius = radius; };
    return std::vector{made};
  };
}

KeptAspect aspect_of(const Call& call) {
  const bool has_box = !call["width"].empty() || !call["height"].empty(),
             has_longest = !call["longest_edge"].empty();
  if (has_box && (has_longest || !call.flag("keep_aspect")))
    throw TypeError{"resize: give a width and a height, or edges, but not both"};
  KeptAspect rule{.rounding = static_cast<Rounding>(call.choice("rounding", rounding_names))};
  if (has_box) rule.within = call.size();
  if (has_longest) rule.within = longest_edge(call.integer("longest_edge")).within;
  if (!call["shortest_edge"].empty()) rule.shortest = shortest_edge(call.integer("shortest_edge")).shortest;
  shape_after_resize(Shape{Extents{0, 0, 0}}, rule);
  return rule;
}

/// One number serves all the items of the other's list.
std::vector<Size> sizes_of(const Call& call) {
  const std::vector<int> widths = call.integers("width", 0, 1), heights = call.integers("height", 0, 1);
  const bool lists_widths = call.array("width").rank > 0, lists_heights = call.array("height").rank > 0;
  if (lists_widths && lists_heights && widths.size() != heights.size())
    throw ShapeError{
        text("resize: ", widths.size(), " widths but ", heights.size(), " heights; give as many")};
  std::vector<Size> sizes(lists_widths ? widths.size() : heights.size());
  for (std::size_t i = 0; i < sizes.size(); ++i)
    sizes[i] = {widths[lists_widths ? i : 0], heights[lists_heights ? i : 0]};
  return sizes;
}

/// A rule for each item, which becomes a list of sizes once the images are known.
struct SizesByEachAspect {
  static constexpr Sizing sizing = SizeList::sizing;

  std::vector<KeptAspect> rules;
  SizeList sizes{std::span<const Size>{}};

  Shape shape(const Shape& input) {
    const Shape batch = input.with_list(std::ssize(rules), "resize", "edges");
    std::vector<Size> all;
    for (Index item = 0; item < batch.items(); ++item) {
      const std::optional<Extents<2>> extents = batch.extents_of_item(item);
      if (!extents) throw ShapeError{"resize: an edge for each item needs sizes that the host can read"};
      const Shape own = shape_after_resize(Shape{*extents}, rules[item]);
      all.push_back({.width = own.cols(), .height = own.rows()});
    }
    sizes = SizeList{all};
    return sizes.shape(input);
  }

  ListedTargets bind(Binding& binding) const { return binding.keep<SizeList>(sizes).bind(binding); }
};

Resolver make_resize(const Call& call) {
  const Mode mode = mode_of(call);
  if (call.items()) {
    Resize<Bilinear, SizesByEachAspect> step;
    for (const Call& item : *call.items()) step.sizes.rules.push_back(aspect_of(item));
    return resizing(step, mode);
  }
  if (call.flag("keep_aspect") || !call["shortest_edge"].empty() || !call["longest_edge"].empty())
    return resizing(resize(aspect_of(call)), mode);
  if (call["width"].empty() || call["height"].empty())
    throw TypeError{"resize: it needs a width and a height, or a shortest_edge or a longest_edge"};
  if (call.array("width").rank > 0 || call.array("height").rank > 0)
    return resizing(resize(sizes_of(call)), mode);
  return resizing(resize(call.size()), mode);
}

Resolver make_letterbox(const Call& call) {
  const auto placement = static_cast<Placement>(call.choice("placement", placement_names));
  call.numbers("fill", 0, 1);
  if (const Mode mode = mode_of(call); mode.traits.role != Role::bilinear)
    return [fit = resizing(resize(fit_within(call.size(), Rounding::half_up)), mode),
            pad = padding_to(call.size(), placement, {call, "fill"})](const PixelType& input) {
      const ResolvedStep first = fit(input).at(0);
      return std::vector{first, pad(first.declared.gives).at(0)};
    };
  return with_border(
      letterbox(call.size(), 0, placement), {call, "fill"},
      [](const Letterboxing<int>& of, CpuBorder fill) { return letterbox_stage(of.fit, std::move(fill)); },
      [](const Letterboxing<int>& of, const DeviceValue& fill) {
        return struct_of(instance("Letterboxing", {fill.type}), {device_value(of.fit), fill});
      });
}

}  // namespace

std::vector<StepKind> resizing_steps() {
  const Parameter mode{"mode", Kind::text, "linear"};
  return {
      {"resize",
       {{"width", Kind::numbers, Argument{}, true},
        {"height", Kind::numbers, Argument{}},
        mode,
        {"shortest_edge", Kind::number, Argument{}},
        {"longest_edge", Kind::number, Argument{}},
        {"keep_aspect", Kind::integer, 0},
        {"rounding", Kind::text, "down"}},
       "Resamples to a size, to a list of sizes, or to what keeps the aspect. The modes linear, cubic, area, "
       "linear_antialiased and cubic_antialiased give floats; nearest and nearest_floor keep the type; "
       "pillow_bilinear, pillow_bicubic and pillow_lanczos give Pillow's bytes, and pillow12_bilinear and "
       "the like those of its versions before 13.",
       make_resize},
      {"letterbox",
       {{"width", Kind::integer, {}, true},
        {"height", Kind::integer},
        {"fill", Kind::fill, 0},
        {"placement", Kind::text, "center"},
        mode},
       "A resize that keeps the aspect, at the center or the top_left.",
       make_letterbox},
  };
}

}  // namespace isogrid::detail
