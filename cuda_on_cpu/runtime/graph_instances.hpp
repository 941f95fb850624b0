#pragma once

#include <deque>

#include "runtime/graph_nodes.hpp"

namespace isogrid::cc::runtime {

/// A graph's nodes in an order in which they can run. Branches get queues of their own, so that one may wait
/// while another goes on, and the checker sees what no edge orders.
class Instance {
 public:
  struct Step {
    std::uint64_t node_id;
    std::size_t position;            ///< Among the graph's nodes.
    std::vector<std::size_t> after;  ///< Positions.
    Queue* branch;
    Work work;
    Choice choice;
    std::vector<std::unique_ptr<Instance>> bodies{};
    bool is_enabled = true;
  };

  /// Refuses a graph with a cycle.
  explicit Instance(const CUgraph_st& graph);

  /// The step that was made of this node, here or in a body; or null.
  Step* find(const CUgraphNode_st& node);

  /// Whether `update` can take the graph, and if not, why.
  cudaGraphExecUpdateResultInfo compare(const CUgraph_st& graph) const;
  void update(const CUgraph_st& graph);

  /// Refuses a launch that would allocate memory which is live, or free some which is not.
  void require_memory_in_order(bool frees_before_launch, std::map<const GraphMemory*, bool>& is_live) const;

  void start_conditions_in(Queue& queue) const;
  void enqueue(Queue& queue);

 private:
  void share_with(const CUgraph_st& graph);

  std::vector<Step> steps_;
  std::deque<Queue> branches_;
  std::vector<std::shared_ptr<const Condition>> conditions_;
  std::map<std::shared_ptr<CUuserObject_st>, unsigned> user_objects_;
};

/// Refuses a node that is not in the instance.
Instance::Step& step_at(cudaGraphExec_t instance, cudaGraphNode_t node);

}  // namespace isogrid::cc::runtime
