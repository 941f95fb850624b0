// The point operations of a Pipeline: the formula of each operation in ops/, which the tests hold to its
// bits.

#include <algorithm>

#include "core/text.hpp"
#include "isogrid/pipeline/erased_steps.hpp"
#include "pipeline/device_structs.hpp"
#include "pipeline/steps/point_step.hpp"

namespace isogrid::detail {

namespace {

DType channel_type(const Formula& formula) { return dtype_of(formula.takes()); }

/// A constant for each channel: `convert` of its number. A single number makes a single constant.
template <class Convert>
std::vector<TermId> constants_from(const Array& numbers, Formula& formula, const Convert& convert) {
  std::vector<TermId> terms;
  for (const Scalar& number : for_channels(numbers, formula.takes()))
    terms.push_back(numbers.count() == 1 && !terms.empty() ? terms[0] : formula.constant(convert(number)));
  return terms;
}

std::vector<TermId> constants_from(const Array& numbers, Formula& formula, DType type) {
  return constants_from(numbers, formula, [type](const Scalar& number) { return number.cast(type); });
}

/// See Joint.
DType joint_type(DType a, DType b) {
  const auto is_unsigned = [](DType type) {
    return pixel_of(type).kind != ChannelType::signed_integer && is_integral(type);
  };
  return is_unsigned(a) && is_unsigned(b) && max(a, b) == DType::uint32 ? DType::uint32 : widened(a, b);
}

template <Arithmetic Kind>
void write_arithmetic(const Call& call, Formula& formula) {
  const Array& operand = call.numbers("operand", 0, 1);
  const DType pixel = channel_type(formula), constant = type_beside(operand, pixel);
  DType type = pixel == DType::float64 ? pixel : DType::float32;
  if (is_integral(pixel) && is_integral(constant) && Kind != Arithmetic::divide)
    type = joint_type(pixel, constant);
  // The operation adds 0 - k, which is not -k for a k of 0.
  const bool adds_negative = Kind == Arithmetic::subtract && is_floating(type);
  const std::vector<TermId> terms = constants_from(operand, formula, [&](const Scalar& number) {
    return adds_negative ? Scalar::of(0 - number.cast(type).as<double>()).cast(type) : number.cast(type);
  });
  static_assert(static_cast<int>(Primitive::divide) == static_cast<int>(Arithmetic::divide));
  const Primitive primitive = adds_negative ? Primitive::add : static_cast<Primitive>(Kind);
  each_output(formula, [&](TermId value, int c) {
    return formula.apply(primitive, formula.cast(value, type), terms[c]);
  });
}

template <Arithmetic Kind>
Resolver make_arithmetic(const Call& call) {
  return formula_step(call, WithConstant<Kind, float>::traits, write_arithmetic<Kind>);
}

void write_absolute(const Call&, Formula& formula) {
  each_output(formula, [&](TermId value, int) { return formula.apply(Primitive::abs, value); });
}

void write_normalize(const Call& call, Formula& formula) {
  for (const float deviation : call.floats("std", 0, 1)) reciprocal_of_deviation(deviation);
  const std::vector<TermId> means = constants_from(
      call.numbers("mean", 0, 1), formula, [](const Scalar& mean) { return Scalar::of(-mean.as<float>()); });
  const std::vector<TermId> scales = constants_from(
      call.numbers("std", 0, 1), formula,
      [](const Scalar& deviation) { return Scalar::of(reciprocal_of_deviation(deviation.as<float>())); });
  each_output(formula, [&](TermId value, int c) {
    return formula.apply(Primitive::multiply,
                         formula.apply(Primitive::add, formula.cast(value, DType::float32), means[c]),
                         scales[c]);
  });
}

void write_clamp(const Call& call, Formula& formula) {
  const DType type = channel_type(formula);
  const auto bounds = [&](std::string_view parameter) {
    return constants_from(call.numbers(parameter, 0, 1), formula, [&](const Scalar& bound) {
      return bound.cast(type).cast(loop_of(Primitive::min, type) != nullptr ? type : widened(type));
    });
  };
  const std::vector<TermId> low = bounds("low"), high = bounds("high");
  each_output(formula, [&](TermId value, int c) {
    value = formula.apply(Primitive::max, formula.cast(value, formula.type_of(low[c])), low[c]);
    return formula.cast(formula.apply(Primitive::min, value, high[c]), type);
  });
}

constexpr std::string_view comparators[] = {"less",         "less_equal", "equal_to",
                                            "not_equal_to", "greater",    "greater_equal"};
constexpr int greater_than = 4;

/// What `compare` and `threshold` have in common.
struct Comparison {
  int comparator;
  const Array &limit, &if_true, &if_false;

  static Comparison of(const Call& call) {
    const bool is_threshold = call.name() == "threshold";
    return {is_threshold ? greater_than : call.choice("comparator", comparators), call.numbers("limit", 0, 1),
            call.numbers(is_threshold ? "above" : "if_true", 0, 0),
            call.numbers(is_threshold ? "otherwise" : "if_false", 0, 0)};
  }

  /// See Chosen. Bare integers keep the narrowest type that holds both.
  DType result_type(DType pixel) const {
    const auto type = [&](const Array& choice) {
      return is_floating(choice.type) ? type_beside(choice, pixel) : choice.type;
    };
    const DType first = type(if_true), second = type(if_false);
    if (is_integral(first) && (is_floating(second) || if_true.is_weak)) return max(first, second);
    return first;
  }

  void write(Formula& formula, const std::vector<TermId>& limits) const {
    const DType type = result_type(channel_type(formula));
    const TermId yes = formula.constant(Scalar::at(if_true, 0).cast(type)),
                 no = formula.constant(Scalar::at(if_false, 0).cast(type));
    const auto primitive =
        static_cast<Primitive>(static_cast<int>(Primitive::less) + comparator % greater_than);
    each_output(formula, [&](TermId value, int c) {
      value = formula.cast(value, formula.type_of(limits[c]));
      const TermId holds = comparator < greater_than ? formula.apply(primitive, value, limits[c])
                                                     : formula.apply(primitive, limits[c], value);
      return formula.apply(Primitive::select, holds, yes, no);
    });
  }
};

void write_comparison(const Call& call, Formula& formula) {
  const Comparison comparison = Comparison::of(call);
  const DType pixel = channel_type(formula), given = type_beside(comparison.limit, pixel);
  // See type_to_compare_in.
  DType type = widened(pixel, given);
  if (type == DType::float32 && is_integral(pixel) && bytes_of(pixel) >= 4) type = DType::float64;
  comparison.write(formula, constants_from(comparison.limit, formula, type));
}

void write_comparison_of_squares(const Call& call, Formula& formula) {
  const Comparison comparison = Comparison::of(call);
  const DType type = widened(DType::float32, type_beside(comparison.limit, DType::float32));
  comparison.write(formula, constants_from(comparison.limit, formula, [&](const Scalar& limit) {
                     return Scalar::of(limit_on_square(limit.cast(type).as<double>()));
                   }));
}

Resolver make_comparison(const Call& call) {
  const Comparison comparison = Comparison::of(call);
  StepTraits traits = Choose<Less, float, float>::traits;
  if (comparison.comparator == greater_than && comparison.limit.count() == 1)
    traits = Choose<Greater, float, float>::traits;
  return [call, traits, resolver = formula_step(call, traits, write_comparison)](const PixelType& input) {
    std::vector<ResolvedStep> made = resolver(input);
    made[0].on_square = [=] { return resolved_formula(call, traits, write_comparison_of_squares, {input}); };
    return made;
  };
}

void require_color(const Formula& formula) {
  if (formula.takes().channels != 3 && formula.takes().channels != 4) throw WrongPixel{"3 or 4 channels"};
}

void write_swap_rb(const Call&, Formula& formula) {
  require_color(formula);
  each_output(formula, [&](TermId, int c) { return formula.input(c < 3 ? 2 - c : c); });
}

void write_reorder(const Call& call, Formula& formula) {
  const std::vector<int> channels = call.integers("channels", 0, 1);
  if (channels.empty() || std::ranges::min(channels) < 0)
    throw ValueError{call.about("channels") + "takes one or more numbers of channels, from 0 on"};
  if (const int last = std::ranges::max(channels); last >= formula.takes().channels)
    throw WrongPixel{text(last + Index{1}, " channels or more")};
  for (const int c : channels) formula.outputs.push_back(formula.input(c));
}

void write_add_alpha(const Call& call, Formula& formula) {
  each_output(formula, [](TermId value, int) { return value; });
  formula.outputs.push_back(
      formula.constant(Scalar::at(call.numbers("alpha", 0, 0), 0).cast(channel_type(formula))));
}

void write_drop_alpha(const Call&, Formula& formula) {
  if (formula.takes().channels != 4) throw WrongPixel{"4 channels"};
  formula.outputs = {formula.input(0), formula.input(1), formula.input(2)};
}

void write_erase(const Call& call, Formula& formula) {
  const std::vector<int> box = call.integers("box", 1, 1);
  if (box.size() != 4)
    throw ShapeError{text(call.about("box"), "takes x, y, width and height, or rows of those, but has ",
                          box.size(), " numbers")};
  const auto covers = [&](std::string_view axis, int first, int length) {
    const TermId place = formula.position(axis),
                 end = formula.constant(Scalar::of(saturate_cast<int>(Index{first} + length)));
    return formula.apply(Primitive::bit_and,
                         formula.apply(Primitive::less_equal, formula.constant(Scalar::of(first)), place),
                         formula.apply(Primitive::less, place, end));
  };
  const TermId across = covers("col", box[0], box[2]),
               inside = formula.apply(Primitive::bit_and, across, covers("row", box[1], box[3]));
  const std::vector<TermId> fill = constants_from(call.numbers("fill", 0, 1), formula, channel_type(formula));
  each_output(formula,
              [&](TermId value, int c) { return formula.apply(Primitive::select, inside, fill[c], value); });
}

void write_gray(const Call&, Formula& formula) {
  require_color(formula);
  const DType pixel = channel_type(formula);
  const DType real = bytes_of(pixel) <= 2 || pixel == DType::float32 ? DType::float32 : DType::float64;
  const TermId green = formula.cast(formula.input(1), real);
  const auto step_to = [&](int c, double weight, TermId from) {
    return formula.apply(Primitive::fma, formula.constant(Scalar::of(weight).cast(real)),
                         formula.apply(Primitive::subtract, formula.cast(formula.input(c), real), green),
                         from);
  };
  formula.outputs = {formula.cast(step_to(0, Gray::red, step_to(2, Gray::blue, green)), pixel)};
}

void write_color_matrix(const Call& call, Formula& formula) {
  const Array& shape = call.numbers("matrix", 2, 2);
  const std::vector<float> matrix = call.floats("matrix", 2, 2), offsets = call.floats("offset", 0, 1);
  const Index rows = shape.extents[0], cols = shape.extents[1];
  if (rows == 0 || (offsets.size() != 1 && std::ssize(offsets) != rows))
    throw ShapeError{text("color_matrix: ", offsets.size(), " offsets for a matrix of ", rows,
                          " rows; give one or more rows, and an offset for each or one for all")};
  if (cols != formula.takes().channels) throw WrongPixel{text(cols, " channels, one for each column")};
  std::vector<TermId> floats(cols);
  for (int c = 0; c < cols; ++c) floats[c] = formula.cast(formula.input(c), DType::float32);
  for (Index row = 0; row < rows; ++row) {
    TermId total = formula.constant(Scalar::of(offsets[offsets.size() == 1 ? 0 : row]));
    for (int c = 0; c < cols; ++c)
      total = formula.apply(Primitive::fma, formula.constant(Scalar::of(matrix[row * cols + c])), floats[c],
                            total);
    formula.outputs.push_back(total);
  }
}

Resolver make_cast(const Call& call) {
  return [type = call.dtype("dtype")](const PixelType& input) {
    return std::vector{resolved_cast(input, type)};
  };
}

void write_quantize(const Call& call, Formula& formula) {
  const DType type = call.dtype("dtype");
  if (is_floating(type))
    throw TypeError{text(call.about("dtype"), "takes a type of integers, but is ", name_of(type))};
  const Quantize<int> op = quantize<int>(call.real("scale"), call.integer("zero_point"));
  const TermId scale = formula.constant(Scalar::of(op.scale)),
               zero = formula.constant(Scalar::of(op.zero_point));
  each_output(formula, [&](TermId value, int) {
    value = formula.apply(Primitive::rint,
                          formula.apply(Primitive::divide, formula.cast(value, DType::float32), scale));
    return formula.cast(formula.apply(Primitive::add, value, zero), type);
  });
}

/// Bare floats make a table of float32.
Array table_of(const Call& call) {
  const Array& table = call.array("table");
  if (table.rank < 1 || table.rank > 2)
    throw ShapeError{
        text(call.about("table"), "takes a list of numbers or of pixels, but has ", table.rank, " axes")};
  if (table.count() == 0) throw_empty_table();
  if (table.type == DType::uint64 || !table.has_dense_rows(table.rank - 1))
    throw TypeError{call.about("table") + "in device memory has to be dense, and not of uint64"};
  if (!table.is_weak || !is_floating(table.type)) return table;
  return Array::copied(DType::float32, table.shape(), call.floats("table", 1, 2).data());
}

Resolver make_lookup(const Call& call) {
  return [table = table_of(call)](const PixelType& input) {
    const bool maps_colors = table.rank == 2;
    if (is_floating(dtype_of(input)) || (maps_colors && input.channels > 1))
      throw WrongPixel{maps_colors ? "one channel of integers" : "integers"};
    const PixelType entry = pixel_of(table.type, maps_colors ? static_cast<int>(table.extents[1]) : 1);
    const int last = saturate_cast<int>(table.extents[0] - 1);
    Formula formula{{input}};
    const TermId lowest = formula.constant(Scalar::of(0)), highest = formula.constant(Scalar::of(last));
    for (int c = 0; c < input.channels; ++c) {
      const TermId above =
          formula.apply(Primitive::max, formula.cast(formula.input(c), DType::int32), lowest);
      const TermId index = formula.apply(Primitive::min, above, highest);
      for (int part = 0; part < entry.channels; ++part)
        formula.outputs.push_back(formula.entry(index, table.type, part));
    }
    ResolvedStep made = resolved_function(maps_colors ? Lookup<Vec<float, 3>>::traits : Lookup<float>::traits,
                                          {.formula = std::move(formula), .table = table});
    made.definition = [=](Binding& binding, const Shape&) {
      const ListEntries entries{table.data, table.extents[0], entry.bytes,
                                static_cast<std::size_t>(entry.channel_bytes), table.is_view};
      return struct_of(instance("LookingUp", {spelling_of(entry)}),
                       {bound_list(entries, binding, "table entries"), device_value(last)});
    };
    return std::vector{made};
  };
}

Resolver make_map(const Call& call) {
  constexpr std::string_view ways[] = {"channel", "pixel"};
  const bool per_pixel = call.choice("per", ways) == 1;
  const std::string source = call["function"].text();
  const std::vector<int> taken = channels_of_formula(source);
  if (taken.empty() || (!per_pixel && taken != std::vector{1}))
    throw ValueError{call.about("function") +
                     R"(takes a formula of one value, such as "v -> v / 255", or per="pixel")"};
  auto resolver = [=](const PixelType& input) {
    Formula formula{{input}};
    if (!parse_formula(source, per_pixel, formula))
      throw WrongPixel{text("pixels of ", listed(taken), " channels")};
    formula.prune();
    const auto is_costly = [](const Term& term) {
      return term.primitive >= Primitive::exp && term.primitive <= Primitive::pow;
    };
    const Index cost = std::ssize(formula.terms) + 40 * std::ranges::count_if(formula.terms, is_costly);
    return std::vector{resolved_function({.name = "map",
                                          .cost = static_cast<int>(cost / input.channels),
                                          .channels = per_pixel ? ChannelUse::mixed : ChannelUse::alike},
                                         {std::move(formula)})};
  };
  try {
    for (const int channels : taken) resolver(pixel_of(DType::uint8, channels));
  } catch (const TypeError&) {  // NOLINT(bugprone-empty-catch): the types are judged when they are known
  }
  return resolver;
}

template <class Op, WriteFormula Write>
Resolver make(const Call& call) {
  return formula_step(call, Op::traits, Write);
}

}  // namespace

std::vector<StepKind> point_steps() {
  const Parameter operand{"operand", Kind::constant}, limit{"limit", Kind::constant},
      dtype{"dtype", Kind::dtype};
  return {
      {"add",
       {operand},
       "The sum. Two integers give an int32 or wider, and saturate; all else gives floats.",
       make_arithmetic<Arithmetic::add>},
      {"subtract",
       {operand},
       "The difference, in the types of `add`.",
       make_arithmetic<Arithmetic::subtract>},
      {"multiply", {operand}, "The product, in the types of `add`.", make_arithmetic<Arithmetic::multiply>},
      {"divide",
       {operand},
       "The correctly rounded quotient, to floats.",
       make_arithmetic<Arithmetic::divide>},
      {"absolute", {}, "The magnitude.", make<Absolute, write_absolute>},
      {"normalize",
       {{"mean", Kind::constant}, {"std", Kind::constant}},
       "(value - mean) / std, to floats.",
       make<Normalize<float>, write_normalize>},
      {"threshold",
       {limit, {"above", Kind::number, 255}, {"otherwise", Kind::number, 0}},
       "Chooses by whether a value is greater than the limit.",
       make_comparison},
      {"compare",
       {{"comparator", Kind::text}, limit, {"if_true", Kind::number, 255}, {"if_false", Kind::number, 0}},
       "Chooses by less, less_equal, greater, greater_equal, equal_to or not_equal_to.",
       make_comparison},
      {"clamp",
       {{"low", Kind::constant}, {"high", Kind::constant}},
       "Keeps each value between the two.",
       make<Clamp<float, float>, write_clamp>},
      {"lookup",
       {{"table", Kind::table}},
       "The entry for each integer. A table of rows is a color map.",
       make_lookup},
      {"swap_rb", {}, "BGR to RGB, and back.", make<SwapRb, write_swap_rb>},
      {"reorder",
       {{"channels", Kind::numbers}},
       "The pixel that is made of those channels.",
       make<Reorder<0>, write_reorder>},
      {"add_alpha",
       {{"alpha", Kind::number}},
       "Appends a channel with that value.",
       make<AddAlpha<float>, write_add_alpha>},
      {"drop_alpha", {}, "The first three of four channels.", make<DropAlpha, write_drop_alpha>},
      {"gray", {}, "The BT.601 luma of RGB.", make<Gray, write_gray>},
      {"color_matrix",
       {{"matrix", Kind::matrix}, {"offset", Kind::constant, 0}},
       "The matrix times the pixel, plus the offset, to floats.",
       make<ColorMatrix<3, 3>, write_color_matrix>},
      {"cast", {dtype}, "Converts. To integers it rounds to the nearest even one, and saturates.", make_cast},
      {"quantize",
       {dtype, {"scale", Kind::number}, {"zero_point", Kind::number, 0}},
       "ONNX's QuantizeLinear.",
       make<Quantize<int>, write_quantize>},
      {"erase",
       {{"box", Kind::constant}, {"fill", Kind::constant, 0}},
       "Fills the box of x, y, width and height. Rows of boxes are for an item each.",
       make<Erase<float>, write_erase>},
      {"map",
       {{"function", Kind::formula}, {"per", Kind::text, "channel"}},
       "An operation of your own, on each channel or on each pixel, fused as the others are.",
       make_map},
  };
}

}  // namespace isogrid::detail
