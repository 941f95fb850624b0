#include "pipeline/steps/only_for.hpp"

#include "pipeline/device_structs.hpp"

namespace isogrid::detail {
namespace {

Recipe stage_of(const PointFunction& function, bool by_channel) {
  return point_stage(interpreted_loop(std::array{&function}, by_channel, /*blends=*/false));
}

ResolvedStep skippable(const ResolvedStep& own, PixelType input, const ItemFlags& flags) {
  const auto& [traits, gives] = own.declared;
  if (!own.joined.empty() || own.tap || traits.picks_items)
    throw TypeError{"only_for takes no step that reads or writes other images"};
  if (gives.channels != input.channels)
    throw TypeError{"only_for takes no step that changes the number of channels"};
  if (traits.works_in_floats && !is_tuned(dtype_of(input))) input = with_dtype_of(input, DType::float32);
  const auto conversion = input == gives ? nullptr : resolved_cast(input, dtype_of(gives)).function;

  ResolvedStep made{.declared = {traits_when_skipped(traits), gives}, .function = own.function};
  const auto seen = [flags, step = traits](const Shape& given) { return flags.seen_by(step, given); };
  made.shape = [flags, seen, shape = own.shape](const Shape& given) {
    return shape ? flags.shape_after(shape(seen(given)), given) : flags.pair_with(given);
  };
  made.declare = [declare = own.declare](Node& node) {
    if (declare) declare(node);
    node.weights.clear();
  };
  made.cpu_stage = [=](Binding& binding, const Shape& given) {
    return skipping_stage(flags.bind(binding),
                          own.cpu_stage
                              ? own.cpu_stage(binding, seen(given))
                              : stage_of(*own.function, own.declared.traits.channels == ChannelUse::alike),
                          conversion ? stage_of(*conversion, true) : nullptr);
  };
  made.definition = [flags, seen, definition = own.definition](Binding& binding, const Shape& given) {
    const DeviceValue inner = definition(binding, seen(given));
    return struct_of(instance("Skipping", {inner.type}),
                     {inner, device_value(flags.bind(binding)), device_value(given.items() == 1)});
  };
  if (own.moves)
    made.moves = [flags, seen, moves = own.moves](Binding& binding, const Shape& given) -> MovesOfItem {
      return [flags, applied = moves(binding, seen(given))](const Outlines& before, Index item) {
        return flags[item] ? applied(before, item) : moves_of(before.image(item));
      };
    };
  return made;
}

}  // namespace

Resolver skipping(Resolver step, const ItemFlags& flags) {
  return [step = std::move(step), flags](PixelType input) {
    std::vector<ResolvedStep> parts = step(input);
    for (ResolvedStep& part : parts) {
      part = skippable(part, input, flags);
      input = part.declared.gives;
    }
    return parts;
  };
}

}  // namespace isogrid::detail
