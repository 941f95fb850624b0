#pragma once

#include <concepts>

#include "isogrid/executors/cpu.hpp"
#include "isogrid/executors/cuda.hpp"
#include "isogrid/executors/emulator.hpp"

namespace isogrid::detail {

template <class Exec>
concept TypedExecutor = std::same_as<Exec, Cpu> || std::same_as<Exec, Emulator> || std::same_as<Exec, Cuda>;

/// Whether this file can launch on such an executor. False after a compile error that says what is wrong, so
/// that no other follows.
template <class Exec, bool compiles_at_run_time = false>
constexpr bool can_launch() {
  if constexpr (!compiles_at_run_time && !TypedExecutor<Exec>) {
    static_assert(
        never<Exec>,
        "isogrid: a launch needs a Cpu, an Emulator or a Cuda; ig::visit gives an Executor its type");
    return false;
#ifndef __CUDACC__
  } else if constexpr (!compiles_at_run_time && std::same_as<Exec, Cuda>) {
    static_assert(never<Exec>,
                  "isogrid: a launch on ig::Cuda has to be compiled by nvcc; move it to a .cu file");
    return false;
#endif
  } else {
    return true;
  }
}

/// Calls one of the two with the executor. If its type is known, the other is not compiled.
template <class Exec, class OnCpu, class OnGrid>
void on_cpu_or_grid(const Exec& exec, [[maybe_unused]] const OnCpu& on_cpu,
                    [[maybe_unused]] const OnGrid& on_grid) {
  if constexpr (std::derived_from<Exec, Cpu>) {
    on_cpu(exec);
  } else {
    if constexpr (!TypedExecutor<Exec>)
      if (exec.name() == "cpu") return on_cpu(Cpu{SameStream{exec}});
    on_grid(exec);
  }
}

}  // namespace isogrid::detail
