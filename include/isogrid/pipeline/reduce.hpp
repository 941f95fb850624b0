#pragma once

#include <string_view>

#include "isogrid/chain/chain.hpp"
#include "isogrid/patterns/reduce.hpp"
#include "isogrid/pipeline/pipeline.hpp"

// Reductions of a chain with a Pipeline in it. `as<Value>()` gives the values a type, so the folds are those
// of any other chain: compiled with the program for the CPU, and named in a kernel's source for a grid.
namespace isogrid {
namespace detail {

/// Stands where a chain's Links do.
template <class Given, bool may_be_masked>
struct ValuesOfPipeline {
  using Value = Given;
  static constexpr bool compiles_at_run_time = true;

  PipelineChain chain;

  const Shape& shape() const { return chain.shape(); }
};

/// The parts of a reduction's kernel that its types decide.
struct GridFold {
  DeviceValue fold, output;
  std::size_t value_bytes, state_bytes, team_bytes;
  bool any_order;
};

/// The members of a Job, for values of any type.
class PipelineJob {
 public:
  PipelineJob(const PipelineChain& chain, Binding& binding);

  bool is_masked() const { return chain_.type().masked; }
  void write_taps(const Executor& exec) const;
  void with_values(const Cpu& exec, Walk walk, FunctionRef<void(const CpuValues&)> use) const;
  void reduce_on_grid(const Executor& exec, std::string_view call, const Reduction& reduction,
                      const GridFold& fold) const;

  template <class Pattern>
  void launch_over_values(const Executor& exec, std::string_view call, const Grid& grid,
                          const Pattern& pattern) const {
    launch_over_values(exec, call, grid, device_value(pattern));
  }

 private:
  void launch_over_values(const Executor& exec, std::string_view call, const Grid& grid,
                          const DeviceValue& pattern) const;

  const PipelineChain& chain_;
  Nodes& nodes_;
};

template <class Value, bool may_be_masked>
class Job<ValuesOfPipeline<Value, may_be_masked>> : public PipelineJob {
 public:
  Job(const ValuesOfPipeline<Value, may_be_masked>& values, Binding& binding)
      : PipelineJob{values.chain, binding} {}
};

template <class Which, class Exec, class Value, bool may_be_masked, class Fold, class Output>
void run_reduction(const Exec& exec, std::string_view call, const Reduction& reduction,
                   const Job<ValuesOfPipeline<Value, may_be_masked>>& job, const Fold& fold,
                   const Output& output) {
  if (reduction.results == 0) return;
  on_cpu_or_grid(
      exec,
      [&](const auto& cpu) {
        constexpr bool may_cross_lines = std::same_as<Which, Along>;
        job.with_values(cpu, reduction.walk(), [&](const CpuValues& values) {
          if constexpr (may_be_masked)
            if (job.is_masked())
              return reduce_on_cpu<may_cross_lines, Masked<Value>>(cpu, reduction, values, fold, output);
          reduce_on_cpu<may_cross_lines, Value>(cpu, reduction, values, fold, output);
        });
      },
      [&](const Executor& grid) {
        job.reduce_on_grid(grid, call, reduction,
                           {device_value(fold), device_value(output), sizeof(Value), sizeof(StateOf<Fold>),
                            sizeof(TeamMemory<Fold>), Fold::any_order});
      });
}

}  // namespace detail

template <class... Reducers>
detail::NoResult reduce(const Executor&, const PipelineChain&, const Reducers&...) {
  static_assert(
      detail::never<Reducers...>,
      "isogrid: the type of a Pipeline's values is not known yet; reduce chain.as<float>() or the like");
  return {};
}

}  // namespace isogrid
