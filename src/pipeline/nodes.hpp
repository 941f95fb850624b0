#pragma once

#include "pipeline/resolved_step.hpp"

// From a PipelineChain to the planner's nodes.
namespace isogrid::detail {

/// With neither stages nor definitions.
Nodes declared_nodes(const PipelineChain& chain);

/// With their definitions. Checks the memory that the chain reads.
Nodes grid_nodes(const PipelineChain& chain, Binding& binding);

/// Nodes with their stages, but for the point operations at their end: more may yet join those. It is
/// OpenLoop, for types that are known at run time.
class OpenNodes {
 public:
  /// Checks the memory that the chain reads.
  OpenNodes(const PipelineChain& chain, Binding& binding);
  OpenNodes(Nodes closed, Binding& binding) : binding_{binding}, nodes_{std::move(closed)} {}

  const PixelType& type() const { return nodes_.back().declared.gives; }

  /// The step has to outlive the launch.
  void add_point_step(const ResolvedStep& step);
  void convert_to(DType wanted);
  Nodes& close();

 private:
  void add(const PipelineChain::Link& link);
  void add_point_step(const ResolvedStep& step, const Shape& shape, int number);

  Binding& binding_;
  Nodes nodes_;
  std::vector<const PointFunction*> functions_;  ///< Of the last nodes.
};

}  // namespace isogrid::detail
