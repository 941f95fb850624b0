#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "isogrid/pipeline/pipeline.hpp"
#include "pipeline/formula/formula.hpp"

namespace isogrid::detail {

/// A step of a Pipeline for one type of input: all that chain/step.hpp asks of a typed step, as values.
struct ResolvedStep {
  Declaration declared;

  /// Unless this is set, the shape stays as it is.
  std::function<Shape(const Shape& input)> shape{};
  std::function<void(Node&)> declare{};

  /// The CPU has a stage for it, or else a point function.
  std::function<Recipe(Binding&, const Shape& input)> cpu_stage{};
  std::shared_ptr<const PointFunction> function{};

  std::function<DeviceValue(Binding&, const Shape& input)> definition{};

  std::function<MovesOfItem(Binding&, const Shape& input)> moves{};  ///< Unless values keep their places.

  std::vector<PipelineChain> joined{};        ///< The other chains of a join, which needs nothing else.
  std::optional<Array> tap{};                 ///< The same for the view of a tap.
  std::function<ResolvedStep()> on_square{};  ///< See `Role::square_root` and `Role::threshold`.
};

/// Gives what a step runs as, for a type of input. Throws WrongPixel if it cannot take that.
using Resolver = std::function<std::vector<ResolvedStep>(const PixelType& input)>;

/// The pipeline makes a TypeError of this, which names the step and what it got.
struct WrongPixel : std::runtime_error {
  explicit WrongPixel(const std::string& takes) : std::runtime_error{takes} {}
};

/// A point operation with one set of constants, or with one for each of some items.
ResolvedStep resolved_function(StepTraits traits, PointFunction given);

ResolvedStep resolved_cast(const PixelType& input, DType to);

}  // namespace isogrid::detail

/// What a tap writes, by a launch of its own.
struct isogrid::PipelineChain::Tap {
  PipelineChain values;
  detail::Array view;
};
