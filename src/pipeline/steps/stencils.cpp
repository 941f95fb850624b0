// The stencils of a Pipeline, whose sides are known only at run time.

#include <algorithm>

#include "core/text.hpp"
#include "isogrid/steps/stencils/box.hpp"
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

/// For the planes of a window that a rank filter gets, where the SIMD routines do not take their type.
struct PlainWindow {
  int rows, cols, channels;
};

template <class F, class T>
void pick_from_windows(InstructionSet set, const LoopCall& call) {
  const auto [rows, cols, channels] = *static_cast<const PlainWindow*>(call.parameters);
  for (int c = 0; c < channels; ++c) {
    const auto tap = [&, step = channels](int down, int right) {
      return call.input[down * step + c] + right * sizeof(T);
    };
    std::byte* const output = call.output[c];
    if constexpr (std::same_as<F, MedianOfNine>) {
      std::byte* const lines[] = {tap(0, 0), tap(1, 0), tap(2, 0)};
      run_loop_of<WindowValues<T, F, 3, 3>>(set, {call.parameters, 0, 0, 0, call.count, lines, &output});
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
                          const BorderArgument& given) {
  return [=](const PixelType& input) {
    const PixelType floats = with_dtype_of(input, DType::float32);
    const PixelBorder border = given.of(input), beside = after_first_pass(border, [&](const Scalar& number) {
                                                  float total = 0;
                                                  for (const float weight : down)
                                                    total = add_weighted(total, number.as<float>(), weight);
                                                  return Scalar::of(border.mode ? 0 : total);
                                                });
    return std::vector{stencil_of(weighted_sum(down, static_cast<int>(down.size()), 1), floats, border),
                       stencil_of(weighted_sum(across, 1, static_cast<int>(across.size())), floats, beside)};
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

Resolver make_separable(const Call& call) {
  for (const std::string_view pass : {"across", "down"})
    checked_side(call, pass, call.numbers(pass, 1, 1).count());
  return separable_filter(call.floats("across", 1, 1), call.floats("down", 1, 1), border_of(call));
}

Resolver make_gaussian(const Call& call) {
  std::vector<float> weights(side_of(call));
  find_gaussian_weights(call.real("sigma"), weights);
  return separable_filter(weights, weights, border_of(call));
}

Resolver make_box_blur(const Call& call) {
  return [side = side_of(call), given = border_of(call)](const PixelType& input) {
    const DType type = dtype_of(input);
    if (type != DType::uint8 && type != DType::uint16) {
      const std::vector<float> weights(side, 1.0f / static_cast<float>(side));
      return separable_filter(weights, weights, given)(input);
    }
    const DType wide = type == DType::uint8 ? DType::uint16 : DType::uint32;
    const PixelBorder border = given.of(input), beside = after_first_pass(border, [&](const Scalar& number) {
                                                  return Scalar::of(number.as<int>() * side).cast(wide);
                                                });
    return std::vector{stencil_of(window_of(SumDown{}, side, 1), with_dtype_of(input, wide), border),
                       stencil_of(window_of(MeanAcross{1.0f / static_cast<float>(side * side)}, 1, side),
                                  with_dtype_of(input, DType::float32), beside)};
  };
}

template <class Pick>
Resolver make_extreme(const Call& call) {
  return [side = side_of(call), border = border_of(call)](const PixelType& input) {
    return std::vector{
        stencil_of(rank_filter<PickFromWindow<Pick>>(input, side, 1), input, border.of(input)),
        stencil_of(rank_filter<PickFromWindow<Pick>>(input, 1, side), input, border.of(input))};
  };
}

Resolver make_median(const Call& call) {
  return [border = border_of(call)](const PixelType& input) {
    return std::vector{stencil_of(rank_filter<MedianOfNine>(input, 3, 3), input, border.of(input))};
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
  const Parameter side{"side", Kind::integer}, mirrored{"border", Kind::border, "reflect_101"},
      repeated{"border", Kind::border, "replicate"};
  return {
      {"convolve",
       {{"weights", Kind::numbers}, mirrored},
       "Rows of weights, laid over the image unmirrored, to floats.",
       for_all_or_each<make_convolve>},
      {"separable",
       {{"across", Kind::numbers}, {"down", Kind::numbers}, mirrored},
       "A filter along the rows and one down the columns, to floats.",
       for_all_or_each<make_separable>},
      {"gaussian",
       {side, {"sigma", Kind::number, 0}, mirrored},
       "A Gaussian blur, to floats. A sigma of 0 is the one that OpenCV picks for that side.",
       for_all_or_each<make_gaussian>},
      {"box_blur", {side, mirrored}, "The mean of a square, to floats.", for_all_or_each<make_box_blur>},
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
      {"erode", {side, repeated}, "The least value of a square.", for_all_or_each<make_extreme<Min>>},
      {"dilate", {side, repeated}, "The largest value of a square.", for_all_or_each<make_extreme<Max>>},
      {"median3x3", {repeated}, "The median of a square of nine.", for_all_or_each<make_median>},
  };
}

}  // namespace isogrid::detail
