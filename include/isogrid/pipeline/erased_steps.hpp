#pragma once

#include <array>
#include <functional>
#include <string_view>
#include <vector>

#include "isogrid/ops/arithmetic.hpp"
#include "isogrid/ops/channels.hpp"
#include "isogrid/ops/color.hpp"
#include "isogrid/ops/erase.hpp"
#include "isogrid/ops/noise.hpp"
#include "isogrid/ops/normalize.hpp"
#include "isogrid/ops/swap_rb.hpp"
#include "isogrid/ops/threshold.hpp"
#include "isogrid/pipeline/pipeline.hpp"
#include "isogrid/steps/geometry/letterbox.hpp"
#include "isogrid/steps/geometry/orient.hpp"
#include "isogrid/steps/geometry/pad.hpp"
#include "isogrid/steps/geometry/warp.hpp"
#include "isogrid/steps/points/bitwise.hpp"
#include "isogrid/steps/points/lookup.hpp"
#include "isogrid/steps/points/per_item.hpp"
#include "isogrid/steps/points/select.hpp"
#include "isogrid/steps/points/statistics.hpp"
#include "isogrid/steps/points/where.hpp"
#include "isogrid/steps/stencils/box.hpp"
#include "isogrid/steps/stencils/demosaic.hpp"
#include "isogrid/steps/stencils/rank_filters.hpp"
#include "isogrid/steps/stencils/sobel.hpp"

// `named(step)` is the entry of src/pipeline/steps that a typed step stands for, with its arguments.
namespace isogrid::detail {

struct NamedStep {
  std::string_view name;
  Arguments arguments{};
};

/// How an entry of a list, or any other parameter, is laid out as numbers.
template <class T>
struct NumbersIn {
  using Number = T;
  static constexpr std::array<Index, 0> axes{};
};
template <class Numbers, Index... Axes>
struct NumbersOf {
  using Number = Numbers;
  static constexpr std::array<Index, sizeof...(Axes)> axes{Axes...};
};
template <class T, int N>
struct NumbersIn<Vec<T, N>> : NumbersOf<T, N> {};
template <class T, int Rows, int Cols>
struct NumbersIn<Vec<Vec<T, Cols>, Rows>> : NumbersOf<T, Rows, Cols> {};
template <>
struct NumbersIn<Rect> : NumbersOf<int, 4> {};
template <>
struct NumbersIn<Affine> : NumbersOf<float, 2, 3> {};
template <>
struct NumbersIn<Perspective> : NumbersOf<float, 3, 3> {};
template <>
struct NumbersIn<Detection> : NumbersOf<std::uint8_t, sizeof(Detection)> {};

/// The extents of `outer` entries, or of one alone, that have those axes.
std::vector<Index> joined_extents(std::span<const Index> outer, std::span<const Index> axes);

template <class T>
Array copy_of(const T* entries, std::initializer_list<Index> outer) {
  using Number = typename NumbersIn<T>::Number;
  return Array::copied(dtype_of(pixel_type_of<Number>), joined_extents(outer, NumbersIn<T>::axes), entries);
}

template <class T, int Rank>
Argument argument_of(const View<T, Rank>& view) {
  using Numbers = NumbersIn<std::remove_const_t<T>>;
  return std::apply(
      [&](auto... axes) {
        return array_of(region_of(view), dtype_of(pixel_type_of<typename Numbers::Number>), {axes...});
      },
      Numbers::axes);
}
template <class T>
Argument argument_of(const ItemList<T>& list) {
  return list.owned() ? copy_of(list.owned()->data(), {list.size()}) : argument_of(list.borrowed());
}
template <class Steps, int Length>
Argument argument_of(const Chain<Steps, Length>& image) {
  return PipelineChain{image};
}
template <class T>
Argument argument_of(const T& value) {
  return copy_of(&value, {});
}
Argument argument_of(Border border);
Argument argument_of(Placement placement);
Argument argument_of(Sampling how);

template <class T>
Argument name_of_dtype() {
  return std::string{name_of(dtype_of(pixel_type_of<T>))};
}

/// Puts the width and the height before the other arguments.
NamedStep sized(std::string_view name, Size size, Arguments others);

// Geometry.

template <class B>
NamedStep named(const CropOne<B>& crop) {
  return {"crop", {{"boxes", argument_of(crop.box)}, {"border", argument_of(crop.border)}}};
}
template <class B>
NamedStep named(const CropList<B>& crop) {
  return {"crop", {{"boxes", argument_of(crop.boxes.entries)}, {"border", argument_of(crop.border)}}};
}
template <class B>
NamedStep named(const CropDetectionList<B>& crop) {
  return {"crop_detections", {{"detections", argument_of(crop.list)}, {"border", argument_of(crop.border)}}};
}
template <class Count, class B>
NamedStep named(const CropDetections<Count, B>& crop) {
  return {"crop_detections",
          {{"detections", argument_of(crop.slots)},
           {"count", argument_of(crop.count)},
           {"border", argument_of(crop.border)}}};
}

Arguments arguments_of(const OneSize& sizes);
Arguments arguments_of(const SizesByAspect& sizes);
Arguments arguments_of(const SizeList& sizes);

template <class Method, class Sizes>
NamedStep named(const Resize<Method, Sizes>& resize) {
  NamedStep made{"resize", arguments_of(resize.sizes)};
  made.arguments.emplace_back("mode", Method::traits.name + sizeof "resize");
  return made;
}
template <class B, bool Cuts>
NamedStep named(const PlaceOnCanvas<B, Cuts>& placing) {
  NamedStep made{PlaceOnCanvas<B, Cuts>::traits.name, {{"border", argument_of(placing.definition.border)}}};
  if (!Cuts) made.arguments.emplace_back("placement", argument_of(placing.definition.canvas.placement));
  return placing.size ? sized(made.name, *placing.size, made.arguments) : made;
}
template <class Fill>
NamedStep named(const Letterbox<Fill>& letterbox) {
  const auto& [fit, fill] = letterbox.definition;
  return sized("letterbox", fit.size(),
               {{"fill", argument_of(fill)}, {"placement", argument_of(fit.placement())}});
}
template <class B>
NamedStep named(const Pad<B>& pad) {
  const auto& [margins, border] = pad.definition;
  return {"pad",
          {{"left", int{margins.left}},
           {"top", int{margins.top}},
           {"right", int{margins.right}},
           {"bottom", int{margins.bottom}},
           {"border", argument_of(border)}}};
}
NamedStep named(const Flip& flip);
NamedStep named(const Turn& turn);

template <class Matrix, class B, Sampling How>
NamedStep named(const WarpStep<Matrix, B, How>& warp) {
  const ItemList<Matrix>& list = warp.matrices.entries;
  return sized("warp", warp.size,
               {{"matrix", warp.one_matrix ? argument_of(list.owned()->front()) : argument_of(list)},
                {"mode", argument_of(How)},
                {"border", argument_of(warp.border)}});
}
template <class B, Sampling How>
NamedStep named(const Remap<B, How>& remap) {
  return {"remap",
          {{"positions", argument_of(remap.positions)},
           {"mode", argument_of(How)},
           {"border", argument_of(remap.border)}}};
}

// Stencils.

template <int Rows, int Cols, class B>
NamedStep named(const Stencil<WeightedSum<Rows, Cols>, Rows, Cols, B>& filter) {
  return {
      "convolve",
      {{"weights", copy_of(filter.function.weights, {Rows, Cols})}, {"border", argument_of(filter.border)}}};
}
template <int Rows, int Cols, class B>
NamedStep named(const TwoPasses<WeightedSum<Rows, 1>, Rows, WeightedSum<1, Cols>, Cols, B>& filter) {
  return {"separable",
          {{"across", copy_of(filter.across.weights, {Cols})},
           {"down", copy_of(filter.down.weights, {Rows})},
           {"border", argument_of(filter.border)}}};
}
template <int Limit, class B>
NamedStep named(const NarrowedPasses<WeightedSum<Limit, 1>, WeightedSum<1, Limit>, Limit, B>& filter) {
  return {"separable",
          {{"across", copy_of(weights_in_use(filter.across).data(), {filter.across.side})},
           {"down", copy_of(weights_in_use(filter.down).data(), {filter.down.side})},
           {"border", argument_of(filter.border)}}};
}

template <int Side, class B, bool IsNarrowed>
NamedStep named(const BoxBlur<Side, B, IsNarrowed>& box) {
  return {"box_blur", {{"side", box.side}, {"border", argument_of(box.border)}}};
}

template <class Pick, int Limit, class B>
NamedStep named(const NarrowedPasses<PickFromWindow<Pick>, PickFromWindow<Pick>, Limit, B>& filter) {
  return {PickFromWindow<Pick>::traits.name,
          {{"side", filter.down.side}, {"border", argument_of(filter.border)}}};
}

template <class Pick, int Side, class B>
NamedStep named(const TwoPasses<PickFromWindow<Pick>, Side, PickFromWindow<Pick>, Side, B>& filter) {
  return {PickFromWindow<Pick>::traits.name, {{"side", Side}, {"border", argument_of(filter.border)}}};
}
template <class Median, int Side, class B>
  requires std::same_as<Median, MedianOfNine> || std::same_as<Median, MedianOf25>
NamedStep named(const Stencil<Median, Side, Side, B>& median) {
  return {Median::traits.name, {{"border", argument_of(median.border)}}};
}

NamedStep named(const Stencil<Demosaic, 3, 3, Border>& mosaic);

template <Gradient Which, class B>
NamedStep named(const Stencil<Sobel<Which>, 3, 3, B>& sobel) {
  constexpr const char* names[] = {"sobel_x", "sobel_y", "sobel_magnitude"};
  return {names[static_cast<int>(Which)], {{"border", argument_of(sobel.border)}}};
}

// Point operations.

template <class Op>
  requires std::same_as<Op, Absolute> || std::same_as<Op, SwapRb> || std::same_as<Op, DropAlpha> ||
           std::same_as<Op, Gray> || std::same_as<Op, RgbToHsv> || std::same_as<Op, HsvToRgb> ||
           std::same_as<Op, BitwiseNot>
NamedStep named(const Op&) {
  return {Op::traits.name};
}
template <Arithmetic Kind, class Operand>
NamedStep named(const WithConstant<Kind, Operand>& op) {
  return {WithConstant<Kind, Operand>::traits.name, {{"operand", argument_of(op.operand)}}};
}
template <int... From>
NamedStep named(const Reorder<From...>&) {
  return {"reorder", {{"channels", std::vector<int>{From...}}}};
}
template <class Alpha>
NamedStep named(const AddAlpha<Alpha>& op) {
  return {"add_alpha", {{"alpha", argument_of(op.alpha)}}};
}
template <int Rows, int Cols>
NamedStep named(const ColorMatrix<Rows, Cols>& op) {
  return {"color_matrix", {{"matrix", argument_of(op.matrix)}, {"offset", argument_of(op.offset)}}};
}
template <class T>
NamedStep named(const Cast<T>&) {
  return {"cast", {{"dtype", name_of_dtype<T>()}}};
}
template <class T>
NamedStep named(const Quantize<T>& op) {
  return {"quantize", {{"dtype", name_of_dtype<T>()}, {"scale", op.scale}, {"zero_point", op.zero_point}}};
}

/// A deviation that has this reciprocal.
float deviation_with_reciprocal(float scale);

template <class Parameters>
NamedStep named(const Normalize<Parameters>& op) {
  const auto deviation =
      make_pixel<Parameters>([&](int c) { return deviation_with_reciprocal(channel(op.scale, c)); });
  return {"normalize", {{"mean", argument_of(op.mean)}, {"std", argument_of(deviation)}}};
}

inline const char* name_of_comparator(Less) { return "less"; }
inline const char* name_of_comparator(Greater) { return "greater"; }
inline const char* name_of_comparator(std::less<>) { return "less"; }
inline const char* name_of_comparator(std::greater<>) { return "greater"; }
inline const char* name_of_comparator(std::less_equal<>) { return "less_equal"; }
inline const char* name_of_comparator(std::greater_equal<>) { return "greater_equal"; }
inline const char* name_of_comparator(std::equal_to<>) { return "equal_to"; }
inline const char* name_of_comparator(std::not_equal_to<>) { return "not_equal_to"; }

template <class Compare, class Limit, class Result>
  requires requires(Compare compare) { name_of_comparator(compare); }
NamedStep named(const Choose<Compare, Limit, Result>& op) {
  return {"compare",
          {{"comparator", name_of_comparator(op.compare)},
           {"limit", argument_of(op.limit)},
           {"if_true", argument_of(op.if_true)},
           {"if_false", argument_of(op.if_false)}}};
}
template <class Low, class High>
NamedStep named(const Clamp<Low, High>& op) {
  return {"clamp", {{"low", argument_of(op.low)}, {"high", argument_of(op.high)}}};
}
template <Logic Which, class Operand>
NamedStep named(const BitwiseWithConstant<Which, Operand>& op) {
  return {BitwiseOfPair<Which>::traits.name, {{"operand", argument_of(op.operand)}}};
}

template <Logic Which, class OtherChain>
NamedStep named(const BitwiseWithImage<Which, OtherChain>& op) {
  return {BitwiseOfPair<Which>::traits.name, {{"operand", argument_of(op.other)}}};
}

template <class Fill>
NamedStep named(const Erase<Fill>& op) {
  return {"erase", {{"box", argument_of(op.box)}, {"fill", argument_of(op.fill)}}};
}

// Colors.

inline Argument argument_of(WhiteOfType) { return {}; }

template <class White>
NamedStep named(const RgbToLab<White>& op) {
  return {"rgb_to_lab", {{"white", argument_of(op.white)}}};
}

template <class White>
NamedStep named(const Brightness<White>& op) {
  return {"adjust_brightness", {{"factor", op.factor}, {"white", argument_of(op.white)}}};
}

template <class White>
NamedStep named(const Saturation<White>& op) {
  return {"adjust_saturation", {{"factor", op.factor}, {"white", argument_of(op.white)}}};
}

template <class White>
NamedStep named(const Gamma<White>& op) {
  return {"adjust_gamma", {{"gamma", op.gamma}, {"gain", op.gain}, {"white", argument_of(op.white)}}};
}

template <class White>
NamedStep named(const Contrast<White>& step) {
  const std::vector<float>& factors = *step.factors.entries.owned();
  return {"adjust_contrast",
          {{"factor", step.one_factor ? Argument{factors[0]} : Argument{factors}},
           {"white", std::same_as<White, float> ? Argument{step.statistics.white} : Argument{}}}};
}

NamedStep named(const LabToRgb& op);
NamedStep named(const Hue& op);
NamedStep named(const Noise& op);
NamedStep named(const Equalize<false>& step);
NamedStep named(const Equalize<true>& step);

// Steps that read or write something else.

template <class Entry>
NamedStep named(const Lookup<Entry>& lookup) {
  return {"lookup", {{"table", argument_of(lookup.table)}}};
}
template <class IfTrue, class IfFalse>
NamedStep named(const Select<IfTrue, IfFalse>& choices) {
  return {"select", {{"if_true", argument_of(choices.if_true)}, {"if_false", argument_of(choices.if_false)}}};
}
template <class MaskChain>
NamedStep named(const Where<MaskChain>& masking) {
  return {"where", {{"mask", argument_of(masking.mask)}}};
}
template <class T, int Rank>
NamedStep named(const Tap<T, Rank>& tap) {
  return {"tap", {{"view", array_of_pixels(tap.view)}}};
}

/// One step with the arguments of each item. `model` is that of an operation of the same type.
Pipeline step_for_each_item(const NamedStep& model, const std::vector<NamedStep>& items);
[[noreturn]] void throw_operations_in_view();

template <class Op>
Pipeline erased_per_item(const MapEach<Op>& each) {
  const std::vector<Op>* const ops = each.ops.entries.owned();
  if (ops == nullptr) throw_operations_in_view();
  std::vector<NamedStep> items;
  for (const Op& op : *ops) items.push_back(named(op));
  return step_for_each_item(items.empty() ? named(Op{}) : items.front(), items);
}

[[noreturn]] void throw_no_steps_for_items();

template <class Own>
Pipeline erased_per_item(const std::vector<Own>& steps) {
  if (steps.empty()) throw_no_steps_for_items();
  std::vector<NamedStep> items;
  for (const Own& step : steps) items.push_back(named(step));
  return step_for_each_item(items.front(), items);
}

template <class AnyStep>
Pipeline erased(const AnyStep& typed) {
  if constexpr (is_composed<AnyStep>) {
    return Pipeline{typed.first} | Pipeline{typed.second};
  } else if constexpr (std::derived_from<AnyStep, StepMaker>) {
    return erased(typed());
  } else if constexpr (requires { pipeline_only_for(typed.flags, {}); }) {
    return pipeline_only_for(typed.flags, erased(typed.next));
  } else if constexpr (requires { named(typed.ops.entries.owned()->front()); }) {
    return erased_per_item(typed);
  } else if constexpr (requires { named(typed.steps.front()); }) {
    return erased_per_item(typed.steps);
  } else if constexpr (requires { named(typed); }) {
    const NamedStep call = named(typed);
    return isogrid::step(call.name, call.arguments);
  } else {
    static_assert(
        never<AnyStep>,
        "isogrid: a Pipeline takes built-in steps only, since no compiler sees your code at run time; "
        "write the operation as a formula for ig::step(\"map\", ...), or put it before the pipeline");
    return {};
  }
}

}  // namespace isogrid::detail
