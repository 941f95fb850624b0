#include "runtime/graph_nodes.hpp"

#include <algorithm>
#include <unordered_map>

namespace isogrid::cc::runtime {

Dependencies::Dependencies(const CUgraph_st* graph, const cudaGraphNode_t* after,
                           const cudaGraphEdgeData* data, std::size_t count) {
  require(after != nullptr || count == 0);
  for (std::size_t i = 0; i < count; ++i) {
    require(graph_nodes()[after[i]].graph == graph && !has(after[i]));
    add(after[i], data != nullptr ? data[i] : cudaGraphEdgeData{});
  }
}

bool Dependencies::has(const CUgraphNode_st* node) const { return std::ranges::count(nodes, node) > 0; }

void Dependencies::add(cudaGraphNode_t node, cudaGraphEdgeData data) {
  if (has(node)) return;
  nodes.push_back(node);
  edges.push_back(data);
}

void Dependencies::add(const Dependencies& others) {
  for (std::size_t i = 0; i < others.nodes.size(); ++i) add(others.nodes[i], others.edges[i]);
}

void Dependencies::remove(const CUgraphNode_st* node) {
  const auto found = std::ranges::find(nodes, node);
  if (found == nodes.end()) return;
  edges.erase(edges.begin() + (found - nodes.begin()));
  nodes.erase(found);
}

// NOLINTNEXTLINE(misc-no-recursion): graphs nest
cudaGraph_t clone_of(const CUgraph_st& graph) {
  require(!graph.owns_addresses(), cudaErrorNotSupported);
  CUgraph_st* const clone = graphs().add();
  clone->user_objects = graph.user_objects;
  std::unordered_map<const CUgraphNode_st*, cudaGraphNode_t> twins;
  for (const CUgraphNode_st* node : graph.nodes) {
    CUgraphNode_st& twin = clone->add(node->work, node->after);
    twin.original = node->id;
    for (const CUgraph_st* body : node->bodies) twin.adopt_body(clone_of(*body));
    twins[node] = &twin;
  }
  for (CUgraphNode_st* twin : clone->nodes)
    for (cudaGraphNode_t& earlier : twin->after.nodes) earlier = twins.at(earlier);
  return clone;
}

Work free_work(const CUgraph_st& graph, const void* data) {
  const std::shared_ptr<GraphMemory> memory = GraphMemory::at(data);
  const auto frees_it = [&](const CUgraphNode_st* node) {
    return node->work.type == cudaGraphNodeTypeMemFree && memory_of(node->work) == memory.get();
  };
  require(memory != nullptr && std::ranges::none_of(graph.nodes, frees_it));
  return memory->free_work();
}

}  // namespace isogrid::cc::runtime

using namespace isogrid::cc::runtime;

CUgraphNode_st::CUgraphNode_st(CUgraph_st* own_graph, Work own_work)
    : graph(own_graph), id(new_id()), work(std::move(own_work)) {}

CUgraphNode_st::~CUgraphNode_st() {
  for (const CUgraph_st* body : bodies) graphs().remove(body);
}

void CUgraphNode_st::adopt_body(cudaGraph_t body) {
  body->parent = this;
  bodies.push_back(body);
}

CUgraph_st::~CUgraph_st() {
  for (const CUgraphNode_st* node : nodes) graph_nodes().remove(node);
}

CUgraphNode_st& CUgraph_st::add(Work work, Dependencies after) {
  CUgraphNode_st& node = *nodes.emplace_back(graph_nodes().add(this, std::move(work)));
  node.after = std::move(after);
  return node;
}

// NOLINTNEXTLINE(misc-no-recursion): graphs nest
bool CUgraph_st::owns_addresses() const {
  for (const CUgraphNode_st* node : nodes)
    for (const CUgraph_st* body : node->bodies)
      if (node->choice.condition || body->owns_addresses()) return true;
  return has_memory_nodes();
}

bool CUgraph_st::has_memory_nodes() const {
  return std::ranges::any_of(nodes,
                             [](const CUgraphNode_st* node) { return memory_of(node->work) != nullptr; });
}

// NOLINTNEXTLINE(misc-no-recursion): graphs nest
bool CUgraph_st::is_being_captured() const {
  for (const CUgraphNode_st* node : nodes)
    for (const CUgraph_st* body : node->bodies)
      if (body->is_being_captured()) return true;
  return captures > 0;
}
