#pragma once

#include "core/text.hpp"
#include "isogrid/chain/bound_chain.hpp"
#include "isogrid/chain/item_list.hpp"
#include "isogrid/steps/geometry/pad_definition.hpp"
#include "pipeline/device_structs.hpp"
#include "pipeline/steps/border.hpp"

// A geometric step of a Pipeline holds the typed step, with a border that only stands in for its own.
namespace isogrid::detail {

inline constexpr Border stand_in = Border::replicate;

/// `stage(definition)` and `on_grid(definition)` get that of the typed step.
template <class Typed, class Stage, class OnGrid>
ResolvedStep resolved_from(const Typed& typed, const PixelType& input, const Stage& stage,
                           const OnGrid& on_grid) {
  const auto bind = [typed](Binding& binding, const Shape& shape) -> const auto& {
    Typed shaped = typed;  // NOLINT(performance-unnecessary-copy-initialization): some steps keep the shape.
    shaped.shape(shape);
    return binding.keep<DefinitionOf<Typed>>(shaped.bind(binding));
  };
  ResolvedStep made{
      .declared = {Typed::traits,
                   Typed::traits.works_in_floats ? with_dtype_of(input, DType::float32) : input},
      .shape = [typed](const Shape& shape) { return Typed{typed}.shape(shape); },
      .declare = [typed](Node& node) { typed.declare(node); },
      .cpu_stage = [=](Binding& binding, const Shape& shape) { return stage(bind(binding, shape)); },
      .definition = [=](Binding& binding, const Shape& shape) { return on_grid(bind(binding, shape)); }};
  if constexpr (moves_values(Typed::traits))
    made.moves = [bind](Binding& binding, const Shape& shape) { return moves_by(bind(binding, shape)); };
  return made;
}

/// For a step whose definition is the same for every pixel.
template <class Typed>
Resolver without_border(const Typed& typed) {
  return [typed](const PixelType& input) {
    using Definition = DefinitionOf<Typed>;
    return std::vector{resolved_from(
        typed, input,
        [](const Definition& definition) { return Typed::template cpu_stage<float>(definition); },
        [](const Definition& definition) { return device_value(definition); })};
  };
}

/// `stage` and `on_grid` also get the border, as the CPU and a grid take it.
template <class Typed, class Stage, class OnGrid>
Resolver with_border(const Typed& typed, const BorderArgument& given, Stage stage, OnGrid on_grid) {
  return [=](const PixelType& input) {
    // A letterbox fills its result, and the others their input.
    constexpr bool fills_floats = Typed::traits.footprint == Footprint::resample;
    const PixelBorder border = given.of(fills_floats ? with_dtype_of(input, DType::float32) : input);
    ResolvedStep made = resolved_from(
        typed, input,
        [=](const auto& definition) {
          return stage(definition, border.for_cpu(Typed::traits.works_in_floats));
        },
        [=](const auto& definition) { return on_grid(definition, border.for_grid()); });
    made.declared.traits = border.added_to(made.declared.traits);
    return std::vector{made};
  };
}

/// The entries that the last `inner_axes` of an argument make, copied or in its view. They consist of
/// Numbers.
template <class Entry, class Number>
ItemList<Entry> list_from(const Call& call, std::string_view parameter, int inner_axes) {
  const Array& array = call.array(parameter);
  if (array.is_view) {
    const DType type = dtype_of(pixel_type_of<Number>);
    if (array.type != type || array.rank != inner_axes + 1 || !array.has_dense_rows(inner_axes))
      throw TypeError{
          text(call.about(parameter), "in device memory has to be a dense list of ", name_of(type))};
    return ItemList<Entry>{View<const Entry, 1>{array.region(inner_axes)}};
  }
  std::vector<Entry> entries(array.count() * sizeof(Number) / sizeof(Entry));
  const auto copy = [&](const auto* numbers) {
    std::copy_n(reinterpret_cast<const std::byte*>(numbers), entries.size() * sizeof(Entry),
                reinterpret_cast<std::byte*>(entries.data()));
  };
  if constexpr (std::same_as<Number, int>)
    copy(call.integers(parameter, 1, 2).data());
  else if constexpr (std::same_as<Number, float>)
    copy(call.floats(parameter, 1, 3).data());
  else
    copy(array.data);
  return ItemList<Entry>{std::move(entries)};
}

/// The same step for as long as the memory of the argument's view lasts.
inline Resolver keeping(const Array& view, Resolver resolver) {
  return [owner = view.owner, resolver = std::move(resolver)](const PixelType& input) {
    std::vector<ResolvedStep> made = resolver(input);
    made[0].declare = [owner, declare = made[0].declare](Node& node) { declare(node); };
    return made;
  };
}

/// The step `pad_to`.
Resolver padding_to(Size size, Placement placement, const BorderArgument& border);

}  // namespace isogrid::detail
