// The calls that add each kind of node, change it in a graph or an instance, and read it back.

#include <algorithm>
#include <bit>

#include "launch/registry.hpp"
#include "runtime/copies.hpp"
#include "runtime/events.hpp"
#include "runtime/graph_instances.hpp"
#include "runtime/kernels.hpp"
#include "runtime/packed_launches.hpp"

using namespace isogrid::cc::runtime;

namespace {

using isogrid::detail::FunctionRef;

/// Makes a node's work. It is given the work that this replaces, if any.
using MakeWork = FunctionRef<Work(const Work* replaced)>;

template <class Parameters>
const Parameters& parameters_of(const Work& work, cudaGraphNodeType type) {
  require(work.type == type);
  const auto* const parameters = std::get_if<Parameters>(&work.parameters);
  // As on a GPU, the kernels of a library are not the program's to look into.
  if (parameters == nullptr) refuse(cudaErrorInvalidDeviceFunction);
  return *parameters;
}

const KernelParameters& launch_of(const Work& work) {
  return parameters_of<KernelParameters>(work, cudaGraphNodeTypeKernel);
}

// Each of these gives a `MakeWork`.

auto kernel(const cudaKernelNodeParams* launch) {
  return [=](const Work* replaced) {
    const auto* const before = replaced ? std::get_if<KernelParameters>(&replaced->parameters) : nullptr;
    return launch_work({at(launch), before ? before->attributes : std::vector<cudaLaunchAttribute>{}});
  };
}

auto copy_3d(const cudaMemcpy3DParms* copy) {
  return [=](const Work*) {
    Work work = checked_work(copy_of(at(copy)));
    return Work{cudaGraphNodeTypeMemcpy, std::move(work.enqueue), *copy};
  };
}

auto copy_1d(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return [=](const Work*) { return checked_work(Copy{{to}, {from}, {bytes, 1, 1}, kind}); };
}

auto to_symbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return [=](const Work*) { return checked_work(copy_to_symbol(symbol, from, bytes, offset, kind)); };
}

auto from_symbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return [=](const Work*) { return checked_work(copy_from_symbol(to, symbol, bytes, offset, kind)); };
}

auto filling(const cudaMemsetParams* fill) {
  return [=](const Work*) {
    const auto& [to, pitch, value, value_bytes, width, height] = at(fill);
    require(value_bytes == 1 || value_bytes == 2 || value_bytes == 4);
    return checked_work(Fill{{to, pitch}, {width * value_bytes, height, 1}, value, value_bytes});
  };
}

auto host(const cudaHostNodeParams* call) {
  return [=](const Work*) { return host_function_work(at(call)); };
}

auto recording(cudaEvent_t event) {
  return [=](const Work*) { return event_record_work(event); };
}

auto awaiting(cudaEvent_t event) {
  return [=](const Work*) { return event_wait_work(event); };
}

/// For the kinds of node that have nothing but their work.
auto any_simple(const cudaGraphNodeParams* given) {
  return [=](const Work* replaced) -> Work {
    switch (at(given).type) {
      case cudaGraphNodeTypeKernel: {
        const auto launch = std::bit_cast<cudaKernelNodeParams>(given->kernel);
        return kernel(&launch)(replaced);
      }
      case cudaGraphNodeTypeMemset: {
        const auto fill = std::bit_cast<cudaMemsetParams>(given->memset);
        return filling(&fill)(replaced);
      }
      case cudaGraphNodeTypeMemcpy: return copy_3d(&given->memcpy.copyParams)(replaced);
      case cudaGraphNodeTypeHost: return host_function_work({given->host.fn, given->host.userData});
      case cudaGraphNodeTypeEventRecord: return event_record_work(given->eventRecord.event);
      case cudaGraphNodeTypeWaitEvent: return event_wait_work(given->eventWait.event);
      case cudaGraphNodeTypeEmpty: return no_work();
      case cudaGraphNodeTypeExtSemaphoreSignal:
      case cudaGraphNodeTypeExtSemaphoreWait: refuse(cudaErrorNotSupported);
      default: refuse(cudaErrorInvalidValue);
    }
  };
}

void replace(Work& work, MakeWork make) {
  Work made = make(&work);
  require(made.type == work.type);
  work = std::move(made);
}

cudaError_t add(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                MakeWork make) {
  return with_device([&] {
    require(node != nullptr);
    *node = &graphs()[graph].add(make(nullptr), {graph, after, nullptr, count});
  });
}

cudaError_t set(cudaGraphNode_t node, MakeWork make) {
  return with_device([&] { replace(graph_nodes()[node].work, make); });
}

cudaError_t set(cudaGraphExec_t instance, cudaGraphNode_t node, MakeWork make) {
  return with_device([&] { replace(step_at(instance, node).work, make); });
}

template <class Parameters>
cudaError_t get(cudaGraphNode_t node, cudaGraphNodeType type, Parameters* parameters) {
  return with_device([&] { at(parameters) = parameters_of<Parameters>(graph_nodes()[node].work, type); });
}

const GraphMemory& memory_at(cudaGraphNode_t node, cudaGraphNodeType type) {
  return *parameters_of<std::shared_ptr<GraphMemory>>(graph_nodes()[node].work, type);
}

template <class AllocationParameters>
Work allocation_work(AllocationParameters& wanted) {
  const cudaMemPoolProps& pool = wanted.poolProps;
  require(wanted.bytesize > 0 && pool.allocType == cudaMemAllocationTypePinned &&
          pool.location.type == cudaMemLocationTypeDevice);
  require(pool.handleTypes == cudaMemHandleTypeNone, cudaErrorNotSupported);
  require_device(pool.location.id);
  const auto memory = std::make_shared<GraphMemory>(
      Allocation{.bytes = wanted.bytesize, .pool = std::make_shared<CUmemPoolHandle_st>()});
  wanted.dptr = memory->data();
  return memory->allocation_work();
}

CUgraphNode_st& add_child(CUgraph_st& graph, Dependencies after, cudaChildGraphNodeParams child) {
  const CUgraph_st& source = graphs()[child.graph];
  [[maybe_unused]] const Instance refuses_a_cycle{source};
  const bool moves = child.ownership == cudaGraphChildGraphOwnershipMove;
  for (const CUgraph_st* outer = &graph; moves && outer != nullptr; outer = outer->outer())
    require(outer != &source && source.parent == nullptr);
  cudaGraph_t body = moves ? child.graph : clone_of(source);
  CUgraphNode_st& node = graph.add({cudaGraphNodeTypeGraph, nullptr}, std::move(after));
  node.adopt_body(body);
  return node;
}

std::shared_ptr<const Condition> condition_in(const CUgraph_st& graph, cudaGraphConditionalHandle handle) {
  for (const CUgraph_st* outer = &graph; outer != nullptr; outer = outer->outer())
    for (const auto& condition : outer->conditions)
      if (condition->handle() == handle) return condition;
  refuse(cudaErrorInvalidValue);
}

CUgraphNode_st& add_conditional(CUgraph_st& graph, Dependencies after, cudaConditionalNodeParams& wanted) {
  const Choice choice{condition_in(graph, wanted.handle), wanted.type};
  const unsigned most_bodies = wanted.type == cudaGraphCondTypeIf ? 2 : 1;
  require(wanted.size > 0 && (wanted.type == cudaGraphCondTypeSwitch ||
                              (wanted.type < cudaGraphCondTypeSwitch && wanted.size <= most_bodies)));
  CUgraphNode_st& node = graph.add({cudaGraphNodeTypeConditional, nullptr}, std::move(after));
  node.choice = choice;
  for (unsigned i = 0; i < wanted.size; ++i) node.adopt_body(graphs().add());
  wanted.phGraph_out = node.bodies.data();
  return node;
}

CUgraphNode_st& add_any(CUgraph_st& graph, Dependencies after, cudaGraphNodeParams& given) {
  switch (given.type) {
    case cudaGraphNodeTypeGraph: return add_child(graph, std::move(after), given.graph);
    case cudaGraphNodeTypeConditional: return add_conditional(graph, std::move(after), given.conditional);
    case cudaGraphNodeTypeMemAlloc: return graph.add(allocation_work(given.alloc), std::move(after));
    case cudaGraphNodeTypeMemFree: return graph.add(free_work(graph, given.free.dptr), std::move(after));
    default: return graph.add(any_simple(&given)(nullptr), std::move(after));
  }
}

void set_attributes(cudaGraphNode_t node, std::vector<cudaLaunchAttribute> attributes) {
  Work& work = graph_nodes()[node].work;
  work = launch_work({launch_of(work).launch, std::move(attributes)});
}

}  // namespace

// Defines the three calls that graphs.h declares for a kind of node.
#define ISOGRID_CC_NODE(added, changed, make, ...)                                                        \
  cudaError_t cudaGraphAdd##added(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, \
                                  size_t count, __VA_ARGS__) {                                            \
    return add(node, graph, after, count, make);                                                          \
  }                                                                                                       \
  cudaError_t cudaGraph##changed(cudaGraphNode_t node, __VA_ARGS__) { return set(node, make); }           \
  cudaError_t cudaGraphExec##changed(cudaGraphExec_t instance, cudaGraphNode_t node, __VA_ARGS__) {       \
    return set(instance, node, make);                                                                     \
  }

ISOGRID_CC_NODE(KernelNode, KernelNodeSetParams, kernel(launch), const cudaKernelNodeParams* launch)
ISOGRID_CC_NODE(MemcpyNode, MemcpyNodeSetParams, copy_3d(copy), const cudaMemcpy3DParms* copy)
ISOGRID_CC_NODE(MemcpyNode1D, MemcpyNodeSetParams1D, copy_1d(to, from, bytes, kind), void* to,
                const void* from, size_t bytes, cudaMemcpyKind kind)
ISOGRID_CC_NODE(MemcpyNodeToSymbol, MemcpyNodeSetParamsToSymbol, to_symbol(symbol, from, bytes, offset, kind),
                const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind)
ISOGRID_CC_NODE(MemcpyNodeFromSymbol, MemcpyNodeSetParamsFromSymbol,
                from_symbol(to, symbol, bytes, offset, kind), void* to, const void* symbol, size_t bytes,
                size_t offset, cudaMemcpyKind kind)
ISOGRID_CC_NODE(MemsetNode, MemsetNodeSetParams, filling(fill), const cudaMemsetParams* fill)
ISOGRID_CC_NODE(HostNode, HostNodeSetParams, host(call), const cudaHostNodeParams* call)
ISOGRID_CC_NODE(EventRecordNode, EventRecordNodeSetEvent, recording(event), cudaEvent_t event)
ISOGRID_CC_NODE(EventWaitNode, EventWaitNodeSetEvent, awaiting(event), cudaEvent_t event)

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                  size_t count) {
  return add(node, graph, after, count, [](const Work*) { return no_work(); });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, cudaMemAllocNodeParams* allocation) {
  return add(node, graph, after, count, [&](const Work*) { return allocation_work(at(allocation)); });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                    size_t count, void* memory) {
  return add(node, graph, after, count, [&](const Work*) { return free_work(graphs()[graph], memory); });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                       size_t count, cudaGraph_t child) {
  return with_device([&] {
    require(node != nullptr);
    *node = &add_child(graphs()[graph], {graph, after, nullptr, count},
                       {child, cudaGraphChildGraphOwnershipClone});
  });
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             const cudaGraphEdgeData* edges, size_t count, cudaGraphNodeParams* parameters) {
  return with_device([&] {
    require(node != nullptr);
    *node = &add_any(graphs()[graph], {graph, after, edges, count}, at(parameters));
  });
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
  if (parameters == nullptr || parameters->type != cudaGraphNodeTypeGraph)
    return set(node, any_simple(parameters));
  return with_device([&] {
    require(graph_nodes()[node].work.type == cudaGraphNodeTypeGraph);
    require(!node->bodies.front()->is_being_captured(), cudaErrorIllegalState);
    cudaGraph_t body = clone_of(graphs()[parameters->graph.graph]);
    graphs().remove(node->bodies.front());
    node->bodies.clear();
    node->adopt_body(body);
  });
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t instance, cudaGraphNode_t node,
                                       cudaGraphNodeParams* parameters) {
  if (parameters == nullptr || parameters->type != cudaGraphNodeTypeGraph)
    return set(instance, node, any_simple(parameters));
  return cudaGraphExecChildGraphNodeSetParams(instance, node, parameters->graph.graph);
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t instance, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return with_device([&] {
    const Instance::Step& step = step_at(instance, node);
    require(step.work.type == cudaGraphNodeTypeGraph);
    require(step.bodies.front()->compare(graphs()[child]).result == cudaGraphExecUpdateSuccess);
    step.bodies.front()->update(*child);
  });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* launch) {
  return with_device([&] {
    at(launch) = launch_of(graph_nodes()[node].work).launch;
    const isogrid::cc::Kernel* const launched = isogrid::cc::find_kernel(launch->func);
    if (launched == nullptr) refuse(cudaErrorInvalidDeviceFunction);
    auto& shown = node->shown_arguments;
    if (shown)
      shown->assign(*launched, launch->kernelParams);
    else
      shown = std::make_unique<isogrid::cc::Arguments>(*launched, launch->kernelParams);
    launch->kernelParams = const_cast<void**>(shown->pointers());
  });
}
cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* copy) {
  return get(node, cudaGraphNodeTypeMemcpy, copy);
}
cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* fill) {
  return get(node, cudaGraphNodeTypeMemset, fill);
}
cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* call) {
  return get(node, cudaGraphNodeTypeHost, call);
}
cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return get(node, cudaGraphNodeTypeEventRecord, event);
}
cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return get(node, cudaGraphNodeTypeWaitEvent, event);
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child) {
  return with_device([&] {
    require(graph_nodes()[node].work.type == cudaGraphNodeTypeGraph);
    at(child) = node->bodies.front();
  });
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams* allocation) {
  return with_device([&] {
    const GraphMemory& memory = memory_at(node, cudaGraphNodeTypeMemAlloc);
    at(allocation) = {};
    allocation->poolProps.allocType = cudaMemAllocationTypePinned;
    allocation->poolProps.location = {cudaMemLocationTypeDevice, 0};
    allocation->bytesize = memory.bytes();
    allocation->dptr = memory.data();
  });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* address_of_pointer) {
  return with_device([&] {
    at(static_cast<void**>(address_of_pointer)) = memory_at(node, cudaGraphNodeTypeMemFree).data();
  });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID id,
                                            cudaKernelNodeAttrValue* value) {
  return with_device([&] {
    const auto& attributes = launch_of(graph_nodes()[node].work).attributes;
    const auto found = std::ranges::find(attributes, id, &cudaLaunchAttribute::id);
    at(value) = found != attributes.end() ? found->val : cudaKernelNodeAttrValue{};
  });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID id,
                                            const cudaKernelNodeAttrValue* value) {
  return with_device([&] {
    std::vector<cudaLaunchAttribute> attributes = launch_of(graph_nodes()[node].work).attributes;
    std::erase_if(attributes, [&](const cudaLaunchAttribute& attribute) { return attribute.id == id; });
    attributes.emplace_back().id = id;
    attributes.back().val = at(value);
    set_attributes(node, std::move(attributes));
  });
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from) {
  return with_device([&] { set_attributes(to, launch_of(graph_nodes()[from].work).attributes); });
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned first_value, unsigned flags) {
  return with_device([&] {
    require(handle != nullptr && flags <= cudaGraphCondAssignDefault);
    const auto first = flags == cudaGraphCondAssignDefault ? std::optional{first_value} : std::nullopt;
    *handle = graphs()[graph].conditions.emplace_back(std::make_shared<Condition>(first))->handle();
  });
}
