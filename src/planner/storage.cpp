#include "planner/storage.hpp"

#include <algorithm>

namespace isogrid::detail {

PlannerSettings& planner_settings() {
  thread_local PlannerSettings settings;
  return settings;
}

namespace {

/// Those that the result of a step needs to have, for the chain to give `wanted`.
Items items_needed(const Nodes& chain, std::size_t step, Items wanted) {
  for (std::size_t later = chain.size(); later > step; --later) {
    const Index available = chain[later - 1].shape.items();
    if (available == 1 || (later < chain.size() && chain[later].traits().picks_items))
      wanted = {0, available};
  }
  return wanted;
}

/// Calls `place(node, images, offset)` for each stored step, and returns the offset after the last. A table
/// of the images' sizes follows them.
template <class Chain, class Place>
// NOLINTNEXTLINE(misc-no-recursion): as deep as the joins are nested
Index lay_out(Chain& chain, Items wanted, Index offset, const Place& place) {
  for (std::size_t step = 0; step < chain.size(); ++step) {
    auto& node = chain[step];
    const Items items = items_needed(chain, step, wanted);
    for (auto& input : node.inputs) offset = lay_out(input, items, offset, place);
    if (node.edge != Edge::stored) continue;
    const Size size = node.shape.largest().value_or(Size{});
    const Index pitch = round_up(Index{size.width} * node.declared.gives.bytes, 16);
    const StoredImages images{nullptr, items, pitch, round_up(pitch * size.height, 256), size};
    place(node, images, offset);
    offset += items.count * images.item_bytes +
              (node.shape.uniform() ? 0 : round_up(items.count * Index{sizeof(Size)}, 256));
  }
  return offset;
}

/// What a chain's stored steps take, and those of the chains that it joins, while it gives so many items.
std::size_t stored_bytes(const Nodes& chain, Index items) {
  return static_cast<std::size_t>(
      lay_out(chain, {0, items}, 0, [](const Node&, const StoredImages&, Index) {}));
}

}  // namespace

void place_stored_steps(Nodes& chain, Items wanted, std::byte* workspace) {
  lay_out(chain, wanted, 0, [&](Node& node, StoredImages images, Index offset) {
    images.memory = workspace + offset;
    if (!node.shape.uniform())
      images.sizes = reinterpret_cast<Size*>(images.start_of(images.items.first + images.items.count));
    node.stored = images;
  });
}

double values_of(const Shape& shape) {
  const auto items = static_cast<double>(shape.items());
  if (shape.uniform()) return items * static_cast<double>(shape.rows()) * static_cast<double>(shape.cols());
  constexpr Size usual_box{.width = 256, .height = 256};
  const Size largest = shape.largest().value_or(usual_box);
  return items * largest.width * largest.height / 2;
}

bool can_store(const Node& node) { return node.shape.largest() && !node.shape.empty(); }

Plan fit_into(const Nodes& chain, std::size_t limit, bool in_parts) {
  const Index items = chain.back().shape.items();
  const std::size_t whole = stored_bytes(chain, items);
  if (!in_parts || whole <= limit) return {items, whole};
  // What every part needs, such as an image that is broadcast, is computed again for each. So a part has to
  // hold at least as much of its own.
  const std::size_t for_one = stored_bytes(chain, 1);
  const std::size_t shared = for_one - std::min(for_one, stored_bytes(chain, 2) - for_one);
  limit = std::max(limit, 2 * shared);
  Index parts = std::min(items, static_cast<Index>(divide_up(whole, limit)));
  while (parts < items && stored_bytes(chain, divide_up(items, parts)) > limit) parts += 1 + parts / 8;
  const Index even = divide_up(items, parts);
  return {even, stored_bytes(chain, even)};
}

}  // namespace isogrid::detail
