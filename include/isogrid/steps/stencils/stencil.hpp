#pragma once

#include "isogrid/chain/border.hpp"
#include "isogrid/chain/cpu_loop.hpp"
#include "isogrid/steps/stencils/narrowed_definition.hpp"

namespace isogrid {

/// The side of a filter's window, chosen at run time. The number in the filter's name is then its limit.
struct WindowSide {
  CheckedInt length;
};

namespace detail {

/// Throws ValueError for Border::wrap, which would need pixels from outside a tile's surroundings.
void require_local_border(Border border);

/// Throws ValueError unless it is odd, and from 1 to `limit`.
int checked_side(WindowSide side, int limit);

/// The stage of a window whose sides are cut down to `side`.
Recipe narrowed_stage(Recipe of_that_side, int side);

template <class F, int Rows, int Cols>
Recipe window_stage(const Narrowed<F, Rows, Cols>& narrowed, CpuBorder border) {
  return narrowed_stage(window_stage(narrowed.function, std::move(border)), narrowed.side);
}

/// For a window function that a compiled loop calls.
Recipe window_loop_stage(const void* function, Loop loop, CpuBorder border);

template <class Input, class F, int Rows, int Cols>
struct WindowValues {
  using Value = ResultOf<F, Window<Input, Rows, Cols>>;

  Run<PlaneAccess<Input>, Rows> rows;
  InLoop<F> function;
  StripPositions positions;

  ISOGRID_INLINE explicit WindowValues(const LoopCall& call)
      : WindowValues{call, std::make_integer_sequence<int, Rows>{}} {}

  template <int... Down>
  ISOGRID_INLINE WindowValues(const LoopCall& call, std::integer_sequence<int, Down...>)
      : rows{{PlaneAccess<Input>{call.input + Down * planes_of<Input>}...}},
        function{*static_cast<const F*>(call.parameters)},
        positions{call} {}

  ISOGRID_INLINE Value operator()(int i) const {
    return call_in_loop(
        function, make_window<Input, Rows, Cols>([&](int down, int right) { return rows[down](i + right); }),
        positions[i]);
  }
};

/// A window function declares its cost for each value of the window.
constexpr StepTraits traits_of_window(StepTraits window, int rows, int cols) {
  if (!window.built_in)
    window = {.name = "stencil",
              .cost = 2,
              .channels = ChannelUse::mixed,
              .uses_position = window.uses_position,
              .built_in = false};
  window.footprint = Footprint::window;
  window.rows = rows;
  window.cols = cols;
  window.cost = window.cost * rows * cols + 4;
  return window;
}

/// A built-in window function `F` comes with a function `window_stage(F, CpuBorder)`, for tuned channels.
template <class F, int Rows, int Cols, class B>
struct Stencil : Step {
  static_assert(Rows % 2 == 1 && Cols % 2 == 1 && Rows <= max_window_side && Cols <= max_window_side,
                "isogrid: the sides of a stencil's window are odd, from 1 to 31");

  using Takes = typename detail::Takes<F>::Type;
  template <class Value>
  static constexpr bool takes = PixelFor<Value, B> && Operation<F, Window<Value, Rows, Cols>>;
  template <class Value>
  using Gives = ResultOf<F, Window<Value, Rows, Cols>>;

  static constexpr StepTraits traits = traits_of_window(traits_of<F>, Rows, Cols);

  F function;
  B border;

  Shape shape(const Shape& input) const {
    if constexpr (!Pixel<B>) require_local_border(border);
    input.require_int_sides("stencil");
    return input;
  }

  void declare(Node& node) const {
    if constexpr (traits.role == Role::weighted_sum && !Pixel<B>)
      node.weights.assign(function.weights, function.weights + Rows * Cols);
  }

  Windowing<F, Rows, Cols, B> bind(Binding&) const { return {function, border}; }

  auto on_square() const { return Stencil<decltype(F::on_square()), Rows, Cols, B>{{}, {}, border}; }

  template <class Input>
  static Recipe cpu_stage(const Windowing<F, Rows, Cols, B>& stencil) {
    if constexpr (traits.works_in_floats)
      return window_stage(stencil.function, cpu_border_for_floats<Input>(stencil.border));
    else if constexpr (traits.role == Role::sliding || (traits.built_in && TunedChannel<ChannelOf<Input>>))
      return window_stage(stencil.function, cpu_border<Input>(stencil.border));
    else
      return window_loop_stage(&stencil.function, run_loop_of<WindowValues<Input, F, Rows, Cols>>,
                               cpu_border<Input>(stencil.border));
  }
};

template <class F, int Side = 3>
struct MakeSquare : StepMaker {
  template <BorderRule B = Border>
  Stencil<F, Side, Side, B> operator()(B border = F::default_border) const {
    return {{}, {}, border};
  }
};

/// A filter down the columns and then one along the rows, which count as one step. In this order the first
/// pass reads whole rows where they lie.
template <class Down, int Rows, class Across, int Cols, class B>
struct TwoPasses : CompoundStep {
  using First = Stencil<Down, Rows, 1, B>;
  using Takes = typename First::Takes;

  template <class Value>
  static constexpr bool takes = First::template takes<Value>;

  Down down;
  Across across;
  B border;

  template <class Value>
  auto parts() const {
    // What the second pass finds outside the image is what the first would have made of the border.
    const auto outside = [&] {
      if constexpr (Pixel<B>)
        return down(make_window<Value, Rows, 1>([&](int, int) { return blank<Value>(border); }));
      else
        return border;
    }();
    return std::tuple{First{{}, down, border},
                      Stencil<Across, 1, Cols, std::remove_const_t<decltype(outside)>>{{}, across, outside}};
  }
};

template <class Down, class Across, int Limit, class B>
using NarrowedPasses = TwoPasses<Narrowed<Down, Limit, 1>, Limit, Narrowed<Across, 1, Limit>, Limit, B>;

template <class Down, class Across, int Limit, class B>
NarrowedPasses<Down, Across, Limit, B> narrowed(const TwoPasses<Down, Limit, Across, Limit, B>& whole,
                                                int side) {
  return {{}, {whole.down, side}, {whole.across, side}, whole.border};
}

}  // namespace detail

/// A stencil of your own: `function(window)`, where the window is a `Window<Value, Rows, Cols>` of the
/// chain's values.
template <int Rows, int Cols, class F, detail::BorderRule B = Border>
detail::Stencil<F, Rows, Cols, B> stencil(F function, B border = Border::reflect_101) {
  return {{}, function, border};
}

}  // namespace isogrid
