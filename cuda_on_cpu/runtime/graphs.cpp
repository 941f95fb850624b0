// The calls that build graphs, and that instantiate and launch them.

#include <algorithm>
#include <unordered_map>

#include "runtime/graph_nodes.hpp"
#include "runtime/kernels.hpp"
#include "runtime/streams.hpp"
#include "runtime/transfers.hpp"

using namespace isogrid::cc::runtime;

/// A graph's nodes in an order in which they can run. Branches get queues of their own, so that one may wait
/// while another goes on, and the checker sees what no edge orders.
struct CUgraphExec_st {
  struct Step {
    CUgraphNode_st node;
    Queue* branch;
  };

  explicit CUgraphExec_st(const CUgraph_st& graph, bool frees_before_launch = false);

  /// Refuses a launch that would allocate memory which is live, or free some which is not.
  void require_memory_in_order() const;
  void enqueue(Queue& queue);

  std::vector<Step> steps;
  std::deque<Queue> branches;
  bool auto_frees;
  MarkerRef last_end;  ///< Its launches never overlap.
};

CUgraphExec_st::CUgraphExec_st(const CUgraph_st& graph, bool frees_before_launch)
    : auto_frees(frees_before_launch) {
  const std::size_t count = graph.nodes.size();
  std::vector<std::vector<std::size_t>> followers(count);
  std::vector<std::size_t> awaited(count), order;
  for (const CUgraphNode_st& node : graph.nodes) {
    for (const std::size_t earlier : node.after) followers[earlier].push_back(node.index);
    awaited[node.index] = node.after.size();
    if (node.after.empty()) order.push_back(node.index);
  }
  std::vector<Queue*> inherited(count);
  for (std::size_t next = 0; next < order.size(); ++next) {
    const std::size_t i = order[next];
    Queue* const branch = inherited[i] != nullptr ? inherited[i] : &branches.emplace_back();
    steps.push_back({graph.nodes[i], branch});
    if (!followers[i].empty()) inherited[followers[i].front()] = branch;
    for (const std::size_t follower : followers[i])
      if (--awaited[follower] == 0) order.push_back(follower);
  }
  require(order.size() == count);  // Or else there is a cycle.
}

void CUgraphExec_st::require_memory_in_order() const {
  std::unordered_map<const GraphMemory*, bool> is_live;
  for (const auto& [node, branch] : steps) {
    if (!node.memory) continue;
    const bool allocates = node.work.type == cudaGraphNodeTypeMemAlloc;
    bool& live = is_live.try_emplace(node.memory.get(), node.memory->is_live()).first->second;
    require(allocates ? !live || auto_frees : live);
    live = allocates;
  }
}

void CUgraphExec_st::enqueue(Queue& queue) {
  if (last_end) queue.wait(last_end);
  const MarkerRef start = queue.record();
  for (Queue& branch : branches) branch.wait(start);
  std::vector<MarkerRef> ends(steps.size());
  for (const auto& [node, branch] : steps) {
    for (const std::size_t earlier : node.after) branch->wait(ends[earlier]);
    node.work.enqueue(*branch);
    ends[node.index] = branch->record();
  }
  for (Queue& branch : branches) queue.wait(branch.record());
  last_end = queue.record();
}

namespace isogrid::cc::runtime {

namespace {

using ReadyGraphs = Handles<CUgraphExec_st, cudaErrorInvalidValue>;

ReadyGraphs& ready_graphs() { return lasting<ReadyGraphs>(); }

bool has_memory_nodes(const CUgraph_st& graph) {
  return std::ranges::any_of(graph.nodes, [](const CUgraphNode_st& node) { return node.memory != nullptr; });
}

/// A graph that allocates or frees has one address for it, which a copy could not share.
const CUgraph_st& graph_to_copy(cudaGraph_t handle) {
  const CUgraph_st& graph = graphs()[handle];
  require(!has_memory_nodes(graph), cudaErrorNotSupported);
  return graph;
}

/// Each launch of the parent gets an instance of its own, so that instances of the parent share nothing.
Work child_graph_work(const CUgraph_st& child) {
  [[maybe_unused]] const CUgraphExec_st refuses_a_cycle{child};
  return {cudaGraphNodeTypeGraph, [child](Queue& queue) { CUgraphExec_st{child}.enqueue(queue); }};
}

Work kernel_work(const cudaKernelNodeParams& launch) {
  require(launch.extra == nullptr, cudaErrorNotSupported);
  return launch_work(launch.func, {launch.gridDim, launch.blockDim, launch.sharedMemBytes, nullptr},
                     launch.kernelParams);
}

void relaunch(CUgraphNode_st& node, const cudaKernelNodeParams* launch) {
  require(node.work.type == cudaGraphNodeTypeKernel);
  node.work = kernel_work(at(launch));
}

cudaError_t add(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                detail::FunctionRef<Work()> make_work) {
  return with_device([&] {
    require(node != nullptr && (after != nullptr || count == 0));
    *node = add_node(&graphs()[graph], {after, count}, make_work());
  });
}

cudaGraphExecUpdateResult compare(const CUgraphExec_st& ready, const CUgraph_st& graph) {
  if (ready.steps.size() != graph.nodes.size()) return cudaGraphExecUpdateErrorTopologyChanged;
  for (const auto& [node, branch] : ready.steps) {
    if (node.after != graph.nodes[node.index].after) return cudaGraphExecUpdateErrorTopologyChanged;
    if (node.work.type != graph.nodes[node.index].work.type) return cudaGraphExecUpdateErrorNodeTypeChanged;
  }
  return cudaGraphExecUpdateSuccess;
}

}  // namespace

}  // namespace isogrid::cc::runtime

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return with_device([&] {
    require(graph != nullptr && flags == 0);
    *graph = graphs().add();
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return with_device([&] {
    require(clone != nullptr);
    *clone = graphs().add(graph_to_copy(graph));
    for (CUgraphNode_st& node : (*clone)->nodes) node.graph = *clone;
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return with_device_to_release([&] { graphs().remove(graph); });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                  size_t count) {
  return add(node, graph, after, count, [] { return no_work(); });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t count, const cudaKernelNodeParams* launch) {
  return add(node, graph, after, count, [&] { return kernel_work(at(launch)); });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t count, const cudaMemcpy3DParms* copy) {
  return add(node, graph, after, count, [&] { return checked_work(copy_of(at(copy))); });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, void* to, const void* from, size_t bytes,
                                     cudaMemcpyKind kind) {
  return add(node, graph, after, count,
             [&] { return checked_work(Copy{{to}, {from}, {bytes, 1, 1}, kind}); });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t count, const cudaMemsetParams* fill) {
  return add(node, graph, after, count, [&] {
    const auto& [to, pitch, value, value_bytes, width, height] = at(fill);
    require(value_bytes == 1 || value_bytes == 2 || value_bytes == 4);
    return checked_work(Fill{{to, pitch}, {width * value_bytes, height, 1}, value, value_bytes});
  });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                 size_t count, const cudaHostNodeParams* call) {
  return add(node, graph, after, count, [&] {
    require(at(call).fn != nullptr);
    return host_function_work([kept = *call](cudaError_t) { kept.fn(kept.userData); });
  });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                       size_t count, cudaGraph_t child) {
  return add(node, graph, after, count, [&] { return child_graph_work(graph_to_copy(child)); });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* edges,
                                     size_t count) {
  return with_device([&] {
    require(edges == nullptr, cudaErrorNotSupported);
    require(count == 0 || (from != nullptr && to != nullptr));
    for (size_t i = 0; i < count; ++i) require(index_in(&graphs()[graph], from[i]) != index_in(graph, to[i]));
    for (size_t i = 0; i < count; ++i) to[i]->after.push_back(from[i]->index);
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return with_device([&] {
    auto& all = graphs()[graph].nodes;
    const size_t room = nodes ? at(count) : 0;
    for (size_t i = 0; i < room; ++i) nodes[i] = i < all.size() ? &all[i] : nullptr;
    at(count) = nodes ? std::min(room, all.size()) : all.size();
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return with_device([&] { at(type) = at(node).work.type; });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* launch) {
  return with_device([&] { relaunch(at(node), launch); });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* ready, cudaGraph_t graph, unsigned long long flags) {
  return cudaGraphInstantiateWithFlags(ready, graph, flags);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* ready, cudaGraph_t graph,
                                          unsigned long long flags) {
  return with_device([&] {
    require(ready != nullptr);
    require_no_strict_capture();
    CUgraph_st& source = graphs()[graph];
    require(!has_memory_nodes(source) || source.latest_instance.expired(), cudaErrorNotSupported);
    *ready = ready_graphs().add(source, (flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0);
    source.latest_instance = ready_graphs().share(*ready);
  });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t ready, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* launch) {
  return with_device([&] {
    auto& steps = ready_graphs()[ready].steps;
    const auto own = std::ranges::find_if(steps, [&](const CUgraphExec_st::Step& step) {
      return step.node.graph == at(node).graph && step.node.index == node->index;
    });
    require(own != steps.end());
    relaunch(own->node, launch);
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t ready, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* info) {
  return with_device([&] {
    at(info) = {compare(ready_graphs()[ready], graphs()[graph]), nullptr, nullptr};
    require(info->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
    for (auto& [node, branch] : ready->steps) {
      node.work = graph->nodes[node.index].work;
      node.memory = graph->nodes[node.index].memory;
    }
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t ready, cudaStream_t) {
  return with_device([&] { ready_graphs().share(ready); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t stream) {
  return with_device([&] {
    CUgraphExec_st& instance = ready_graphs()[ready];
    CUstream_st& place = stream_at(stream);
    place.frontier.require_not_captured();
    instance.require_memory_in_order();
    instance.enqueue(place.queue_for_more_work());
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready) {
  return with_device_to_release([&] { ready_graphs().remove(ready); });
}
