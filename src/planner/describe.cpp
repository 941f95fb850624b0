#include <algorithm>
#include <array>
#include <iomanip>
#include <sstream>

#include "core/text.hpp"
#include "isogrid/planner/plan.hpp"

namespace isogrid::detail {

namespace {

using Row = std::array<std::string, 5>;

std::string channel_name(const PixelType& type) {
  const int bits = 8 * type.channel_bytes;
  switch (type.kind) {
    case ChannelType::boolean: return "bool";
    case ChannelType::signed_integer: return text("int", bits);
    case ChannelType::unsigned_integer: return text("uint", bits);
    case ChannelType::floating:
      return std::array{"Half", "float", "double", "long double"}.at(std::min(bits / 32, 3));
    case ChannelType::bfloat: return "BFloat16";
    case ChannelType::opaque: break;
  }
  return text(type.channel_bytes, " bytes");
}

std::string name_of(const PixelType& type) {
  const std::string channel = channel_name(type);
  return text(type.channels > 1 ? text("Vec<", channel, ", ", type.channels, ">") : channel,
              type.masked ? ", masked" : "");
}

std::string name_of(const Shape& shape) {
  return shape.uniform() ? shape_text(shape.extents()) : text(shape.items(), " of any size");
}

std::string name_of(Edge edge, const char* tiles) {
  if (edge == Edge::tiled) return tiles;
  return edge == Edge::stored ? "stored" : "inlined";
}

std::string cpu_path(const Nodes& chain, std::size_t step) {
  const Node& node = chain[step];
  const bool by_tiles = step + 1 < chain.size() && (chain[step + 1].traits().footprint == Footprint::gather ||
                                                    chain[step + 1].traits().transposes);
  return text(name_of(node.edge, by_tiles ? "tiles" : "line buffer"), node.tabulated ? ", from a table" : "",
              node.fixed_point ? ", in 16 bits" : "");
}

/// What the templates of chain/cpu_loop.hpp do to a chain that they run.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the joins are nested
void group_loops(Nodes& chain) {
  const auto in_a_loop = [](const Node& node) { return node.traits().footprint == Footprint::point; };
  for (std::size_t first = 0, step = 0; step < chain.size(); ++step) {
    for (Nodes& input : chain[step].inputs) group_loops(input);
    chain[step].ends_loop = step + 1 == chain.size() || !in_a_loop(chain[step]) ||
                            !in_a_loop(chain[step + 1]) ||
                            !shares_loop(chain[first].traits(), chain[step + 1].traits());
    if (chain[step].ends_loop) first = step + 1;
  }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the joins are nested
void add_rows(const Nodes& on_cpu, const Nodes& on_grid, std::size_t depth, std::vector<Row>& rows) {
  for (std::size_t step = 0; step < on_cpu.size(); ++step) {
    const Node& node = on_cpu[step];
    for (std::size_t i = 0; i < node.inputs.size(); ++i)
      add_rows(node.inputs[i], on_grid[step].inputs[i], depth + 1, rows);
    rows.push_back({text(std::string(2 * depth, ' '), node.number, ' ', node.traits().name,
                         node.traits().needs_statistics ? ", after a pass" : ""),
                    name_of(node.declared.gives), name_of(node.shape), cpu_path(on_cpu, step),
                    name_of(on_grid[step].edge, "shared memory")});
  }
}

std::string summary_of(const Plan& plan, const Shape& shape) {
  if (plan.workspace_bytes == 0) return "one pass";
  return text(divide_up(plan.workspace_bytes, 1024), " KiB stored",
              plan.items_at_once < shape.items() ? text(", ", plan.items_at_once, " items at a time") : "");
}

}  // namespace

std::string describe_plans(const Nodes& chain) {
  Nodes on_cpu = chain, on_grid = chain;
  group_loops(on_cpu);
  const Shape& shape = chain.back().shape;
  const Plan cpu = plan_for_cpu(on_cpu, Walk::tiles);
  const Plan grid = plan_for_grid(on_grid, {.element_bytes = chain.back().declared.gives.bytes}, true);

  std::vector<Row> rows{{"step", "gives", "shape", "on Cpu", "on Cuda and Emulator"}};
  add_rows(on_cpu, on_grid, 0, rows);
  rows.push_back({"in all", "", "", summary_of(cpu, shape), summary_of(grid, shape)});

  std::array<int, 4> widths{};
  for (const Row& row : rows)
    for (std::size_t i = 0; i < widths.size(); ++i)
      widths[i] = std::max(widths[i], static_cast<int>(row[i].size()));
  std::ostringstream table;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < widths.size(); ++i) table << std::left << std::setw(widths[i] + 2) << row[i];
    table << row.back() << '\n';
  }
  return table.str();
}

}  // namespace isogrid::detail
