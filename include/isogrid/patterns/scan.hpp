#pragma once

#include <concepts>
#include <string_view>

#include "isogrid/ops/convert.hpp"
#include "isogrid/patterns/grid/scan.hpp"
#include "isogrid/patterns/look_back_states.hpp"
#include "isogrid/patterns/reduce.hpp"
#include "isogrid/steps/sinks/write.hpp"

namespace isogrid {

namespace detail {

template <class T>
concept ScanElement = Pixel<T> && AtomicNumber<ChannelOf<T>>;

template <class T>
concept ScanAxis = std::same_as<T, Everything> || std::same_as<T, Along>;

/// The values have the type of the view's elements.
void scan_on_cpu(const Cpu& exec, const Reduction& lines, const CpuValues& values, const Region& sums,
                 bool inclusive);

template <class T, class Exec, class AnyJob, class Sink>
void scan_on_grid(const Exec& exec, std::string_view call, const Reduction& lines, const AnyJob& job,
                  const Sink& sink, bool inclusive) {
  using Body = ScanAlongLines<T, Sink>;
  const Index length = lines.length(), tiles = divide_up(length, ScanTile{sizeof(T)}.length());
  const Index warps = min(divide_up(length, Body::stripes * ScanTile::stripe), Index{ScanTile::warps});
  WorkspaceLease workspace{exec};
  std::uint64_t* const states =
      tiles > 1 ? zeroed_states(exec, workspace,
                                sizeof(std::uint64_t) + lines.results * tiles * LookBack<T>::bytes_for_tile)
                : nullptr;
  job.launch_over_values(exec, call,
                         {{lines.results * tiles}, {warps * warp_size}, sizeof(typename Body::Shared)},
                         Body{lines, length, tiles, states, inclusive, sink});
}

/// The steps give values of type T.
template <class Exec, class Steps, class T, int Rank, class Axis>
void run_scan(const Exec& exec, const Steps& steps, const View<T, Rank>& sums, const Axis& axis,
              bool inclusive) {
  const std::string_view call = inclusive ? "inclusive_scan" : "exclusive_scan";
  const Reduction lines{steps.shape(), axis, call};
  Binding binding{exec, call};
  const Job<Steps> job{steps, binding};
  const auto sink = write(sums).template bind<T>(binding, steps.shape());
  job.write_taps(exec);
  if (steps.shape().empty()) return;
  on_cpu_or_grid(
      exec,
      [&](const auto& cpu) {
        job.with_values(cpu, lines.crosses_lines ? lines.walk() : Walk::rows, [&](const CpuValues& values) {
          scan_on_cpu(cpu, lines, values, region_of(sums), inclusive);
        });
      },
      [&](const auto& grid) {
        using Across = ScanAcrossLines<T, Writing<T, Rank>>;
        if constexpr (std::same_as<Axis, Along>)
          if (lines.crosses_lines)
            return job.launch_over_values(
                grid, call, {{divide_up(lines.results, Across::max_threads)}, {Across::max_threads}},
                Across{lines, inclusive, sink});
        scan_on_grid<T>(grid, call, lines, job, sink, inclusive);
      });
}

template <class Exec, class Steps, int Length, class T, int Rank, class Axis>
void scan(const Exec& exec, const Chain<Steps, Length>& chain, const View<T, Rank>& sums, const Axis& axis,
          bool inclusive) {
  using Value = typename Steps::Value;
  if constexpr (!ScanElement<T> || std::is_const_v<T>)
    static_assert(never<T>,
                  "isogrid: a scan writes to a view of floats, doubles, or integers of 32 or 64 bits");
  else if constexpr (!Pixel<Value> || !Storable<Value, T>)
    wrong_type<Length + 1, View<T, Rank>, T, Value>();
  else if constexpr (!std::same_as<Value, T>)
    scan(exec, chain | cast<ChannelOf<T>>, sums, axis, inclusive);
  else if constexpr (can_launch<Exec>())
    run_scan(exec, chain.steps(), sums, axis, inclusive);
}

template <class... Rest>
void scan(const Executor&, BrokenChain, const Rest&...) {}

}  // namespace detail

/// Writes each value's sum with all those before it: in row-major order, or with `along(axis)` on that axis
/// alone. The values are converted to the view's type first. Integers wrap around, and floats have the same
/// bits on every executor. The view may be the chain's own input, as under `transform`.
template <std::derived_from<Executor> Exec, Chain Values, class T, int Rank,
          detail::ScanAxis Axis = detail::Everything>
void inclusive_scan(const Exec& exec, const Values& chain, View<T, Rank> sums, Axis axis = {}) {
  scan(exec, chain, sums, axis, /*inclusive=*/true);
}

/// The same without each value itself, so that the first sum is 0.
template <std::derived_from<Executor> Exec, Chain Values, class T, int Rank,
          detail::ScanAxis Axis = detail::Everything>
void exclusive_scan(const Exec& exec, const Values& chain, View<T, Rank> sums, Axis axis = {}) {
  scan(exec, chain, sums, axis, /*inclusive=*/false);
}

}  // namespace isogrid
