#include "planner/storage.hpp"

#include <algorithm>
#include <utility>

namespace isogrid::detail {

PlannerSettings& planner_settings() {
  thread_local PlannerSettings settings;
  return settings;
}

namespace {

/// The items of a step's result that the chain reads to give the items `wanted`.
Items items_needed(const Nodes& chain, std::size_t step, Items wanted) {
  for (std::size_t later = chain.size(); later > step; --later) {
    const Index available = chain[later - 1].shape.items();
    if (available == 1 || (later < chain.size() && chain[later].traits().picks_items))
      wanted = {0, available};
    if (later < chain.size()) wanted = chain[later].picked.value_or(wanted);
  }
  return wanted;
}

/// The room for a step's images. A table of their sizes follows them, if those differ.
Index bytes_of(const Node& node, const StoredImages& images) {
  const Index count = images.items.count;
  return count * images.item_bytes + (node.shape.uniform() ? 0 : round_up(count * Index{sizeof(Size)}, 256));
}

/// Calls `visit(node, images)` for each stored step, and for those of the chains that it joins.
template <class Chain, class Visit>
// NOLINTNEXTLINE(misc-no-recursion): as deep as the joins are nested
void each_stored_step(Chain& chain, Items wanted, const Visit& visit) {
  for (std::size_t step = 0; step < chain.size(); ++step) {
    auto& node = chain[step];
    const Items items = items_needed(chain, step, wanted);
    for (auto& input : node.inputs) each_stored_step(input, items, visit);
    if (node.edge != Edge::stored) continue;
    const Size size = node.shape.largest().value_or(Size{});
    const Index pitch = round_up(Index{size.width} * node.declared.gives.bytes, 16);
    visit(node, StoredImages{nullptr, items, pitch, round_up(pitch * size.height, 256), size});
  }
}

/// Calls `visit(node, statistics)` for each step that needs some.
template <class Chain, class Visit>
// NOLINTNEXTLINE(misc-no-recursion): as deep as the joins are nested
void each_statistics(Chain& chain, Items wanted, const Visit& visit) {
  for (std::size_t step = 1; step < chain.size(); ++step) {
    auto& node = chain[step];
    for (auto& input : node.inputs) each_statistics(input, items_needed(chain, step, wanted), visit);
    if (!node.traits().needs_statistics) continue;
    Statistics statistics = node.statistics;
    statistics.items = items_needed(chain, step - 1, wanted);
    statistics.channels = node.declared.gives.channels;
    visit(node, statistics);
  }
}

/// What a chain stores while it gives so many items.
std::size_t stored_bytes(const Nodes& chain, Index items) {
  std::size_t bytes = 0;
  each_stored_step(chain, {0, items},
                   [&](const Node& node, const StoredImages& images) { bytes += bytes_of(node, images); });
  each_statistics(chain, {0, items},
                  [&](const Node&, const Statistics& own) { bytes += round_up(own.bytes(), 256); });
  return bytes;
}

}  // namespace

void place_stored_steps(Nodes& chain, Items wanted, std::byte* workspace) {
  // What all parts of the batch share comes first, so that it keeps its place when a part is shorter.
  for (const bool shared : {true, false})
    each_stored_step(chain, wanted, [&](Node& node, StoredImages images) {
      if ((images.items.count == node.shape.items()) != shared) return;
      images.memory = std::exchange(workspace, workspace + bytes_of(node, images));
      if (!node.shape.uniform())
        images.sizes = reinterpret_cast<Size*>(images.start_of(images.items.first + images.items.count));
      node.stored = images;
      node.stored_already = shared && wanted.first > 0;
    });
  each_statistics(chain, wanted, [&](Node& node, const Statistics& own) {
    node.statistics = own;
    node.statistics.memory = std::exchange(workspace, workspace + round_up(own.bytes(), 256));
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
  Index parts = std::min(items, static_cast<Index>(divide_up(whole, limit)));
  while (parts < items && stored_bytes(chain, divide_up(items, parts)) > limit) parts += 1 + parts / 8;
  const Index even = divide_up(items, parts);
  return {even, stored_bytes(chain, even)};
}

}  // namespace isogrid::detail
