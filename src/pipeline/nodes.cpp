#include "pipeline/nodes.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace isogrid::detail {

namespace {

Node& append(Nodes& nodes, const PipelineChain::Link& link) {
  if (std::ssize(nodes) >= max_steps)
    throw ValueError{text("a chain may have ", max_steps, " steps, of which a separable filter is two")};
  Node& node = append_node(nodes, link.step->declared, link.number, link.shape);
  if (link.step->declare) link.step->declare(node);
  return node;
}

void note_reads(const ResolvedStep& step, Binding& binding) {
  if (step.declared.traits.footprint > Footprint::join) binding.moves_pixels();
  if (!step.function) return;
  if (const std::optional<Array>& table = step.function->table; table && table->is_view)
    binding.looks_up(table->region(table->rank - 1), "table");
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the joins are nested
Nodes nodes_for_grid(const PipelineChain& chain, Binding* binding) {
  Nodes nodes = chain.source().nodes(binding);
  nodes[0].compiles_at_run_time = true;
  nodes.reserve(nodes.size() + chain.links().size());
  for (const PipelineChain::Link& link : chain.links()) {
    Node& node = append(nodes, link);
    for (const PipelineChain& other : link.step->joined)
      node.inputs.push_back(nodes_for_grid(other, binding));
    if (binding == nullptr || !node.inputs.empty()) continue;
    note_reads(*link.step, *binding);
    node.definition =
        &binding->keep<DeviceValue>(link.step->definition(*binding, nodes[nodes.size() - 2].shape));
  }
  return nodes;
}

}  // namespace

void throw_not_built_in(const Node& node) {
  throw TypeError{text("step ", node.number, " (", node.traits().name,
                       ") is your own code, which a kernel that is "
                       "compiled at run time cannot have; run it by a transform of its own, or on Cpu")};
}

Nodes declared_nodes(const PipelineChain& chain) { return nodes_for_grid(chain, nullptr); }

Nodes grid_nodes(const PipelineChain& chain, Binding& binding) { return nodes_for_grid(chain, &binding); }

// NOLINTBEGIN(misc-no-recursion): as deep as the joins are nested
OpenNodes::OpenNodes(const PipelineChain& chain, Binding& binding)
    : OpenNodes{chain.source().nodes(&binding), binding} {
  nodes_.reserve(nodes_.size() + chain.links().size() + 1);
  for (const PipelineChain::Link& link : chain.links()) add(link);
}

void OpenNodes::add(const PipelineChain::Link& link) {
  const ResolvedStep& step = *link.step;
  note_reads(step, binding_);
  if (step.function && !step.cpu_stage) {
    add_point_step(step, link.shape, link.number);
    return;
  }
  if (step.declared.traits.works_in_floats && !is_tuned(dtype_of(type()))) convert_to(DType::float32);
  const Recipe stage = step.joined.empty() ? step.cpu_stage(binding_, nodes_.back().shape) : join_stage();
  Node& node = append(close(), link);
  node.stage = stage;
  for (const PipelineChain& other : step.joined)
    node.inputs.push_back(std::move(OpenNodes{other, binding_}.close()));
}
// NOLINTEND(misc-no-recursion)

void OpenNodes::add_point_step(const ResolvedStep& step) {
  add_point_step(step, nodes_.back().shape, nodes_.back().number);
}

void OpenNodes::add_point_step(const ResolvedStep& step, const Shape& shape, int number) {
  if (!functions_.empty() &&
      !shares_loop(nodes_[nodes_.size() - functions_.size()].traits(), step.declared.traits))
    close();
  if (!functions_.empty()) nodes_.back().ends_loop = false;
  append_node(nodes_, step.declared, number, Shape{shape});
  functions_.push_back(step.function.get());
}

void OpenNodes::convert_to(DType wanted) {
  if (dtype_of(type()) != wanted) add_point_step(binding_.keep<ResolvedStep>(resolved_cast(type(), wanted)));
}

Nodes& OpenNodes::close() {
  if (functions_.empty()) return nodes_;
  const std::span loop = std::span{nodes_}.last(functions_.size());
  const Node& input = *(loop.data() - 1);
  const Role role = loop[0].traits().role;
  const bool blends = input.traits().role == Role::bilinear && role != Role::per_item;
  const bool has_stage = loop.size() == 1 && (role == Role::cast || (role == Role::gray && !blends)) &&
                         is_tuned(dtype_of(input.declared.gives)) && is_tuned(dtype_of(type()));
  const bool by_channel =
      std::ranges::all_of(loop, [](const Node& node) { return node.traits().channels == ChannelUse::alike; });
  if (has_stage)
    loop[0].stage = role == Role::cast ? cast_stage() : gray_stage();
  else
    loop.back().stage = point_stage(interpreted_loop(functions_, by_channel, blends));
  functions_.clear();
  return nodes_;
}

}  // namespace isogrid::detail
