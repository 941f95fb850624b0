#pragma once

#include "isogrid/chain/binding.hpp"
#include "isogrid/chain/cpu_stage.hpp"
#include "isogrid/chain/map_definition.hpp"
#include "isogrid/planner/plan.hpp"

// A step lives on the host and owns its lists. It has
//
//   static constexpr StepTraits traits;      what it declares to the planner
//   Takes, takes<Value>, Gives<Value>;       the types that it takes and gives
//   Shape shape(const Shape& input);         refuses bad input, and may note what `bind` needs of it
//   bind(Binding&)                           its definition for one launch: see `Fused` in image.hpp
//   cpu_stage<Input>(definition)             see cpu_stage.hpp; a point operation needs none
//
// A source has `Value` in place of the types, takes no input, and its definition has `image(item)`.
namespace isogrid::detail {

/// The base of every step. Whatever else follows a `|` is an operation.
struct Step {
  /// Tells the planner what depends on its parameters.
  static void declare(Node&) {}
};

/// The base of a step that runs as several. `parts<Value>()` gives those in a std::tuple.
struct CompoundStep : Step {};

/// The base of what is called to make a step, if all its arguments are optional. It may stand in a chain
/// uncalled, as the steps with no arguments do.
struct StepMaker {};

/// The base of point steps. Their definitions have `Operation` and `operation(item)`.
template <class Op>
struct PointStep : Step {
  using Takes = typename detail::Takes<Op>::Type;

  template <class Value>
  static constexpr bool takes = Operation<Op, Value>;

  template <class Value>
  using Gives = ResultOf<Op, Value>;

  static Shape shape(const Shape& input) {
    if constexpr (Positional<Op>) input.require_int_sides(traits_of<Op>.name);
    return input;
  }
};

/// The step that an operation becomes.
template <class Op>
struct Map : PointStep<Op> {
  static constexpr StepTraits traits = traits_of<Op>;

  Op op;

  Applying<Op> bind(Binding&) const { return {op}; }

  auto on_square() const { return Map<decltype(op.on_square())>{{}, op.on_square()}; }
};

}  // namespace isogrid::detail
