// The steps of a Pipeline that work on colors. The library has their loops compiled for each tuned channel.
#include "isogrid/chain/cpu_loop.hpp"
#include "isogrid/ops/noise.hpp"
#include "isogrid/steps/points/statistics.hpp"
#include "pipeline/steps/point_step.hpp"
#include "pipeline/steps/typed_step.hpp"

namespace isogrid::detail {
namespace {

/// The definition of a point step on the CPU.
template <class Op>
struct OneOrEach {
  using Operation = Op;

  std::vector<Op> all;

  const Op& operation(Index item) const { return all[all.size() == 1 ? 0 : item]; }
};

/// The operation that `make(call, place)` gives for the call, or for each of its items.
template <class Make, class Op = std::invoke_result_t<Make, Call, Index>>
ResolvedStep compiled(const Call& call, const PixelType& gives, const Make& make,
                      std::type_identity_t<std::function<Recipe(const OneOrEach<Op>&)>> stage) {
  const auto ops = std::make_shared<OneOrEach<Op>>();
  const std::optional<Index> items = call.items() ? std::optional{std::ssize(*call.items())} : std::nullopt;
  for (Index item = 0; item < items.value_or(0); ++item)
    ops->all.push_back(make((*call.items())[item], item));
  if (ops->all.empty()) ops->all.push_back(make(call, 0));
  return for_items(
      {.declared = {Op::traits, gives},
       .cpu_stage = [ops, stage = std::move(stage)](Binding&, const Shape&) { return stage(*ops); },
       .definition =
           [ops, items](Binding& binding, const Shape& input) {
             return applying(
                 device_value(spelling_of<Op>(), ops->all.data(), ops->all.size() * sizeof(Op), alignof(Op)),
                 items, binding, input);
           }},
      items);
}

void require_tuned(const PixelType& input) {
  if (!is_tuned(dtype_of(input))) throw WrongPixel{"uint8, uint16 or float32"};
}

/// `make(call, white)` gives the operation. Unless it treats channels alike, it takes RGB.
template <class Make>
Resolver color_step(const Call& call, Make make, float (*white_of)(const Call&, const PixelType&)) {
  using Op = std::invoke_result_t<Make, Call, float>;
  constexpr bool takes_rgb = Op::traits.channels == ChannelUse::mixed;
  for (const Call& each : call.variants()) make(each, white_of(each, pixel_of(DType::uint8)));
  return [=](const PixelType& input) {
    require_tuned(input);
    if (takes_rgb && input.channels != 3) throw WrongPixel{"3 channels"};
    return with_dtype(dtype_of(input), [&]<class T>(T) -> std::vector<ResolvedStep> {
      using Value = std::conditional_t<takes_rgb, Vec<T, 3>, T>;
      if constexpr (TunedChannel<T> && Operation<Op, Value>)
        return {compiled(
            call, with_dtype_of(input, dtype_of(pixel_type_of<ResultOf<Op, Value>>)),
            [&](const Call& item, Index) { return make(item, white_of(item, input)); },
            operation_stage<Value, OneOrEach<Op>>)};
      throw WrongPixel{"float32"};
    });
  };
}

float no_white(const Call&, const PixelType&) { return 0; }

float given_white(const Call& call, const PixelType& input) {
  if (!call["white"].empty()) return checked_white(call.real("white"));
  if (is_floating(dtype_of(input)))
    throw WrongPixel{
        "floats only with a level of white, such as white=255 after a resize of bytes, or white=1"};
  return dtype_of(input) == DType::uint8 ? 0xff : 0xffff;
}

Resolver make_brightness(const Call& call) {
  return color_step(
      call, [](const Call& own, float white) { return adjust_brightness(own.real("factor"), white); },
      given_white);
}

Resolver make_saturation(const Call& call) {
  return color_step(
      call, [](const Call& own, float white) { return adjust_saturation(own.real("factor"), white); },
      given_white);
}

Resolver make_hue(const Call& call) {
  return color_step(call, [](const Call& own, float) { return adjust_hue(own.real("turn")); }, no_white);
}

Resolver make_gamma(const Call& call) {
  return color_step(
      call,
      [](const Call& own, float white) { return adjust_gamma(own.real("gamma"), own.real("gain"), white); },
      given_white);
}

Resolver make_rgb_to_lab(const Call& call) {
  return color_step(call, [](const Call&, float white) { return rgb_to_lab(white); }, given_white);
}

Resolver make_lab_to_rgb(const Call& call) {
  return color_step(call, [](const Call& own, float) { return lab_to_rgb(own.real("white")); }, no_white);
}

template <class Op>
Resolver make_plain(const Call& call) {
  return color_step(call, [](const Call&, float) { return Op{}; }, no_white);
}

/// What a loop of noise on any number of channels needs.
struct NoisyPlanes {
  const OneOrEach<Noise>& noise;
  int channels;

  template <int Channels>
  static void add_to_group(InstructionSet set, const LoopCall& call) {
    using Ops = Operations<NoOperations, Applying<Noise>, Map<Noise>>;
    const Ops ops{{}, static_cast<const Applying<Noise>*>(call.parameters)};
    run_loop_of<PointValues<PlaneReader<Vec<float, Channels>>, Ops>>(
        set, {&ops, call.item, call.row, call.col, call.count, call.input, call.output});
  }

  static void add(InstructionSet set, const LoopCall& call) {
    constexpr Loop loops[Noise::group] = {add_to_group<1>, add_to_group<2>, add_to_group<3>, add_to_group<4>};
    const auto& [noise, channels] = *static_cast<const NoisyPlanes*>(call.parameters);
    Applying<Noise> own{noise.operation(call.item)};
    for (int first = 0; first < channels; first += Noise::group, ++own.op.first_group)
      loops[min(channels - first, Noise::group) - 1](
          set, {&own, call.item, call.row, call.col, call.count, call.input + first, call.output + first});
  }
};

Resolver make_noise(const Call& call) {
  if (!call["items"].empty() && (!call.items() || call.wide_integer("first_item") != 0))
    throw TypeError{call.about("items") + "takes a number for each item, in place of first_item"};
  const auto make = [](const Call& own, Index place) {
    return add_noise(
        own.real("sigma"), static_cast<std::uint64_t>(own.wide_integer("seed")),
        own["items"].empty() ? own.wide_integer("first_item") : own.wide_integer("items") - place);
  };
  auto resolver = [=](const PixelType& input) {
    std::vector<ResolvedStep> parts;
    if (dtype_of(input) != DType::float32) parts.push_back(resolved_cast(input, DType::float32));
    parts.push_back(compiled(call, with_dtype_of(input, DType::float32), make,
                             [channels = input.channels](const OneOrEach<Noise>& noise) {
                               return point_stage(
                                   {std::make_shared<NoisyPlanes>(NoisyPlanes{noise, channels}),
                                    NoisyPlanes::add, nullptr, false, false});
                             }));
    return parts;
  };
  resolver(pixel_of(DType::float32));
  return resolver;
}

Resolver make_contrast(const Call& call) {
  std::vector<float> factors;
  for (const Call& each : call.variants()) factors.push_back(each.real("factor"));
  const auto typed = [=](const PixelType& input) {
    return contrast_by(factors, given_white(call, input), !call.items());
  };
  typed(pixel_of(DType::uint8));
  return [typed](const PixelType& input) {
    require_tuned(input);
    if (input.channels != 1 && input.channels != 3) throw WrongPixel{"1 or 3 channels"};
    return without_border(typed(input))(input);
  };
}

template <bool InTiles>
Resolver equalizing(const Equalize<InTiles>& step) {
  return [resolver = without_border(step)](const PixelType& input) {
    if (dtype_of(input) != DType::uint8 || input.channels > 4) throw WrongPixel{"up to 4 channels of uint8"};
    return resolver(input);
  };
}

Resolver make_equalize(const Call& call) {
  return equalizing(equalize(static_cast<Equalization>(call.choice("mode", equalization_names))));
}

Resolver make_clahe(const Call& call) {
  return equalizing(clahe(Scalar::at(call.numbers("clip_limit", 0, 0), 0).as<double>(),
                          {.width = call.integer("tiles_across"), .height = call.integer("tiles_down")}));
}

}  // namespace

std::vector<StepKind> color_steps() {
  const Parameter factor{"factor", Kind::number}, white{"white", Kind::real, Argument{}, true};
  return {
      {"rgb_to_hsv",
       {},
       "Floats: the hue in degrees, the saturation from 0 to 1, and the value.",
       make_plain<RgbToHsv>},
      {"hsv_to_rgb", {}, "The way back, to floats.", make_plain<HsvToRgb>},
      {"rgb_to_lab",
       {white},
       "sRGB to CIE Lab, as floats with L from 0 to 100. Floats need their level of white.",
       make_rgb_to_lab},
      {"lab_to_rgb",
       {{"white", Kind::real, 255, true}},
       "The way back, to floats from 0 to white.",
       make_lab_to_rgb},
      {"adjust_brightness",
       {factor, white},
       "As in torchvision. Floats need their level of white, here and in the other adjustments.",
       make_brightness},
      {"adjust_contrast",
       {factor, white},
       "Blends each image with the mean of its gray, as in torchvision.",
       make_contrast},
      {"adjust_saturation",
       {factor, white},
       "Blends each pixel with its gray, as in torchvision.",
       make_saturation},
      {"adjust_hue",
       {{"turn", Kind::number}},
       "Turns the hue by -0.5 to 0.5 of a turn, as in torchvision.",
       make_hue},
      {"adjust_gamma",
       {{"gamma", Kind::number}, {"gain", Kind::number, 1}, white},
       "white * gain * (value / white) ** gamma, as in torchvision.",
       make_gamma},
      {"equalize",
       {{"mode", Kind::text, "opencv"}},
       "Flattens the histogram of each channel of bytes, as opencv does, or pillow and torchvision.",
       make_equalize},
      {"clahe",
       {{"clip_limit", Kind::real, 40},
        {"tiles_across", Kind::integer, 8, true},
        {"tiles_down", Kind::integer, 8}},
       "OpenCV's contrast limited adaptive histogram equalization of each channel of bytes.",
       make_clahe},
      {"add_noise",
       {{"sigma", Kind::number},
        {"seed", Kind::wide_integer, {}, true},
        {"first_item", Kind::wide_integer, 0},
        {"items", Kind::number, Argument{}}},
       "Gaussian noise, to floats. It depends only on the seed, the position and the item's number: "
       "its entry in items, or else first_item plus its place.",
       make_noise},
  };
}

}  // namespace isogrid::detail
