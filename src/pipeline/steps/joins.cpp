// The steps of a Pipeline that read or write other images.

#include "core/text.hpp"
#include "isogrid/steps/points/bitwise.hpp"
#include "isogrid/steps/points/select.hpp"
#include "isogrid/steps/points/where.hpp"
#include "pipeline/steps/point_step.hpp"

namespace isogrid::detail {

namespace {

/// The pixels that the operation after the join gets.
std::vector<PixelType> joined_pixels(const PixelType& input, const std::vector<PipelineChain>& others) {
  std::vector<PixelType> pixels{input};
  for (const PipelineChain& other : others) pixels.push_back(other.type());
  return pixels;
}

/// See Join.
ResolvedStep join_of(const PixelType& input, const std::vector<PipelineChain>& others,
                     Shape (*common)(std::span<const Shape>)) {
  StepTraits traits = Join<>::traits;
  traits.cost = 4 * static_cast<int>(others.size());
  int bytes = 0;
  for (const PixelType& pixel : joined_pixels(input, others)) bytes += pixel.bytes;
  return {.declared = {traits, {.channel_bytes = bytes, .bytes = bytes}},
          .shape =
              [others, common](const Shape& own) {
                std::vector<Shape> shapes{own};
                for (const PipelineChain& other : others) shapes.push_back(other.shape());
                return common(shapes);
              },
          .joined = others};
}

constexpr std::string_view choices[] = {"if_true", "if_false"};

/// As a pixel. Bare integers keep the narrowest type that holds them.
PixelType pixel_of_choice(const Call& call, std::string_view choice, DType mask) {
  if (const PipelineChain* const image = call[choice].image()) return image->type();
  const Array& numbers = call.numbers(choice, 0, 1);
  return pixel_of(is_floating(numbers.type) ? type_beside(numbers, mask) : numbers.type,
                  static_cast<int>(numbers.count()));
}

/// See `Select::Result`.
PixelType result_of_select(const Call& call, const PixelType& mask) {
  const PixelType a = pixel_of_choice(call, choices[0], dtype_of(mask)),
                  b = pixel_of_choice(call, choices[1], dtype_of(mask));
  const int channels = a.channels != 1 ? a.channels : b.channels;
  if (channels == 0 || (b.channels != 1 && b.channels != channels) || a.masked || b.masked)
    throw TypeError{text("select: it cannot choose between ", pixel_text(a), " and ", pixel_text(b))};
  if (mask.channels != 1 && mask.channels != channels)
    throw WrongPixel{text("a mask of one channel, or of the ", channels, " of its choices")};
  const bool first_is_image = call[choices[0]].image() != nullptr;
  if (first_is_image != (call[choices[1]].image() != nullptr))
    return pixel_of(dtype_of(first_is_image ? a : b), channels);
  return pixel_of(dtype_of(a) == dtype_of(b) ? dtype_of(a) : widened(dtype_of(a), dtype_of(b)), channels);
}

void write_select(const Call& call, Formula& formula) {
  const PixelType result = result_of_select(call, formula.takes());
  const auto plane = [&](int pixel, int c) {
    return formula.input(formula.inputs[pixel].channels == 1 ? 0 : c, pixel);
  };
  for (int c = 0; c < result.channels; ++c) {
    std::vector<TermId> values;
    for (int pixel = 0; const std::string_view choice : choices) {
      const TermId value = call[choice].image() != nullptr
                               ? plane(++pixel, c)
                               : formula.constant(for_channels(call.array(choice), result)[c]);
      values.push_back(formula.cast(value, dtype_of(result)));
    }
    formula.outputs.push_back(
        formula.apply(Primitive::select, formula.cast(plane(0, c), DType::boolean), values[0], values[1]));
  }
}

Resolver make_select(const Call& call) {
  result_of_select(call, pixel_of(DType::uint8));
  std::vector<PipelineChain> images;
  for (const std::string_view choice : choices)
    if (call[choice].image() != nullptr) images.push_back(*call[choice].image());
  return [call, images](const PixelType& input) {
    const ResolvedStep picking = resolved_formula(call, PickByMask<float, int, int>::traits, write_select,
                                                  joined_pixels(input, images));
    return images.empty() ? std::vector{picking}
                          : std::vector{join_of(input, images, shape_of_select), picking};
  };
}

/// The other operand is cut down to the pixel's type, as by `bitwise`.
void write_bitwise(Primitive primitive, const Argument& operand, Formula& formula) {
  const PixelType input = formula.takes();
  if (is_floating(dtype_of(input))) throw WrongPixel{"integers"};
  const PixelType other = formula.inputs.back();
  if (dtype_of(other) != dtype_of(input) || (other.channels != 1 && other.channels != input.channels) ||
      other.masked)
    throw WrongPixel{text("what its operand has, which is ", pixel_text(other))};
  std::vector<TermId> terms;
  for (int c = 0; operand.image() != nullptr && c < input.channels; ++c)
    terms.push_back(formula.input(c % other.channels, 1));
  if (operand.image() == nullptr)
    for (const Scalar& number : for_channels(*operand.array(), input))
      terms.push_back(operand.array()->count() == 1 && !terms.empty()
                          ? terms[0]
                          : formula.constant(with_dtype(dtype_of(input), [&]<class T>(T) {
                              if constexpr (std::integral<T>)
                                return Scalar::of(static_cast<T>(number.as<Index>()));
                              return number;
                            })));
  each_output(formula, [&](TermId value, int c) { return formula.apply(primitive, value, terms[c]); });
}

template <Logic Which>
void write_logic(const Call& call, Formula& formula) {
  if (call["operand"].image() == nullptr && is_floating(call.numbers("operand", 0, 1).type))
    throw TypeError{call.about("operand") + "takes integers"};
  write_bitwise(static_cast<Primitive>(static_cast<int>(Primitive::bit_and) + static_cast<int>(Which)),
                call["operand"], formula);
}

template <Logic Which>
Resolver make_bitwise(const Call& call) {
  if (call["operand"].image() == nullptr)
    return formula_step(call, BitwiseWithConstant<Which, int>::traits, write_logic<Which>);
  return [call, images = std::vector{*call["operand"].image()}](const PixelType& input) {
    return std::vector{join_of(input, images, shape_of_bitwise),
                       resolved_formula(call, BitwiseOfPair<Which>::traits, write_logic<Which>,
                                        joined_pixels(input, images))};
  };
}

Resolver make_bitwise_not(const Call& call) {
  return formula_step(call, BitwiseNot::traits,
                      [](const Call&, Formula& formula) { write_bitwise(Primitive::bit_xor, -1, formula); });
}

void write_where(const Call&, Formula& formula) {
  const PixelType& input = formula.takes();
  for (int c = 0; c < input.channels; ++c) formula.outputs.push_back(formula.input(c));
  const TermId kept = formula.cast(formula.input(0, 1), DType::boolean);
  formula.outputs.push_back(
      input.masked ? formula.apply(Primitive::bit_and, formula.input(input.channels), kept) : kept);
  formula.masks = true;
}

Resolver make_where(const Call& call) {
  const PipelineChain* const mask = call["mask"].image();
  if (mask == nullptr || mask->channels() != 1)
    throw TypeError{call.about("mask") + "takes an image of one channel"};
  return [call, masks = std::vector{*mask}](const PixelType& input) {
    return std::vector{join_of(input, masks, shape_under_mask),
                       resolved_formula(call, Masking::traits, write_where, joined_pixels(input, masks))};
  };
}

Resolver make_tap(const Call& call) {
  const Array& view = call.array("view");
  if (!view.is_view || view.rank < 2) throw TypeError{"tap: make this step with ig::tap, from a View"};
  return [view](const PixelType& input) {
    if (const Index channels = view.extents[view.rank - 1]; channels != input.channels)
      throw WrongPixel{text("the ", channels, " channels of its view")};
    // No rewrite moves a step past one that mixes channels.
    return std::vector{
        ResolvedStep{.declared = {{.name = "tap", .channels = ChannelUse::mixed}, input}, .tap = view}};
  };
}

}  // namespace

std::vector<StepKind> joining_steps() {
  const Parameter operand{"operand", Kind::choice};
  return {
      {"bitwise_and",
       {operand},
       "Of integers, with a constant or with an image of their type. One channel of that serves all.",
       make_bitwise<Logic::bit_and>},
      {"bitwise_or", {operand}, "As `bitwise_and`.", make_bitwise<Logic::bit_or>},
      {"bitwise_xor", {operand}, "As `bitwise_and`.", make_bitwise<Logic::bit_xor>},
      {"bitwise_not", {}, "Inverts each bit.", make_bitwise_not},
      {"select",
       {{"if_true", Kind::choice}, {"if_false", Kind::choice}},
       "Takes the values as a mask, and chooses between two constants or images.",
       make_select},
      {"where", {{"mask", Kind::choice}}, "What `ig::where` of a mask makes.", make_where, false},
      {"tap", {{"view", Kind::table}}, "What `ig::tap` makes.", make_tap, false},
  };
}

}  // namespace isogrid::detail
