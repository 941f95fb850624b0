#pragma once

#include "pipeline/call.hpp"

namespace isogrid::detail {

/// Gives the formula its outputs, from the arguments of one item.
using WriteFormula = void (*)(const Call&, Formula&);

/// The point operation that `write` makes. It declares `traits`, or uses its channels apart if its constants
/// differ between them.
ResolvedStep resolved_formula(const Call& call, StepTraits traits, WriteFormula write,
                              std::vector<PixelType> inputs);

/// Makes a point step one with an operation for each of so many items, if a number is given.
ResolvedStep for_items(ResolvedStep point, std::optional<Index> items);

/// The definition of such a step. `operations` has the bytes of one, or of all the items' in a row.
DeviceValue applying(const DeviceValue& operations, std::optional<Index> items, Binding& binding,
                     const Shape& input);

/// Gives the formula an output for each channel: `result(its input, its number)`.
template <class Result>
void each_output(Formula& formula, const Result& result) {
  for (int c = 0; c < formula.takes().channels; ++c) formula.outputs.push_back(result(formula.input(c), c));
}

/// `resolved_formula` as a step. Its arguments are refused at once if `write` refuses them for every pixel.
Resolver formula_step(const Call& call, const StepTraits& traits, WriteFormula write);

}  // namespace isogrid::detail
