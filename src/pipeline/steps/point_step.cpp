#include "pipeline/steps/point_step.hpp"

#include <algorithm>
#include <mutex>

#include "isogrid/ops/convert.hpp"
#include "pipeline/device_structs.hpp"

namespace isogrid::detail {

namespace {

/// The operations of all the items in a row, as a grid takes them.
DeviceValue operations_of(const PointFunction& function, const OperationSource& source) {
  DeviceValue all{source.name, {}, 1, {source.declaration}};
  std::vector<DeviceValue> members(function.constants_of_item);
  for (Index item = 0; item < max(function.items.value_or(1), Index{1}); ++item) {
    for (std::size_t i = 0; i < members.size(); ++i)
      members[i] = device_value(function.formula.constants[item * members.size() + i]);
    const DeviceValue own = struct_of("", members);
    all.bytes.insert(all.bytes.end(), own.bytes.begin(), own.bytes.end());
    all.alignment = own.alignment;
  }
  return all;
}

/// Writes the source when a grid first needs it, which the CPU never does.
class LazyOperations {
 public:
  const DeviceValue& of(const PointFunction& function) {
    std::call_once(once_, [&] {
      source_ = source_of(function.formula, function.constants_of_item);
      operations_ = operations_of(function, source_);
    });
    return operations_;
  }

 private:
  std::once_flag once_;
  OperationSource source_;
  DeviceValue operations_;
};

DeviceValue applying_each(const DeviceValue& all, Index items, Binding& binding, const Shape& input) {
  const ListEntries entries{all.bytes.data(), items, std::ssize(all.bytes) / max(items, Index{1}),
                            all.alignment};
  DeviceValue each =
      struct_of(instance("ApplyingEach", {all.type}),
                {bound_list(entries, binding, "operations"), device_value(input.items() == 1)});
  each.declarations = all.declarations;
  return each;
}

/// Whether every channel has the very same terms, but for its own input.
bool shares_constants(const Formula& formula) {
  std::vector<int> uses(formula.terms.size());
  for (const Term& term : formula.terms)
    for (const TermId operand : term.operands)
      if (operand >= 0) ++uses[operand];
  for (std::size_t id = 0; id < uses.size(); ++id)
    if (formula.terms[id].primitive == Primitive::constant && uses[id] < formula.takes().channels)
      return false;
  return true;
}

}  // namespace

ResolvedStep resolved_function(StepTraits traits, PointFunction given) {
  const auto function = std::make_shared<const PointFunction>(std::move(given));
  ResolvedStep made{.declared = {traits, function->formula.gives()}, .function = function};
  made.definition = [function, lazy = std::make_shared<LazyOperations>()](Binding& binding,
                                                                          const Shape& input) {
    return applying(lazy->of(*function), function->items, binding, input);
  };
  if (function->formula.uses_position()) {
    made.declared.traits.uses_position = true;
    made.declared.traits.channels = ChannelUse::mixed;
  }
  return for_items(std::move(made), function->items);
}

ResolvedStep for_items(ResolvedStep point, std::optional<Index> items) {
  StepTraits& traits = point.declared.traits;
  if (items || traits.uses_position)
    point.shape = [traits, items](const Shape& input) {
      if (traits.uses_position) input.require_int_sides(traits.name);
      return items ? input.with_list(*items, traits.name, "sets of parameters") : input;
    };
  if (!items) return point;
  traits.role = Role::per_item;
  traits.broadcasts = true;
  if (traits.channels == ChannelUse::permuted) traits.channels = ChannelUse::mixed;
  return point;
}

DeviceValue applying(const DeviceValue& operations, std::optional<Index> items, Binding& binding,
                     const Shape& input) {
  return items ? applying_each(operations, *items, binding, input) : instance_of("Applying", {operations});
}

ResolvedStep resolved_cast(const PixelType& input, DType to) {
  Formula formula{{input}};
  for (int c = 0; c < input.channels; ++c) formula.outputs.push_back(formula.cast(formula.input(c), to));
  formula.masks = input.masked;
  if (input.masked) formula.outputs.push_back(formula.input(input.channels));
  StepTraits traits = Cast<float>::traits;
  if (input.masked) traits = renamed(traits, traits.name, ChannelUse::mixed);
  return resolved_function(traits, {std::move(formula)});
}

ResolvedStep resolved_formula(const Call& call, StepTraits traits, WriteFormula write,
                              std::vector<PixelType> inputs) {
  const auto formula_of = [&](const Call& item) {
    Formula formula{inputs};
    write(item, formula);
    formula.prune();
    return formula;
  };
  PointFunction function{formula_of(call)};
  if (traits.channels == ChannelUse::alike && !shares_constants(function.formula))
    traits.channels = ChannelUse::apart;
  if (call.items()) {
    function.items = std::ssize(*call.items());
    for (Index item = 1; item < *function.items; ++item) {
      const std::vector<Scalar> own = formula_of((*call.items())[item]).constants;
      function.formula.constants.insert(function.formula.constants.end(), own.begin(), own.end());
    }
  }
  return resolved_function(traits, std::move(function));
}

Resolver formula_step(const Call& call, const StepTraits& traits, WriteFormula write) {
  auto resolver = [call, traits, write](const PixelType& input) {
    return std::vector{resolved_formula(call, traits, write, {input})};
  };
  try {
    resolver(pixel_of(DType::uint8, 3));
  } catch (const WrongPixel&) {  // NOLINT(bugprone-empty-catch): the arguments are read first, and were sound
  }
  return resolver;
}

}  // namespace isogrid::detail
