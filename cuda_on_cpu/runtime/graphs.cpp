// The calls that make graphs, and that change and describe their shape.

#include <algorithm>
#include <array>
#include <cstdio>

#include "launch/registry.hpp"
#include "runtime/graph_nodes.hpp"

using namespace isogrid::cc::runtime;

namespace {

struct Edge {
  cudaGraphNode_t from, to;
  cudaGraphEdgeData data;
};

std::vector<Edge> edges_of(const CUgraph_st& graph) {
  std::vector<Edge> edges;
  for (cudaGraphNode_t node : graph.nodes)
    for (std::size_t i = 0; i < node->after.nodes.size(); ++i)
      edges.push_back({node->after.nodes[i], node, node->after.edges[i]});
  return edges;
}

/// The edges that a call names. Each is between two nodes of the graph.
std::vector<Edge> edges_in(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                           const cudaGraphEdgeData* data, size_t count) {
  graphs().share(graph);
  require(count == 0 || (from != nullptr && to != nullptr));
  std::vector<Edge> edges;
  for (size_t i = 0; i < count; ++i) {
    require(graph_nodes()[from[i]].graph == graph && graph_nodes()[to[i]].graph == graph && from[i] != to[i]);
    edges.push_back({from[i], to[i], data != nullptr ? data[i] : cudaGraphEdgeData{}});
  }
  return edges;
}

/// Without any list to fill, the caller asks only for the count. Else `count` is the room in each list.
void tell(const std::vector<Edge>& edges, cudaGraphNode_t* from, cudaGraphNode_t* to, cudaGraphEdgeData* data,
          size_t& count) {
  if (from == nullptr && to == nullptr) {
    count = edges.size();
    return;
  }
  const auto is_plain = [](const Edge& edge) { return edge.data.type == 0 && edge.data.from_port == 0; };
  require(data != nullptr || std::ranges::all_of(edges, is_plain), cudaErrorLossyQuery);
  for (size_t i = 0; i < count; ++i) {
    const Edge edge = i < edges.size() ? edges[i] : Edge{};
    if (from) from[i] = edge.from;
    if (to) to[i] = edge.to;
    if (data) data[i] = edge.data;
  }
  count = std::min(count, edges.size());
}

void tell(const std::vector<cudaGraphNode_t>& nodes, cudaGraphNode_t* list, size_t& count) {
  for (size_t i = 0; list != nullptr && i < count; ++i) list[i] = i < nodes.size() ? nodes[i] : nullptr;
  count = list != nullptr ? std::min(count, nodes.size()) : nodes.size();
}

std::vector<Edge> edges_at(cudaGraphNode_t node, cudaGraphNode_t Edge::* end) {
  std::vector<Edge> edges = edges_of(*graph_nodes()[node].graph);
  std::erase_if(edges, [&](const Edge& edge) { return edge.*end != node; });
  return edges;
}

/// Its edges decide which allocation a node may use, so none may go.
void require_no_memory_nodes(const CUgraph_st& graph) {
  require(!graph.has_memory_nodes(), cudaErrorNotSupported);
}

const char* label_of(const Work& work) {
  if (const auto* const parameters = std::get_if<KernelParameters>(&work.parameters))
    if (const auto* const kernel = isogrid::cc::find_kernel(parameters->launch.func)) return kernel->name;
  constexpr std::array by_type{
      "library call", "copy", "fill", "host function", "child graph", "empty", "event wait",
      "event record", "",     "",     "allocation",    "free",        "",      "conditional"};
  return by_type.at(work.type);
}

// NOLINTNEXTLINE(misc-no-recursion): graphs nest
void print_dot(std::FILE* file, const CUgraph_st& graph) {
  for (const CUgraphNode_st* node : graph.nodes) {
    std::fprintf(file, "n%lu [label=\"%s\"];\n", node->id, label_of(node->work));
    for (std::size_t i = 0; i < node->bodies.size(); ++i) {
      std::fprintf(file, "subgraph cluster_%lu_%zu {\n", node->id, i);
      print_dot(file, *node->bodies[i]);
      std::fputs("}\n", file);
    }
  }
  for (const Edge& edge : edges_of(graph)) std::fprintf(file, "n%lu -> n%lu;\n", edge.from->id, edge.to->id);
}

}  // namespace

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return with_device([&] {
    require(graph != nullptr && flags == 0);
    *graph = graphs().add();
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return with_device([&] {
    require(clone != nullptr);
    *clone = clone_of(graphs()[graph]);
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return with_device_to_release([&] {
    require(graphs()[graph].parent == nullptr);
    require(!graph->is_being_captured(), cudaErrorIllegalState);
    graphs().remove(graph);
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return with_device([&] {
    CUgraph_st& graph = *graph_nodes()[node].graph;
    require(!graph.is_being_captured(), cudaErrorIllegalState);
    require_no_memory_nodes(graph);
    std::erase(graph.nodes, node);
    for (CUgraphNode_st* other : graph.nodes) other->after.remove(node);
    graph_nodes().remove(node);
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* node, cudaGraphNode_t original, cudaGraph_t clone) {
  return with_device([&] {
    const auto& nodes = graphs()[clone].nodes;
    const auto found = std::ranges::find(nodes, graph_nodes()[original].id, &CUgraphNode_st::original);
    require(found != nodes.end());
    at(node) = *found;
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* edges,
                                     size_t count) {
  return with_device([&] {
    const std::vector<Edge> added = edges_in(graph, from, to, edges, count);
    for (const Edge& edge : added) require(!edge.to->after.has(edge.from));
    for (const Edge& edge : added) edge.to->after.add(edge.from, edge.data);
  });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, const cudaGraphEdgeData* edges,
                                        size_t count) {
  return with_device([&] {
    const std::vector<Edge> removed = edges_in(graph, from, to, edges, count);
    require_no_memory_nodes(*graph);
    for (const Edge& edge : removed) require(edge.to->after.has(edge.from));
    for (const Edge& edge : removed) edge.to->after.remove(edge.from);
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return with_device([&] { tell(graphs()[graph].nodes, nodes, at(count)); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return with_device([&] {
    std::vector<cudaGraphNode_t> roots = graphs()[graph].nodes;
    std::erase_if(roots, [](const CUgraphNode_st* node) { return !node->after.nodes.empty(); });
    tell(roots, nodes, at(count));
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              cudaGraphEdgeData* edges, size_t* count) {
  return with_device([&] { tell(edges_of(graphs()[graph]), from, to, edges, at(count)); });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         cudaGraphEdgeData* edges, size_t* count) {
  return with_device([&] { tell(edges_at(node, &Edge::to), nodes, nullptr, edges, at(count)); });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                           cudaGraphEdgeData* edges, size_t* count) {
  return with_device([&] { tell(edges_at(node, &Edge::from), nullptr, nodes, edges, at(count)); });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return with_device([&] { at(type) = graph_nodes()[node].work.type; });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned) {
  return with_device([&] {
    const CUgraph_st& printed = graphs()[graph];
    std::FILE* const file = std::fopen(&at(path), "w");
    if (file == nullptr) refuse(cudaErrorOperatingSystem);
    std::fputs("digraph dot {\n", file);
    print_dot(file, printed);
    std::fputs("}\n", file);
    require(std::fclose(file) == 0, cudaErrorOperatingSystem);
  });
}
