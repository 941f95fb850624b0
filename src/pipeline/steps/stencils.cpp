// The stencils of a Pipeline, whose sides are known only at run time.

#include <algorithm>

#include "core/text.hpp"
#include "isogrid/steps/stencils/box.hpp"
#include "isogrid/steps/stencils/demosaic.hpp"
#include "isogrid/steps/stencils/rank_filters.hpp"
#include "isogrid/steps/stencils/sobel.hpp"
#include "pipeline/device_structs.hpp"
#include "pipeline/steps/border.hpp"
#include "pipeline/steps/each_item.hpp"

namespace isogrid::detail {

namespace {

/// A window function with its sides.
struct WindowFunction {
  StepTraits traits;
  int rows, cols;
  DeviceValue on_grid;
  std::function<Recipe(CpuBorder)> stage;
  std::shared_ptr<const std::vector<float>> weights{};
};

ResolvedStep stencil_of(const WindowFunction& function, const PixelType& gives, const PixelBorder& border) {
  const DeviceValue outside = border.for_grid();
  const DeviceValue definition =
      struct_of(instance("Windowing", {function.on_grid.type, std::to_string(function.rows),
                                       std::to_string(function.cols), outside.type}),
                {function.on_grid, outside});
  return {.declared = {traits_of_window(function.traits, function.rows, function.cols), gives},
          .shape =
              [](const Shape& input) {
                input.require_int_sides("stencil");
                return input;
              },
          .declare =
              [weights = border.mode ? function.weights : nullptr](Node& node) {
                if (weights) node.weights = *weights;
              },
          .cpu_stage = [stage = function.stage, for_cpu = border.for_cpu(function.traits.works_in_floats)](
                           Binding&, const Shape&) { return stage(for_cpu); },
          .definition = [definition](Binding&, const Shape&) { return DeviceValue{definition}; }};
}

template <class F>
WindowFunction window_of(const F& function, int rows, int cols) {
  return {F::traits, rows, cols, device_value(function),
          [function](CpuBorder border) { return window_stage(function, std::move(border)); }};
}

WindowFunction weighted_sum(const std::vector<float>& given, int rows, int cols) {
  const auto weights = std::make_shared<const std::vector<float>>(given);
  StepTraits traits = WeightedSum<3, 3>::traits;
  if (rows == 1 || cols == 1) traits = rows == 1 ? WeightedSum<1, 3>::traits : WeightedSum<3, 1>::traits;
  return {traits,
          rows,
          cols,
          device_value(instance("WeightedSum", {std::to_string(rows), std::to_string(cols)}), given.data(),
                       given.size() * sizeof(float), alignof(float)),
          [weights](CpuBorder border) { return weighted_sum_stage(*weights, std::move(border)); },
          weights};
}

/// One pass of a filter: down the columns, or else along the rows.
struct Pass {
  bool is_down;
  int side;
  int limit;  ///< The longest side among items that differ in theirs, and else 0.

  /// `function(rows, cols)` gives the window function of that size.
  template <class Function>
  WindowFunction of(const Function& function) const {
    const auto with_side = [&](int length) { return is_down ? function(length, 1) : function(1, length); };
    if (limit == 0) return with_side(side);
    WindowFunction whole = with_side(limit);
    whole.traits = around_window_function(whole.traits);
    whole.on_grid = struct_of(
        instance("Narrowed", {whole.on_grid.type, std::to_string(whole.rows), std::to_string(whole.cols)}),
        {whole.on_grid, device_value(side)});
    whole.stage = [own = with_side(side).stage, length = side](CpuBorder border) {
      return narrowed_stage(own(std::move(border)), length);
    };
    return whole;
  }
};

WindowFunction weighted_pass(bool is_down, const std::vector<float>& weights, int limit) {
  return Pass{is_down, static_cast<int>(weights.size()), limit}.of([&](int rows, int cols) {
    std::vector<float> padded(static_cast<std::size_t>(rows) * cols);
    std::ranges::copy(weights, padded.begin() + (std::ssize(padded) - std::ssize(weights)) / 2);
    return weighted_sum(padded, rows, cols);
  });
}

/// For the planes of a window that a rank filter gets, where the SIMD routines do not take their type.
struct PlainWindow {
  int rows, cols, channels;
};

template <class F, class T>
void pick_from_windows([[maybe_unused]] InstructionSet set, const LoopCall& call) {
  const auto [rows, cols, channels] = *static_cast<const PlainWindow*>(call.parameters);
  for (int c = 0; c < channels; ++c) {
    const auto tap = [&, step = channels](int down, int right) {
      return call.input[down * step + c] + right * sizeof(T);
    };
    std::byte* const output = call.output[c];
    if constexpr (std::same_as<F, MedianOfNine>) {
      std::byte* const lines[] = {tap(0, 0), tap(1, 0), tap(2, 0)};
      run_loop_of<WindowValues<T, F, 3, 3>>(set, {call.parameters, 0, 0, 0, call.count, lines, &output});
    } else if constexpr (std::same_as<F, MedianOf25>) {
      // Too much code to vectorize for each rare type and each instruction set.
      for (int i = 0; i < call.count; ++i)
        store(output + i * sizeof(T),
              F{}(make_window<T, 5, 5>([&](int down, int right) { return load<T>(tap(down, right + i)); })));
    } else {
      std::copy_n(tap(0, 0), call.count * sizeof(T), output);
      for (int place = 1; place < rows * cols; ++place) {
        std::byte* const lines[] = {output, tap(place / cols, place % cols)};
        run_loop_of<WindowValues<T, F, 2, 1>>(set, {call.parameters, 0, 0, 0, call.count, lines, &output});
      }
    }
  }
}

template <class F>
WindowFunction rank_filter(const PixelType& input, int rows, int cols) {
  WindowFunction function = window_of(F{}, rows, cols);
  const Loop loop = with_dtype(dtype_of(input), []<class T>(T) -> Loop {
    if constexpr (TunedChannel<T> || std::same_as<T, std::uint64_t>)
      return nullptr;
    else
      return pick_from_windows<F, T>;
  });
  if (loop != nullptr)
    function.stage = [loop, window = std::make_shared<PlainWindow>(PlainWindow{rows, cols, input.channels})](
                         CpuBorder border) {
      return window_loop_stage(window.get(), loop, std::move(border));
    };
  return function;
}

int checked_side(const Call& call, std::string_view parameter, Index side) {
  if (side < 1 || side > max_window_side || side % 2 == 0)
    throw ValueError{text(call.about(parameter), "makes a window with a side of ", side,
                          "; the sides are odd, from 1 to ", max_window_side)};
  return static_cast<int>(side);
}

int side_of(const Call& call) { return checked_side(call, "side", call.integer("side")); }

BorderArgument border_of(const Call& call) {
  BorderArgument border{call, "border"};
  require_local_border(border.mode().value_or(Border::replicate));
  return border;
}

/// What the second pass of a filter finds outside the image is what the first would have made of the border.
template <class FirstPass>
PixelBorder after_first_pass(PixelBorder border, const FirstPass& pass) {
  for (Scalar& number : border.constant) number = pass(number);
  return border;
}

Resolver separable_filter(const std::vector<float>& across, const std::vector<float>& down,
                          const BorderArgument& given, int limit) {
  return [=](const PixelType& input) {
    const PixelType floats = with_dtype_of(input, DType::float32);
    const PixelBorder border = given.of(input), beside = after_first_pass(border, [&](const Scalar& number) {
                                                  float total = 0;
                                                  for (const float weight : down)
                                                    total = add_weighted(total, number.as<float>(), weight);
                                                  return Scalar::of(border.mode ? 0 : total);
                                                });
    return std::vector{stencil_of(weighted_pass(true, down, limit), floats, border),
                       stencil_of(weighted_pass(false, across, limit), floats, beside)};
  };
}

Resolver make_convolve(const Call& call) {
  const Array& weights = call.numbers("weights", 2, 2);
  const WindowFunction sum =
      weighted_sum(call.floats("weights", 2, 2), checked_side(call, "weights", weights.extents[0]),
                   checked_side(call, "weights", weights.extents[1]));
  return [sum, border = border_of(call)](const PixelType& input) {
    return std::vector{stencil_of(sum, with_dtype_of(input, DType::float32), border.of(input))};
  };
}

Resolver make_separable(const Call& call, int limit) {
  for (const std::string_view pass : {"across", "down"})
    checked_side(call, pass, call.numbers(pass, 1, 1).count());
  return separable_filter(call.floats("across", 1, 1), call.floats("down", 1, 1), border_of(call), limit);
}

Resolver make_gaussian(const Call& call, int limit) {
  std::vector<float> weights(side_of(call));
  find_gaussian_weights(call.real("sigma"), weights);
  return separable_filter(weights, weights, border_of(call), limit);
}

Resolver make_box_blur(const Call& call, int limit) {
  return [side = side_of(call), limit, given = border_of(call)](const PixelType& input) {
    const DType type = dtype_of(input);
    if (type != DType::uint8 && type != DType::uint16) {
      const std::vector<float> weights(side, 1.0f / static_cast<float>(side));
      return separable_filter(weights, weights, given, limit)(input);
    }
    const DType wide = type == DType::uint8 ? DType::uint16 : DType::uint32;
    const PixelBorder border = given.of(input), beside = after_first_pass(border, [&](const Scalar& number) {
                                                  return Scalar::of(number.as<int>() * side).cast(wide);
                                                });
    const auto pass = [&](bool is_down, const auto& function) {
      return Pass{is_down, side, limit}.of(
          [&](int rows, int cols) { return window_of(function, rows, cols); });
    };
    return std::vector{stencil_of(pass(true, SumDown{}), with_dtype_of(input, wide), border),
                       stencil_of(pass(false, MeanAcross{1.0f / static_cast<float>(side * side)}),
                                  with_dtype_of(input, DType::float32), beside)};
  };
}

template <class Pick>
Resolver make_extreme(const Call& call, int limit) {
  return [side = side_of(call), limit, border = border_of(call)](const PixelType& input) {
    const auto pass = [&](bool is_down) {
      const auto extreme = [&](int rows, int cols) {
        return rank_filter<PickFromWindow<Pick>>(input, rows, cols);
      };
      return stencil_of(Pass{is_down, side, limit}.of(extreme), input, border.of(input));
    };
    return std::vector{pass(true), pass(false)};
  };
}

/// For a filter of two passes, whose items may differ in their sides.
template <Resolver (*Make)(const Call&, int limit)>
Resolver with_any_sides(const Call& call) {
  const auto sides_of = [](const Call& own) {
    if (own.name() != "separable") return std::pair<Index, Index>{side_of(own), side_of(own)};
    return std::pair{own.array("down").count(), own.array("across").count()};
  };
  Index longest = 0;
  bool differ = false;
  for (const Call& item : call.variants()) {
    longest = std::max({longest, sides_of(item).first, sides_of(item).second});
    differ = differ || sides_of(item) != sides_of(call);
  }
  return resolver_for_all_or_each(
      call, [&](const Call& own) { return Make(own, differ ? static_cast<int>(longest) : 0); });
}

Resolver make_demosaic(const Call& call) {
  return
      [function = Demosaic{static_cast<Bayer>(call.choice("layout", bayer_names))}](const PixelType& input) {
        if (input.channels != 1 || !is_tuned(dtype_of(input)))
          throw WrongPixel{"1 channel of uint8, uint16 or float32"};
        const PixelBorder mirror{Border::reflect_101, {Scalar{.type = dtype_of(input)}}};
        return std::vector{stencil_of(window_of(function, 3, 3), pixel_of(dtype_of(input), 3), mirror)};
      };
}

template <class Median, int Side>
Resolver make_median(const Call& call) {
  return [border = border_of(call)](const PixelType& input) {
    return std::vector{stencil_of(rank_filter<Median>(input, Side, Side), input, border.of(input))};
  };
}

template <Gradient Which>
Resolver make_sobel(const Call& call) {
  return [given = border_of(call)](const PixelType& input) {
    const auto of = [floats = with_dtype_of(input, DType::float32), border = given.of(input)](auto sobel) {
      return stencil_of(window_of(sobel, 3, 3), floats, border);
    };
    ResolvedStep made = of(Sobel<Which>{});
    made.on_square = [of] { return of(Sobel<Which>::on_square()); };
    return std::vector{made};
  };
}

}  // namespace

std::vector<StepKind> stencil_steps() {
  const Parameter side{"side", Kind::number}, mirrored{"border", Kind::border, "reflect_101"},
      repeated{"border", Kind::border, "replicate"};
  return {
      {"convolve",
       {{"weights", Kind::matrix}, mirrored},
       "Rows of weights, laid over the image unmirrored, to floats.",
       for_all_or_each<make_convolve>},
      {"separable",
       {{"across", Kind::constant}, {"down", Kind::constant}, mirrored},
       "A filter along the rows and one down the columns, to floats.",
       with_any_sides<make_separable>},
      {"gaussian",
       {side, {"sigma", Kind::number, 0}, mirrored},
       "A Gaussian blur, to floats. A sigma of 0 is the one that OpenCV picks for that side.",
       with_any_sides<make_gaussian>},
      {"box_blur", {side, mirrored}, "The mean of a square, to floats.", with_any_sides<make_box_blur>},
      {"sobel_x",
       {mirrored},
       "The derivative along the rows, to floats.",
       for_all_or_each<make_sobel<Gradient::x>>},
      {"sobel_y",
       {mirrored},
       "The derivative down the columns, to floats.",
       for_all_or_each<make_sobel<Gradient::y>>},
      {"sobel_magnitude",
       {mirrored},
       "The length of those two, to floats.",
       for_all_or_each<make_sobel<Gradient::magnitude>>},
      {"erode", {side, repeated}, "The least value of a square.", with_any_sides<make_extreme<Min>>},
      {"dilate", {side, repeated}, "The largest value of a square.", with_any_sides<make_extreme<Max>>},
      {"median3x3",
       {repeated},
       "The median of a square of nine.",
       for_all_or_each<make_median<MedianOfNine, 3>>},
      {"median5x5", {repeated}, "The median of a square of 25.", for_all_or_each<make_median<MedianOf25, 5>>},
      {"demosaic",
       {{"layout", Kind::text}},
       "RGB from a Bayer mosaic whose first pixels are rggb, grbg, gbrg or bggr, by bilinear interpolation.",
       make_demosaic},
  };
}

}  // namespace isogrid::detail
