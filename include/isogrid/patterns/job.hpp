#pragma once

#include <concepts>

#include "isogrid/chain/cpu_program.hpp"
#include "isogrid/patterns/cpu/passes.hpp"
#include "isogrid/patterns/grid/kernels.hpp"
#include "isogrid/patterns/grid/over_values.hpp"
#include "isogrid/patterns/launcher.hpp"
#include "isogrid/steps/points/tap.hpp"

// The one way from a chain to an executor, which every pattern takes.
namespace isogrid::detail {

template <class... All>
inline constexpr bool trivially_copyable<BoundChain<Links<All...>>> =
    (trivially_copyable<DefinitionOf<typename All::Step>> && ...);

template <class... Steps>
inline constexpr bool trivially_copyable<std::tuple<BoundChain<Steps>...>> =
    (trivially_copyable<BoundChain<Steps>> && ...);

/// False after a compile error, so that no other follows.
template <class... Parts>
constexpr bool can_go_to_a_grid() {
  constexpr bool can = (trivially_copyable<Parts> && ...);
  static_assert(
      can,
      "isogrid: an operation or a reducer that runs on Cuda or Emulator must be trivially copyable; let it "
      "hold a View, not a container");
  return can;
}

/// A chain, bound for one call. Making it checks the memory that the chain reads and taps, and runs nothing.
template <class Steps>
class Job {
 public:
  using Value = typename Steps::Value;

  Job(const Steps& steps, Binding& binding)
      : steps_{steps}, binding_{binding}, chain_{bind_chain(steps, binding)} {
    each_tap(steps, [&](const auto&, const auto& sink) { binding.taps(region_of(sink.view)); });
  }

  const Shape& shape() const { return steps_.shape(); }
  const Bound<Steps>& chain() const { return chain_; }

  template <class Exec>
  void write_taps(const Exec& exec) const {
    each_tap(steps_, [&]<class Before, class Sink>(const Before& before, const Sink& sink) {
      Binding binding{exec, "tap"};
      const auto bound = bind_chain(before, binding);
      run<Sink>(exec, bound, sink.template bind<typename Before::Value>(binding, before.shape()), false);
    });
  }

  /// `sink` is the definition of a `Sink`.
  template <class Sink, class Exec, class Definition>
  void transform(const Exec& exec, const Definition& sink) const {
    run<Sink>(exec, chain_, sink, binding_.works_in_place());
  }

  /// Calls `use` with the values of the whole batch: CpuValues, or on a grid the steps of the last kernel,
  /// fused. `Passenger` is what else goes into that kernel.
  template <class Passenger = int, class Exec, class Use>
  void with_values(const Exec& exec, [[maybe_unused]] Walk walk, const Use& use) const {
    if constexpr (std::derived_from<Exec, Cpu>) {
      Nodes nodes = nodes_of(chain_.steps);
      add_stages(chain_, nodes).close();
      with_cpu_values(exec, nodes, walk, [&](const CpuValues& values) { use(values); });
    } else if constexpr (can_go_to_a_grid<Bound<Steps>, Passenger>()) {
      run_on_grid<InFold>(exec, chain_, /*in_parts=*/false,
                          [&](const auto& last, Items) { use(last.parts.made()); });
    }
  }

  /// Launches an OverValues.
  template <class Exec, class Pattern>
  void launch_over_values(const Exec& exec, std::string_view call, const Grid& grid,
                          const Pattern& pattern) const {
    with_values(exec, Walk::rows, [&]<class Fusion>(const Fusion& fusion) {
      launch_grid(exec, call, grid, OverValues<Pattern, Fusion>{pattern, fusion});
    });
  }

 private:
  template <class Sink, class Exec, class Chain, class Definition>
  static void run(const Exec& exec, const Chain& chain, const Definition& sink, bool in_place) {
    const Shape& shape = chain.steps.shape();
    if (shape.empty()) return;
    if constexpr (std::derived_from<Exec, Cpu>) {
      CpuProgram program{nodes_of(chain.steps), {}};
      program.sink = Sink::cpu_sink(sink, add_stages(chain, program.nodes));
      transform_on_cpu(exec, program, in_place);
    } else if constexpr (can_go_to_a_grid<Chain, Definition>()) {
      run_on_grid<InSink<Definition>>(exec, chain, /*in_parts=*/true, [&](const auto& last, Items items) {
        last.transform(exec, {shape, items, in_place}, sink);
      });
    }
  }

  const Steps& steps_;
  const Binding& binding_;
  Bound<Steps> chain_;
};

}  // namespace isogrid::detail
