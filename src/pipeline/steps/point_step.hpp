#pragma once

#include "pipeline/call.hpp"

namespace isogrid::detail {

/// Gives the formula its outputs, from the arguments of one item.
using WriteFormula = void (*)(const Call&, Formula&);

/// The point operation that `write` makes. It declares `traits`, or uses its channels apart if its constants
/// differ between them.
ResolvedStep resolved_formula(const Call& call, StepTraits traits, WriteFormula write,
                              std::vector<PixelType> inputs);

/// The same as a step. Its arguments are refused at once if `write` refuses them for every pixel.
Resolver formula_step(const Call& call, const StepTraits& traits, WriteFormula write);

}  // namespace isogrid::detail
