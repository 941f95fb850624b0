#include "runtime/graph_instances.hpp"

#include <algorithm>
#include <unordered_map>

#include "runtime/streams.hpp"

using namespace isogrid::cc::runtime;

struct CUgraphExec_st {
  CUgraphExec_st(const CUgraph_st& graph, unsigned long long own_flags) : whole(graph), flags(own_flags) {}

  Instance whole;
  unsigned long long flags;
  MarkerRef last_end;  ///< Its launches never overlap.
};

// NOLINTBEGIN(misc-no-recursion): graphs nest
namespace isogrid::cc::runtime {
namespace {

using Instances = Handles<CUgraphExec_st, cudaErrorInvalidValue>;

Instances& instances() { return lasting<Instances>(); }

/// For each node, the positions of those that it follows.
std::vector<std::vector<std::size_t>> shape_of(const CUgraph_st& graph) {
  std::unordered_map<const CUgraphNode_st*, std::size_t> positions;
  for (const CUgraphNode_st* node : graph.nodes) positions.emplace(node, positions.size());
  std::vector<std::vector<std::size_t>> shape;
  for (const CUgraphNode_st* node : graph.nodes) {
    std::vector<std::size_t>& after = shape.emplace_back();
    for (const CUgraphNode_st* earlier : node->after.nodes) after.push_back(positions.at(earlier));
  }
  return shape;
}

void enqueue_chosen_bodies(const Instance::Step& step) {
  const auto value = [&] { return step.choice.condition->value_after(*step.branch); };
  if (step.choice.type == cudaGraphCondTypeWhile) {
    while (value() != 0 && !device_has_faulted()) step.bodies.front()->enqueue(*step.branch);
    return;
  }
  const std::size_t chosen =
      step.choice.type == cudaGraphCondTypeIf ? static_cast<std::size_t>(value() == 0) : value();
  if (chosen < step.bodies.size()) step.bodies[chosen]->enqueue(*step.branch);
}

Instance::Step& step_to_enable(cudaGraphExec_t instance, cudaGraphNode_t node) {
  Instance::Step& step = step_at(instance, node);
  require(step.work.type <= cudaGraphNodeTypeMemset);
  return step;
}

}  // namespace

Instance::Instance(const CUgraph_st& graph) {
  const std::vector<std::vector<std::size_t>> shape = shape_of(graph);
  std::vector<std::vector<std::size_t>> followers(shape.size());
  std::vector<std::size_t> awaited(shape.size()), order;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    for (const std::size_t earlier : shape[i]) followers[earlier].push_back(i);
    awaited[i] = shape[i].size();
    if (shape[i].empty()) order.push_back(i);
  }
  std::vector<Queue*> inherited(shape.size());
  for (std::size_t next = 0; next < order.size(); ++next) {
    const std::size_t i = order[next];
    const CUgraphNode_st& node = *graph.nodes[i];
    Queue* const branch = inherited[i] != nullptr ? inherited[i] : &branches_.emplace_back();
    steps_.push_back({node.id, i, shape[i], branch, node.work, node.choice});
    for (const CUgraph_st* body : node.bodies)
      steps_.back().bodies.push_back(std::make_unique<Instance>(*body));
    if (!followers[i].empty()) inherited[followers[i].front()] = branch;
    for (const std::size_t follower : followers[i])
      if (--awaited[follower] == 0) order.push_back(follower);
  }
  require(order.size() == shape.size());
  share_with(graph);
}

void Instance::share_with(const CUgraph_st& graph) {
  conditions_ = graph.conditions;
  user_objects_ = graph.user_objects;
}

Instance::Step* Instance::find(const CUgraphNode_st& node) {
  for (Step& step : steps_) {
    if (step.node_id == node.id) return &step;
    for (const auto& body : step.bodies)
      if (Step* const found = body->find(node)) return found;
  }
  return nullptr;
}

cudaGraphExecUpdateResultInfo Instance::compare(const CUgraph_st& graph) const {
  if (steps_.size() != graph.nodes.size()) return {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
  const std::vector<std::vector<std::size_t>> shape = shape_of(graph);
  for (const Step& step : steps_) {
    CUgraphNode_st* const node = graph.nodes[step.position];
    if (step.after != shape[step.position]) return {cudaGraphExecUpdateErrorTopologyChanged, node, nullptr};
    if (step.work.type != node->work.type) return {cudaGraphExecUpdateErrorNodeTypeChanged, node, nullptr};
    if (step.bodies.size() != node->bodies.size() || step.choice.type != node->choice.type)
      return {cudaGraphExecUpdateErrorParametersChanged, node, nullptr};
    for (std::size_t i = 0; i < step.bodies.size(); ++i)
      if (const auto info = step.bodies[i]->compare(*node->bodies[i]);
          info.result != cudaGraphExecUpdateSuccess)
        return info;
  }
  return {cudaGraphExecUpdateSuccess, nullptr, nullptr};
}

void Instance::update(const CUgraph_st& graph) {
  for (Step& step : steps_) {
    const CUgraphNode_st& node = *graph.nodes[step.position];
    step.work = node.work;
    step.choice = node.choice;
    for (std::size_t i = 0; i < step.bodies.size(); ++i) step.bodies[i]->update(*node.bodies[i]);
  }
  share_with(graph);
}

void Instance::require_memory_in_order(bool frees_before_launch,
                                       std::map<const GraphMemory*, bool>& is_live) const {
  for (const Step& step : steps_) {
    for (const auto& body : step.bodies) body->require_memory_in_order(frees_before_launch, is_live);
    const GraphMemory* const memory = memory_of(step.work);
    if (memory == nullptr) continue;
    const bool allocates = step.work.type == cudaGraphNodeTypeMemAlloc;
    bool& live = is_live.try_emplace(memory, memory->is_live()).first->second;
    require(allocates ? !live || frees_before_launch : live);
    live = allocates;
  }
}

void Instance::start_conditions_in(Queue& queue) const {
  for (const auto& condition : conditions_) condition->start_in(queue);
  for (const Step& step : steps_)
    for (const auto& body : step.bodies) body->start_conditions_in(queue);
}

void Instance::enqueue(Queue& queue) {
  const MarkerRef start = queue.record();
  for (Queue& branch : branches_) branch.wait(start);
  std::vector<MarkerRef> ends(steps_.size());
  for (const Step& step : steps_) {
    for (const std::size_t earlier : step.after) step.branch->wait(ends[earlier]);
    if (step.choice.condition)
      enqueue_chosen_bodies(step);
    else if (!step.bodies.empty())
      step.bodies.front()->enqueue(*step.branch);
    else if (step.is_enabled)
      step.work.enqueue(*step.branch);
    ends[step.position] = step.branch->record();
  }
  for (Queue& branch : branches_) queue.wait(branch.record());
}
// NOLINTEND(misc-no-recursion)

Instance::Step& step_at(cudaGraphExec_t instance, cudaGraphNode_t node) {
  return at(instances()[instance].whole.find(graph_nodes()[node]));
}

}  // namespace isogrid::cc::runtime

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* instance, cudaGraph_t graph, unsigned long long flags) {
  return cudaGraphInstantiateWithFlags(instance, graph, flags);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* instance, cudaGraph_t graph,
                                          unsigned long long flags) {
  return with_device([&] {
    require(instance != nullptr && flags < 2 * cudaGraphInstantiateFlagUseNodePriority);
    require_no_strict_capture();
    CUgraph_st& source = graphs()[graph];
    require(!source.owns_addresses() || source.latest_instance.expired(), cudaErrorNotSupported);
    *instance = instances().add(source, flags & ~cudaGraphInstantiateFlagUpload);
    source.latest_instance = instances().share(*instance);
  });
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* instance, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
  if (parameters == nullptr) return answer([] { refuse(cudaErrorInvalidValue); });
  const cudaError_t error = cudaGraphInstantiateWithFlags(instance, graph, parameters->flags);
  parameters->errNode_out = nullptr;
  parameters->result_out = error == cudaSuccess ? cudaGraphInstantiateSuccess : cudaGraphInstantiateError;
  return error;
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t instance, unsigned long long* flags) {
  return with_device([&] { at(flags) = instances()[instance].flags; });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t instance, cudaGraphNode_t node, unsigned is_enabled) {
  return with_device([&] { step_to_enable(instance, node).is_enabled = is_enabled != 0; });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t instance, cudaGraphNode_t node, unsigned* is_enabled) {
  return with_device([&] { at(is_enabled) = step_to_enable(instance, node).is_enabled ? 1 : 0; });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t instance, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* info) {
  return with_device([&] {
    at(info) = instances()[instance].whole.compare(graphs()[graph]);
    require(info->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
    instance->whole.update(*graph);
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t instance, cudaStream_t) {
  return with_device([&] { instances().share(instance); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t instance, cudaStream_t stream) {
  return with_device([&] {
    // Other host threads have turns while a conditional node waits, and may destroy the instance.
    const std::shared_ptr<CUgraphExec_st> launched = instances().share(instance);
    CUstream_st& place = stream_at(stream);
    place.frontier.require_not_captured();
    std::map<const GraphMemory*, bool> is_live;
    launched->whole.require_memory_in_order((launched->flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0,
                                            is_live);
    Queue& queue = place.queue_for_more_work();
    if (launched->last_end) queue.wait(launched->last_end);
    launched->whole.start_conditions_in(queue);
    launched->whole.enqueue(queue);
    launched->last_end = queue.record();
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t instance) {
  return with_device_to_release([&] { instances().remove(instance); });
}
