#include "pipeline/steps/each_item.hpp"

#include "isogrid/steps/points/per_item.hpp"
#include "pipeline/device_structs.hpp"

namespace isogrid::detail {

namespace {

/// `model` gives the types, even if there are no items.
ResolvedStep joined(const ResolvedStep& model, std::vector<ResolvedStep> given, std::string_view name) {
  const auto items = std::make_shared<const std::vector<ResolvedStep>>(std::move(given));
  ResolvedStep made{
      .declared = {traits_for_each_item(model.declared.traits), model.declared.gives},
      .shape =
          [items, own = model.shape, keeps_size = model.declared.traits.keeps_size(),
           name](const Shape& input) {
            const Shape batch = input.with_list(std::ssize(*items), name, "sets of parameters");
            if (keeps_size) return own(batch);
            return shape_of_each(batch,
                                 [&](Index item, const Shape& image) { return (*items)[item].shape(image); });
          },
      .cpu_stage =
          [items](Binding& binding, const Shape& input) {
            std::vector<Recipe> stages;
            for (const ResolvedStep& item : *items) stages.push_back(item.cpu_stage(binding, input));
            return itemwise_stage([stages = std::move(stages)](Index item) { return stages.at(item); });
          },
      .definition =
          [items, of_model = model.definition](Binding& binding, const Shape& input) {
            const DeviceValue first = of_model(binding, input);
            std::vector<std::byte> all;
            for (const ResolvedStep& item : *items) {
              const DeviceValue own = item.definition(binding, input);
              all.insert(all.end(), own.bytes.begin(), own.bytes.end());
            }
            const ListEntries entries{all.data(), std::ssize(*items), std::ssize(first.bytes),
                                      first.alignment};
            return struct_of(instance("DefiningEach", {first.type}),
                             {bound_list(entries, binding, "steps"), device_value(input.items() == 1)});
          }};
  if (model.moves)
    made.moves = [items](Binding& binding, const Shape& input) -> MovesOfItem {
      return [items, &binding, input](const Outlines& before, Index item) {
        return (*items)[item].moves(binding, input)(before, item);
      };
    };
  return made;
}

}  // namespace

Resolver resolver_for_all_or_each(const Call& call, const std::function<Resolver(const Call&)>& make) {
  if (!call.items()) return make(call);
  std::vector<Resolver> items;
  for (const Call& item : *call.items()) items.push_back(make(item));
  return [model = make(call), items = std::move(items), name = call.name()](const PixelType& input) {
    std::vector<ResolvedStep> parts = model(input);
    std::vector<std::vector<ResolvedStep>> each(parts.size());
    for (const Resolver& item : items)
      for (auto next = each.begin(); ResolvedStep& part : item(input)) (next++)->push_back(std::move(part));
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = joined(parts[i], std::move(each[i]), name);
    return parts;
  };
}

}  // namespace isogrid::detail
