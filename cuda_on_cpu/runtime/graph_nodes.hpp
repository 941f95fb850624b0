#pragma once

// Graphs as data, which captures and the graph calls both build.

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "launch/launch.hpp"
#include "runtime/graph_memory.hpp"
#include "runtime/queue.hpp"

namespace isogrid::cc::runtime {

/// The nodes that something follows. An edge of any kind waits for the end of its node.
struct Dependencies {
  Dependencies() = default;
  /// Refuses a node of another graph, or one that is named twice. `data` may be null.
  Dependencies(const CUgraph_st* graph, const cudaGraphNode_t* after, const cudaGraphEdgeData* data,
               std::size_t count);

  bool has(const CUgraphNode_st* node) const;
  void add(cudaGraphNode_t node, cudaGraphEdgeData data = {});
  void add(const Dependencies& others);
  void remove(const CUgraphNode_st* node);

  std::vector<cudaGraphNode_t> nodes;
  std::vector<cudaGraphEdgeData> edges;
};

/// How a conditional node chooses among its bodies.
struct Choice {
  std::shared_ptr<const Condition> condition;
  cudaGraphConditionalNodeType type;
};

}  // namespace isogrid::cc::runtime

struct CUgraphNode_st {
  CUgraphNode_st(CUgraph_st* own_graph, isogrid::cc::runtime::Work own_work);
  CUgraphNode_st(const CUgraphNode_st&) = delete;
  CUgraphNode_st& operator=(const CUgraphNode_st&) = delete;
  ~CUgraphNode_st();

  void adopt_body(cudaGraph_t body);

  CUgraph_st* graph;
  std::uint64_t id;            ///< Never the same twice.
  std::uint64_t original = 0;  ///< The id of the node that this is a clone of.
  isogrid::cc::runtime::Work work;
  isogrid::cc::runtime::Dependencies after;
  std::vector<cudaGraph_t> bodies;  ///< A child graph, or those of a conditional node. They go with the node.
  isogrid::cc::runtime::Choice choice{};
  /// What cudaGraphKernelNodeGetParams hands out. Programs write to it, and keep it while they change the
  /// node.
  std::unique_ptr<isogrid::cc::Arguments> shown_arguments;
};

struct CUgraph_st {
  CUgraph_st() = default;
  CUgraph_st(const CUgraph_st&) = delete;
  CUgraph_st& operator=(const CUgraph_st&) = delete;
  ~CUgraph_st();

  CUgraphNode_st& add(isogrid::cc::runtime::Work work, isogrid::cc::runtime::Dependencies after);

  bool has_memory_nodes() const;

  /// Whether it or a body has nodes that allocate, free or test a condition. Those have one address, which a
  /// clone or a second instance could not share.
  bool owns_addresses() const;

  /// Whether a capture is adding to it or to a body, and so points to their nodes.
  bool is_being_captured() const;

  /// The graph that this is a body in, or null.
  const CUgraph_st* outer() const { return parent != nullptr ? parent->graph : nullptr; }

  std::vector<cudaGraphNode_t> nodes;  ///< In the order in which they were added.
  const CUgraphNode_st* parent = nullptr;
  int captures = 0;  ///< How many are adding to it.
  std::vector<std::shared_ptr<const isogrid::cc::runtime::Condition>> conditions;
  std::map<std::shared_ptr<CUuserObject_st>, unsigned> user_objects;  ///< With the number of references.
  std::weak_ptr<const CUgraphExec_st> latest_instance;
};

namespace isogrid::cc::runtime {

using Graphs = Handles<CUgraph_st, cudaErrorInvalidValue>;
using Nodes = Handles<CUgraphNode_st, cudaErrorInvalidValue>;

inline Graphs& graphs() { return lasting<Graphs>(); }
inline Nodes& graph_nodes() { return lasting<Nodes>(); }

cudaGraph_t clone_of(const CUgraph_st& graph);

/// A graph can free only the memory of a graph, and only once.
Work free_work(const CUgraph_st& graph, const void* data);

}  // namespace isogrid::cc::runtime
