// `transform` and `reduce` for a chain with a Pipeline in it. See patterns/job.hpp.

#include "pipeline/sinks.hpp"

namespace isogrid::detail {

namespace {

void note_taps(const PipelineChain& chain, Binding& binding) {
  for (const auto& tap : chain.taps()) binding.taps(tap->view.region(1));
}

// NOLINTBEGIN(misc-no-recursion): the values of a tap have no taps of their own
void write_all_taps(const Executor& exec, const PipelineChain& chain) {
  for (const auto& tap : chain.taps()) transform_pipeline(exec, tap->values, *packed_sink(tap->view, "tap"));
}

}  // namespace

void transform_pipeline(const Executor& exec, const PipelineChain& chain, const PipelineSink& sink) {
  Binding binding{exec, "transform"};
  const auto bind_sink = [&] {
    note_taps(chain, binding);
    CheckedSink checked = sink.bind(binding, {chain.type(), chain.shape(), chain.last_number() + 1});
    write_all_taps(exec, chain);
    return checked;
  };
  if (binding.on_host()) {
    OpenNodes nodes{chain, binding};
    CpuSink end = bind_sink().on_cpu(nodes);
    CpuProgram program{std::move(nodes.close()), std::move(end)};
    if (!chain.shape().empty()) transform_on_cpu(Cpu{SameStream{exec}}, program, binding.works_in_place());
  } else {
    Nodes nodes = grid_nodes(chain, binding);
    const GridSink end = bind_sink().on_grid();
    if (!chain.shape().empty()) transform_on_grid(exec, nodes, end, binding.works_in_place());
  }
  binding.succeed();
}
// NOLINTEND(misc-no-recursion)

PipelineJob::PipelineJob(const PipelineChain& chain, Binding& binding)
    : chain_{chain},
      nodes_{binding.keep<Nodes>(binding.on_host() ? std::move(OpenNodes{chain, binding}.close())
                                                   : grid_nodes(chain, binding))} {
  note_taps(chain, binding);
}

void PipelineJob::write_taps(const Executor& exec) const { write_all_taps(exec, chain_); }

void PipelineJob::with_values(const Cpu& exec, Walk walk, FunctionRef<void(const CpuValues&)> use) const {
  with_cpu_values(exec, nodes_, walk, use);
}

void PipelineJob::reduce_on_grid(const Executor& exec, std::string_view call, const Reduction& reduction,
                                 const GridFold& fold) const {
  detail::reduce_on_grid(exec, call, nodes_, reduction, fold);
}

void PipelineJob::launch_over_values(const Executor& exec, std::string_view call, const Grid& grid,
                                     const DeviceValue& pattern) const {
  detail::launch_over_values(exec, call, nodes_, grid, pattern);
}

}  // namespace isogrid::detail
