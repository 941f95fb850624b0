#pragma once

// Graphs as data, which captures and the graph calls both build.

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "runtime/graph_memory.hpp"
#include "runtime/queue.hpp"

struct CUgraphNode_st {
  isogrid::cc::runtime::Work work;
  CUgraph_st* graph;
  std::size_t index;
  std::vector<std::size_t> after;
  std::shared_ptr<isogrid::cc::runtime::GraphMemory> memory{};  ///< What it allocates or frees.
};

struct CUgraph_st {
  std::deque<CUgraphNode_st> nodes;
  std::weak_ptr<const CUgraphExec_st> latest_instance{};
};

namespace isogrid::cc::runtime {

using Graphs = Handles<CUgraph_st, cudaErrorInvalidValue>;

inline Graphs& graphs() { return lasting<Graphs>(); }

inline std::size_t index_in(const CUgraph_st* graph, const CUgraphNode_st* node) {
  require(at(node).graph == graph);
  return node->index;
}

inline cudaGraphNode_t add_node(cudaGraph_t graph, std::span<const cudaGraphNode_t> after, Work work) {
  CUgraphNode_st node{std::move(work), graph, graph->nodes.size(), {}};
  for (const CUgraphNode_st* earlier : after) node.after.push_back(index_in(graph, earlier));
  return &graph->nodes.emplace_back(std::move(node));
}

}  // namespace isogrid::cc::runtime
